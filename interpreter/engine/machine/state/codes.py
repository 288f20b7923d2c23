"""The numbers that stand for things: in operands, in the log, and for the reasons to stop."""

from enum import IntEnum, auto


class End(IntEnum):
    FIRST = 0
    LAST = 1
    TOP = 2


class Order(IntEnum):
    LESS = 1
    EQUAL = 2
    GREATER = 4


class Who(IntEnum):
    PLAYERS = 0
    OTHERS = 1
    WINNERS = 2


class Offering(IntEnum):
    IF_TRUE = 0  # one offer, if the flag is set
    EACH = 1  # an offer for each member that differs
    EACH_DIFFERENT = 2  # the same, where no two can be alike
    FROM_HOOKS = 3  # a group of (piece, entry, group) triples
    EACH_TUPLE = 4


class Doubt(IntEnum):
    """What a bot must make up at a choice."""

    NAMES = 0  # only which hidden piece is which
    ORDER = 1  # the same, keeping to what the rules have told of their order
    SECRET = 2  # also some value


class Verdict(IntEnum):
    WINS = 0
    LOSES = 1
    TIE = 2
    ALL_WIN = 3
    ALL_LOSE = 4
    LAST_LEFT = 5  # wins, if these seats have just gone out and only one is left


class Outcome(IntEnum):
    NONE = 0
    WIN = 1
    TIE = 2
    LOSS = 3
    UNFINISHED = 4


class Status(IntEnum):
    CHOOSING = 0
    OVER = 1
    FAILED = 2
    RETURNED = 3
    CUE = 4
    NEEDS_STACK = 5
    NEEDS_PIECES = 6
    NEEDS_LOG = 7


class Fault(IntEnum):
    EXPECTATION = auto()
    NO_RESULT = auto()
    NOTHING_HAS_NO_PARTS = auto()
    NOTHING_IS_NO_NUMBER = auto()
    NO_ZONE = auto()
    NO_PLAYER = auto()
    NO_DECK = auto()
    NO_SUCH_INDEX = auto()
    ONLY_LISTED = auto()
    OVERFLOW = auto()
    DIVISION_BY_ZERO = auto()
    NO_MEMBERS = auto()
    TOO_FEW = auto()
    WRONG_KIND = auto()
    INSIDE_ITSELF = auto()
    NOT_RUNNING = auto()
    TOO_MANY_STEPS = auto()
    TOO_DEEP = auto()
    GROUP_TOO_BIG = auto()
    TOO_MANY_PIECES = auto()
    OUT_OF_MEMORY = auto()
    CARRIED_TOO_DEEP = auto()
    MOVED_TWICE = auto()


class Shuffling(IntEnum):
    """Which of a zone's pieces."""

    ALL, TOP, BOTTOM = range(3)
