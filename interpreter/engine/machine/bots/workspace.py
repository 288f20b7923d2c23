"""The layout of a bot's working memory, which is an array of its own."""

from array import array
from typing import NamedTuple

from interpreter.engine.machine.layout import Cell, Code
from interpreter.engine.machine.memory import zeros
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


@offsets
class Bot:
    KIND = 0
    EFFORT = 1  # playouts a choice; or a fuzzing policy's number
    STANDING = 2  # the entry point of its `standing`, or 0
    PREFERENCES = 3  # a group in the program, of `preferences.Line` records
    NETWORK = 4  # the address of a learned bot's first network
    NETWORKS = 5
    SIZE = 6


RANDOM, GREEDY, SEARCH, FUZZING, LEARNED = range(5)


# The header
@offsets
class Work:
    SEAT = 0
    UNKNOWN = 1  # how many pieces the seat does not know
    PLACES = 2
    TOKENS = 3
    MARKED = 4  # a group of unknown pieces whose tracks go with their names
    SECRETS = 5
    SECRET_COUNT = 6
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
    VALUES = 16  # + seat: what a playout was worth
    CLOSURES = VALUES + 32
    HEADER_SIZE = CLOSURES + 32


# Where an unknown piece lies
@offsets
class Place:
    PIECE = 0
    BIT = 1
    TOKEN = 2
    FIRST = 3  # the first place among those that may trade tokens with it
    MIXED = 4  # in such a first place: not every token there fits every place
    SIZE = 5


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


# A cell that holds a secret
@offsets
class SecretCell:
    ADDRESS = 0
    RECORD = 1
    FORM = 2
    SIZE = 3


MOST_SECRETS = 256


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


def belief_size(code: Cells, cells: Cells) -> int:
    return Belief.TOKENS + Token.SIZE * (piece_capacity(code, cells) + 1)


def new_workspace(code: Cells, cells: Cells, playouts: int) -> "array[int]":
    pieces = piece_capacity(code, cells) + 1
    sizes = {
        Work.PLACES: Place.SIZE * pieces,
        Work.TOKENS: Token.SIZE * pieces,
        Work.MARKED: pieces,
        Work.SECRETS: SecretCell.SIZE * MOST_SECRETS,
        Work.SCRATCH: 4 * pieces,
        Work.TREE: Node.SIZE * max(playouts + 2, MOST_WEIGHED),
    }
    workspace, start = zeros(Work.HEADER_SIZE + sum(sizes.values())), Work.HEADER_SIZE
    for part, size in sizes.items():
        workspace[part] = start
        start += size
    return workspace
