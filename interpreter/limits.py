"""Every limit, named once. docs/limits.md explains them to designers."""

import attrs

# Files
RULE_FILE_BYTES = 1_000_000  # in all the rule files of a game
RULE_WORDS = 100_000  # words, numbers and signs in all of them, outside tables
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
SYNTAX_ERRORS = 500  # in one file, after which the rest is not read; the checker stops at as many

# Declarations
LARGEST_NUMBER = 2_000_000_000
SEATS = 20
NAMES = 5_000
FIELDS = 200  # of one kind
LOCALS = 200  # in reach at one line
CHOICE_PARTS = 8  # things that one choice picks
PIECE_NAMES = 20_000
NAME_LENGTH = 200  # characters
TEXT_LENGTH = 5_000  # characters, in a value, a label or a line of the log
CELL_RULE_TEXT = 1_000_000  # characters, in all the cells of a game
ZONES_AND_TRACKS = 20_000  # with all their copies, but for those on pieces
CHECKING_WORK = 2_000_000  # see Checker.spend
INDEXED_COPIES = 1_000  # of one zone or track, as in `per 1 to 7`
SECOND_KEYS = 50  # of one with two keys, as in `per 1 to 8 per 1 to 8`
FORMULA_NESTING = 400  # levels of block and expression, counted through formulas that use formulas

# A running game
PIECES = 50_000
GROUP_SIZE = 200_000
ATTACHMENT_NESTING = 20
PROGRAM_CELLS = 4_000_000
STATE_CELLS = 16_000_000
LOG_CELLS = 16_000_000
STORY_LINES = 200_000  # told at one go; a line counts once more for every 100 characters

# Learned bots
NETWORK_INPUTS = 20_000
NETWORKS = 16  # in one bot
SAMPLE_CELLS = 1 << 23  # in one batch of self-play
BOT_BYTES = 100_000_000

# Printing
PRINTED_CARDS = 5_000
PRINTED_SPARES = 10  # of a piece that is created during play, unless a deck of it for each player is more
IMAGE_BYTES = 50_000_000


@attrs.frozen
class Limits:
    """The limits that a run may raise."""

    steps: int = 1_000_000
    depth: int = 1_000
    choices: int = 10_000
