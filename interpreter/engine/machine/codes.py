"""The instructions, and the reasons to stop."""

from enum import IntEnum, auto


class Op(IntEnum):
    COPY = auto()
    JUMP = auto()
    JUMP_EQUAL = auto()
    JUMP_UNEQUAL = auto()
    JUMP_LESS = auto()
    JUMP_AT_LEAST = auto()
    JUMP_COUNT = auto()
    LOOP = auto()
    NEXT = auto()
    COUNT_UP = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MODULO = auto()
    LOAD = auto()
    READ = auto()
    POKE = auto()
    INDEX = auto()
    INDEX_LOAD = auto()
    PART = auto()
    PART_LOAD = auto()
    LOOKUP = auto()
    HOLDER = auto()
    HOST = auto()
    STORE = auto()
    SET_OWNER = auto()
    DISCLOSE = auto()
    MARK = auto()
    RESTORE = auto()
    RELEASE = auto()
    KEEP = auto()
    RESERVE = auto()
    APPEND = auto()
    LIST = auto()
    SINGLE = auto()
    CONSTANTS = auto()
    RANGE = auto()
    JOIN = auto()
    WITHOUT = auto()
    SLICE = auto()
    SUBSETS = auto()
    FIRST = auto()
    LAST = auto()
    POSITION = auto()
    SAME = auto()
    FILTER = auto()
    MAP = auto()
    SUM = auto()
    SUM_LOOKUP = auto()
    EXTREME = auto()
    BEST = auto()
    SORT = auto()
    DISTINCT = auto()
    EVERY = auto()
    SEATS = auto()
    NEIGHBOUR = auto()
    MASK = auto()
    KNOWS = auto()
    CALL = auto()
    RETURN = auto()
    RETURN_GROUP = auto()
    UNWIND = auto()
    HALT = auto()
    ACTIVE = auto()
    HOOKS = auto()
    JUMP_INACTIVE = auto()
    JUMP_RUNNING = auto()
    BEGIN_LASTING = auto()
    EXPIRE = auto()
    CREATE = auto()
    MOVE = auto()
    MOVE_ONE = auto()
    REFILL_OF = auto()
    SHUFFLE = auto()
    REVEAL = auto()
    OFFER = auto()
    ASK = auto()
    TELL = auto()
    SIT = auto()
    END = auto()
    GAME_OVER = auto()
    FAIL = auto()
    CUE = auto()


# r: a register. v: a register, or minus the address of a constant. n: a number or an address in the program.
# j: where to jump. (…): a count, then that many of what is in the brackets.
OPERANDS = {
    Op.COPY: "rv",
    Op.JUMP: "j",
    Op.JUMP_EQUAL: "vvj",
    Op.JUMP_UNEQUAL: "vvj",
    Op.JUMP_LESS: "vvj",
    Op.JUMP_AT_LEAST: "vvj",
    Op.JUMP_COUNT: "vnnj",  # group, Order mask, what to compare its count with
    Op.LOOP: "j",
    Op.NEXT: "rvrj",  # member, group, index
    Op.COUNT_UP: "rvj",  # counter, last
    Op.ADD: "rvv",
    Op.SUBTRACT: "rvv",
    Op.MULTIPLY: "rvv",
    Op.DIVIDE: "rvv",
    Op.MODULO: "rvv",
    Op.LOAD: "rv",  # from the state
    Op.READ: "rvn",  # from the program, with an offset
    Op.POKE: "nv",
    Op.INDEX: "rvnnnn",  # key, first address, stride, lowest key, count
    Op.INDEX_LOAD: "rvnnnn",
    Op.PART: "rvn",  # piece, offset
    Op.PART_LOAD: "rvn",
    Op.LOOKUP: "rvn",  # piece, table by row
    Op.HOLDER: "rv",
    Op.HOST: "rv",
    Op.STORE: "nvvv",  # track's plan, address, key, value
    Op.SET_OWNER: "vv",
    Op.DISCLOSE: "vn",  # a local or a track's address, and whether it is the latter
    Op.MARK: "r",
    Op.RESTORE: "r",
    Op.RELEASE: "",
    Op.KEEP: "(rn)",  # a group, and whether it holds groups
    Op.RESERVE: "rv",  # an empty group with room for as many as this one has
    Op.APPEND: "rv",
    Op.LIST: "r(v)",
    Op.SINGLE: "rv",
    Op.CONSTANTS: "rv",
    Op.RANGE: "rvv",
    Op.JOIN: "rvv",
    Op.WITHOUT: "rvv",
    Op.SLICE: "rvvn",  # group, count, End
    Op.SUBSETS: "rvv",
    Op.FIRST: "rvv",  # group, what to give if it is empty
    Op.LAST: "rvv",
    Op.POSITION: "rvv",
    Op.SAME: "rvv",
    Op.FILTER: "rvnnv",  # pieces, table, Order mask, what to compare with
    Op.MAP: "rvn",
    Op.SUM: "rv",
    Op.SUM_LOOKUP: "rvn",
    Op.EXTREME: "rvn",  # keys, sign
    Op.BEST: "rvvn",  # group, keys, sign
    Op.SORT: "rvv",
    Op.DISTINCT: "rv",
    Op.EVERY: "rnn",  # a zone's plan or NOTHING, kind
    Op.SEATS: "rvn",  # from which seat, Who
    Op.NEIGHBOUR: "rvn",  # seat, direction (0 is the seat itself if it is in)
    Op.MASK: "rv",
    Op.KNOWS: "rvv",
    Op.CALL: "v(v)r",  # a routine of 0 does nothing
    Op.RETURN: "v",
    Op.RETURN_GROUP: "vn",
    Op.UNWIND: "n",
    Op.HALT: "",
    Op.ACTIVE: "rn",  # table of hooks by row
    Op.HOOKS: "rvnn",  # pieces, table, backwards
    Op.JUMP_INACTIVE: "vnj",  # piece, its row
    Op.JUMP_RUNNING: "j",
    Op.BEGIN_LASTING: "nnn(v)",  # row, until which routine ends, how many of the locals are pieces
    Op.EXPIRE: "",
    Op.CREATE: "rvvvn",  # deck, times, zone, face down
    Op.MOVE: "vvnnn",  # pieces, zone, to the bottom, face down, a table of the rows that they can have or 0
    Op.MOVE_ONE: "vvnnn",  # the same, for a piece or `nothing`
    Op.REFILL_OF: "rv",
    Op.SHUFFLE: "v",
    Op.REVEAL: "vvnn",  # pieces, seats, the offset of one field's mask or 0, that field's note
    Op.OFFER: "vj(nnv)",  # chooser, where to go if nothing is on offer, then entry, Offering, operand
    Op.ASK: "rvjnn",  # three registers, audience, where the offers are worked out, chance's stream and its counter
    Op.TELL: "n(nv)",  # note, then shape and value
    Op.SIT: "vn",  # seats, out
    Op.END: "nvn",  # Verdict, seats, note
    Op.GAME_OVER: "",
    Op.FAIL: "nv",  # Fault, detail
    Op.CUE: "n",
}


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


class Verdict(IntEnum):
    WINS = 0
    LOSES = 1
    TIE = 2
    ALL_WIN = 3
    ALL_LOSE = 4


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


class Event(IntEnum):
    """What follows each event's header is listed beside it. A <piece> or <zone> is a sighting: see `events`."""

    TOLD = auto()  # note, values
    CHOSE = auto()  # seat, audience, earlier offers of the same name, entry, place, <source>, value
    CREATED = auto()  # zone, holder, <piece>
    MOVED = auto()  # from, to, face down, bottom, <piece>, <zone>
    SHUFFLED = auto()  # <zone>
    REVEALED = auto()  # audience, field's note or 0, <piece>
    STORED = auto()  # track's plan, audience, key, value
    SAT = auto()  # seats; RETURNS, SITS_OUT or HAS_LOST; the note of its reason or 0
    ENDED = auto()  # outcome, winners, note
    KNEW = auto()  # row, zone, seats that learn it, seats that lose track of it, owner
    SECRET = auto()  # see `secrets`
