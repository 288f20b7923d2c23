"""The layout of a bot's working memory, which is an array of its own."""

from array import array
from typing import NamedTuple

from interpreter.engine.machine.state.layout import Cell, Code
from interpreter.engine.machine.state.memory import zeros
from interpreter.engine.machine.state.redaction import Signs
from interpreter.engine.machine.subset import Cells, offsets


class Arrays(NamedTuple):
    """All that a job works on."""

    code: Cells
    cells: Cells  # the real state
    log: Cells
    no_log: Cells  # for the states that a bot imagines
    beliefs: Cells
    workspace: Cells
    world: Cells  # the real state, with what the seat does not know put in a standard order
    dealt: Cells  # a rollout, kept so that several offers can be tried on it
    rollout: Cells
    start: Cells  # the state before the game began
    history: Cells  # the log from then on, which in a resampled state is longer than its own
    rerun_log: Cells
    saved: Cells  # a rerun, kept from one deal to the next


@offsets
class Bot:
    KIND = 0
    EFFORT = 1  # playouts a choice; or a fuzzing policy's number
    STANDING = 2  # the entry point of its `standing`, or 0
    PREFERENCES = 3  # a group in the program, of `preferences.Line` records
    NETWORK = 4  # the address of a learned bot's network
    SIZE = 5


RANDOM, GREEDY, SEARCH, FUZZING, LEARNED = range(5)


# How a world is made
REDEAL = 0  # the pieces' names are the only secrets, so they are dealt afresh where they lie
RERUN = 1  # the game is run again, with all that the seat did not see guessed
REAL_SHUFFLES = 2  # no value comes of a hidden piece, so a rerun keeps the real shuffles, and a redeal follows it


# The header
@offsets
class Work:
    SEAT = 0
    UNKNOWN = 1  # how many pieces the seat does not know
    PLACES = 2
    TOKENS = 3
    MARKED = 4  # a group of unknown pieces whose tracks go with their names
    GUESSES = 5
    SIGNS = 6  # the appearances of two events
    SCRATCH = 7
    TREE = 8
    DEALT = 9  # how many worlds have been dealt for this choice
    REOFFER = 10  # whether a world needs its offers worked out anew
    BY_PAYOFF = 11  # whether the rules have a `payoff` of their own
    RIVALS = 12  # whether one player's gain can be another's loss
    HORIZON = 13  # choices from the root at which the search cuts a playout short
    EXPLORATION = 14  # in hundredths of the standard deviation of the playouts' worth
    MARGIN = 15  # tenths of a standard error by which the search's pick must beat the greedy bot's
    ABANDONED = 16  # another thread may set it at any time
    MODE = 17  # for this choice
    BELIEF = 18  # where the seat's part of `beliefs` begins: its `Guesses` if games are rerun, and then a `Belief`
    FOR_A_BOT = 19  # otherwise the world is to be a resampled state
    LOST = 20  # no world that fits was found
    LOOKS = 21  # those of the real table
    EFFORT = 22  # the stops that reruns have passed for this choice
    # Of the last rerun
    FITS = 23
    HINT_FORM = 24
    HINT = 25  # what the seat saw where the rerun went wrong
    WRONG_ROW = 26  # what the rerun showed there, if that was a piece
    BLAMED = 27  # the guess that put that piece there, or a negative number
    FLOOR = 28  # the first guess that is likely to change
    UNVEILED = 29  # in the history: where the last `at once` loop to be shown ended
    RERUNS = 30  # the mode for a choice that needs more than a redeal; REDEAL if the game has none
    DOUBT = 31
    PROGRESS = 32  # three: the present one, and those of the states kept in `saved` and `dealt`
    UNDO = PROGRESS + 15  # for two guesses: the address, and what it was
    VALUES = UNDO + 9  # + seat: what a playout was worth
    CLOSURES = VALUES + 32
    HEADER_SIZE = CLOSURES + 32


# Where an unknown piece lies
@offsets
class Place:
    PIECE = 0
    BIT = 1
    TOKEN = 2
    FIRST = 3  # the first place among those that may trade tokens with it
    MIXED = 4  # in such a first place: what keeps some token there from some place, or 0
    HOLDER = 5  # of its zone; UNSET if the piece lies in a row
    SIZE = 6
    BY_ZONE, BY_MORE = 1, 2


# A piece that a seat has lost track of, or never seen
@offsets
class Token:
    ROW = 0
    ZONES = 1  # a bit for each zone that it may be in
    OWNER = 2
    SIZE = 3


SLOTS = 31  # the last stands for all the zones that find no other


# What a seat has gathered from the log
@offsets
class Belief:
    READ = 0
    COUNT = 1
    ZONES = 2
    UNKNOWN = ZONES + SLOTS
    TOKENS = UNKNOWN + SLOTS


# The guesses at all that a seat did not see
@offsets
class Guesses:
    COUNT = 0
    TRIES = 1
    BEST = 2  # the highest score of any rerun
    STUCK = 3  # the tries since then
    FIRST = 4


# One pick, or one place in a shuffle
@offsets
class Guess:
    KEY = 0  # settles it at random, unless what it wants is there to be had
    FORM = 1
    WANTED = 2
    OLD_KEY = 3
    SIZE = 4
    # Forms. A pick favours the next piece to be shown unless it is UNAIDED. PINNED is a ROW that came up by luck.
    ANY, UNAIDED, NUMBER, ROW, PINNED = range(5)


MOST_GUESSES = 1 << 14
GUESS_CELLS = Guesses.FIRST + Guess.SIZE * MOST_GUESSES
MOST_SIGNS = 250  # in the appearance of an event; the last stands for any more


# How far a rerun has got
@offsets
class Progress:
    HISTORY = 0  # the next real event
    EVENTS = 1  # how many it has matched
    GUESSES = 2
    END = 3  # of its log
    LAST_TOLD = 4
    SIZE = 5


# What a seat sees of one piece
@offsets
class Look:
    ROW = 0
    MARKS = 1
    PIECE = 2
    SIZE = 3


# A node of the search tree
@offsets
class Node:
    KEY = 0
    CHILD = 1
    SIBLING = 2
    PARENT = 3
    MOVER = 4
    VISITS = 5
    AVAILABLE = 6
    HIGH = 7  # its total value is HIGH * 2**30 + LOW
    LOW = 8
    SIZE = 9


MOST_WEIGHED = 256  # offers that the greedy bot looks at


def piece_capacity(code: Cells, cells: Cells) -> int:
    return (cells[Cell.POOL] - code[Code.PIECES]) // code[Code.PIECE_SIZE]


def belief_size(code: Cells, cells: Cells, mode: int) -> int:
    return GUESS_CELLS * (mode != REDEAL) + Belief.TOKENS + Token.SIZE * (piece_capacity(code, cells) + 1)


def new_workspace(code: Cells, cells: Cells, playouts: int, mode: int) -> "array[int]":
    pieces, reruns = piece_capacity(code, cells) + 1, mode != REDEAL
    sizes = {
        Work.PLACES: Place.SIZE * pieces,
        Work.TOKENS: Token.SIZE * pieces,
        Work.MARKED: pieces,
        Work.GUESSES: GUESS_CELLS * reruns,
        Work.SIGNS: 2 * (Signs.FIRST + Signs.SIZE * MOST_SIGNS) * reruns,
        Work.LOOKS: Look.SIZE * pieces * reruns,
        Work.SCRATCH: 4 * pieces,
        Work.TREE: Node.SIZE * max(playouts + 2, MOST_WEIGHED),
    }
    workspace, start = zeros(Work.HEADER_SIZE + sum(sizes.values())), Work.HEADER_SIZE
    for part, size in sizes.items():
        workspace[part] = start
        start += size
    workspace[Work.RERUNS] = mode
    return workspace
