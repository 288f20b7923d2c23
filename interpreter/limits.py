"""Every limit, named once. docs/limits.md explains them to designers."""

import attrs

# Files
RULE_FILE_BYTES = 2_000_000
SHEET_BYTES = 20_000_000
UNPACKED_SHEET_BYTES = 100_000_000
SHEET_ROWS = 20_000
SHEET_COLUMNS = 200
SHEET_CELLS = 1_000_000  # rows times headed columns
WORKSHEETS = 200
DECK_LIST_LINE = 1_000  # characters
FILES = 200
REPLAY_BYTES = 20_000_000
LINE_WORDS = 20_000  # words, numbers and signs in one line, with the lines that a bracket joins to it
BLOCK_NESTING = 40
EXPRESSION_NESTING = 150
SYNTAX_ERRORS = 500  # in one file, after which the rest is not read

# Declarations
LARGEST_NUMBER = 2_000_000_000
SEATS = 20
PIECE_NAMES = 20_000
INDEXED_COPIES = 1_000  # of one zone or track, as in `per 1 to 7`
FORMULA_NESTING = 400  # levels of expression, counted through formulas that use formulas

# A running game
PIECES = 50_000
GROUP_SIZE = 200_000
ATTACHMENT_NESTING = 20
PROGRAM_CELLS = 16_000_000
STATE_CELLS = 32_000_000
LOG_CELLS = 64_000_000


@attrs.frozen
class Limits:
    """The limits that a run may raise."""

    steps: int = 1_000_000
    depth: int = 1_000
    choices: int = 10_000
