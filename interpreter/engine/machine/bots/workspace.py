"""The layout of a bot's working memory, which is an array of its own."""

from array import array
from typing import NamedTuple

from interpreter.engine.machine.layout import PIECE_SIZE, PIECES, POOL
from interpreter.engine.machine.memory import zeros
from interpreter.engine.machine.subset import Cells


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


# A bot
BOT_KIND = 0
BOT_EFFORT = 1  # playouts a choice; or a habit's number
BOT_STANDING = 2  # the entrance of its `standing`, or 0
BOT_PREFERENCES = 3  # a group in the program: entry or NOTHING, value or row or NOTHING, and how much it is liked
BOT_SIZE = 4

RANDOM, GREEDY, SEARCH, FUZZING = range(4)

# The header
W_SEAT = 0
W_UNKNOWN = 1  # how many pieces the seat does not know
W_PLACES = 2
W_TOKENS = 3
W_MARKED = 4  # a group of unknown pieces whose tracks go with their names
W_SECRETS = 5
W_SECRET_COUNT = 6
W_SCRATCH = 7
W_TREE = 8
W_DEALT = 9  # how many worlds have been dealt for this choice
W_REOFFER = 10  # whether a world needs its offers worked out anew
W_BY_PAYOFF = 11  # whether the rules have a `payoff` of their own
W_RIVALS = 12  # whether one player's gain can be another's loss
W_HORIZON = 13  # choices from the root at which the search cuts a playout short
W_EXPLORATION = 14  # in hundredths of the standard deviation of the playouts' worth
W_MARGIN = 15  # tenths of a standard error by which the search's pick must beat the greedy bot's
W_VALUES = 15  # + seat: what a playout was worth
W_CLOSURES = W_VALUES + 32
_HEADER_SIZE = W_CLOSURES + 32

# Where an unknown piece lies
PL_PIECE = 0
PL_BIT = 1
PL_TOKEN = 2
PL_FIRST = 3  # the first place among those that may trade tokens with it
PL_MIXED = 4  # in such a first place: not every token there fits every place
PLACE_SIZE = 5

# A piece that a seat has lost track of, or never seen
T_ROW = 0
T_ZONES = 1  # a bit for each zone that it may be in
T_OWNER = 2
TOKEN_SIZE = 3

# What a seat has gathered from the log
SLOTS = 31  # the last stands for all the zones that find no other
BE_READ = 0
BE_COUNT = 1
BE_ZONES = 2
BE_UNKNOWN = BE_ZONES + SLOTS
BE_TOKENS = BE_UNKNOWN + SLOTS

# A cell that holds a secret
SE_ADDRESS = 0
SE_RECORD = 1
SE_FORM = 2
SECRET_SIZE = 3
MOST_SECRETS = 256

# A node of the search tree
NO_KEY = 0
NO_CHILD = 1
NO_SIBLING = 2
NO_PARENT = 3
NO_MOVER = 4
NO_VISITS = 5
NO_AVAILABLE = 6
NO_HIGH = 7  # its total value is NO_HIGH * 2**30 + NO_LOW
NO_LOW = 8
NODE_SIZE = 9

MOST_WEIGHED = 256  # offers that the greedy bot looks at


def piece_capacity(code: Cells, cells: Cells) -> int:
    return (cells[POOL] - code[PIECES]) // code[PIECE_SIZE]


def belief_size(code: Cells, cells: Cells) -> int:
    return BE_TOKENS + TOKEN_SIZE * (piece_capacity(code, cells) + 1)


def new_workspace(code: Cells, cells: Cells, playouts: int) -> "array[int]":
    pieces = piece_capacity(code, cells) + 1
    sizes = {
        W_PLACES: PLACE_SIZE * pieces,
        W_TOKENS: TOKEN_SIZE * pieces,
        W_MARKED: pieces,
        W_SECRETS: SECRET_SIZE * MOST_SECRETS,
        W_SCRATCH: 4 * pieces,
        W_TREE: NODE_SIZE * max(playouts + 2, MOST_WEIGHED),
    }
    workspace, start = zeros(_HEADER_SIZE + sum(sizes.values())), _HEADER_SIZE
    for part, size in sizes.items():
        workspace[part] = start
        start += size
    return workspace
