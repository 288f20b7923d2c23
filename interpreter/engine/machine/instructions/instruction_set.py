"""The instruction set. The emitter and the disassembler read this table, and a test holds the machine to it."""

from collections.abc import Callable
from enum import Flag, IntEnum, auto

from interpreter.engine.machine.state.layout import STOP, Log
from interpreter.engine.machine.subset import Cells, by_hand, helper, inlined

Handler = Callable[[Cells, Cells, Cells, int], int]


class Trait(Flag):
    NONE = 0
    ALLOCATES = auto()  # it leaves a new group on the stack
    MAY_GROW = auto()  # a state that has stopped here may be given room for more pieces
    LEAVES = auto()  # it may go on in another routine


class Op(IntEnum):
    """Each has a letter for each operand.

    r: a register. v: a register, or minus the address of a constant. n: a number, or an address in the program.
    j: where to jump. (…): a count, then that many of what is in the brackets.
    """

    operands: str
    traits: Trait
    size: int  # in cells, if it has no count

    def __new__(cls, operands: str, traits: Trait = Trait.NONE) -> "Op":
        number = len(cls.__members__) + 1
        op = int.__new__(cls, number)
        op._value_, op.operands, op.traits, op.size = number, operands, traits, 1 + len(operands)
        return op

    COPY = "rv"
    JUMP = "j"
    JUMP_EQUAL = "vvj"
    JUMP_UNEQUAL = "vvj"
    JUMP_LESS = "vvj"
    JUMP_AT_LEAST = "vvj"
    JUMP_COUNT = "vnnj"  # group, Order mask, what to compare its count with
    JUMP_UNCHANGED = "nj"  # bits of CHANGED; it also jumps if `always` lines do not count
    LOOP = "j"
    ENTER = "rvrrj"  # member, group, index, the top of the stack, where to go if it is empty
    NEXT = "rvrj"  # member, group, index
    COUNT_UP = "rvj"  # counter, last
    ADD = "rvv"
    SUBTRACT = "rvv"
    MULTIPLY = "rvv"
    DIVIDE = "rvv"
    MODULO = "rvv"
    LOAD = "rv"  # from the state
    READ = "rvn"  # from the program, with an offset
    POKE = "nv"
    INDEX = "rvnnnn"  # key, first address, stride, lowest key, count
    INDEX_LOAD = "rvnnnn"
    PART = "rvn"  # piece, offset
    PART_LOAD = "rvn"
    LOOKUP = "rvn"  # piece, table by row
    HOLDER = "rv"
    HOST = "rv"
    COORDINATE = "rvn"  # zone, ZonePlan.ROW or COLUMN
    NEIGHBOURS = "rv", Trait.ALLOCATES
    STORE = "vvvv"  # track's plan, its address less the key, key, value
    SET_OWNER = "vv"
    RESTORE = "r"
    RELEASE = ""
    KEEP = "(rn)"  # a group, and whether it holds groups
    RESERVE = "rv", Trait.ALLOCATES  # an empty group with room for as many as this one has
    APPEND = "rv"
    LIST = "r(v)", Trait.ALLOCATES
    SINGLE = "rv", Trait.ALLOCATES
    CONSTANTS = "rv", Trait.ALLOCATES
    RANGE = "rvv", Trait.ALLOCATES
    JOIN = "r(v)", Trait.ALLOCATES
    WITHOUT = "rvv", Trait.ALLOCATES
    SLICE = "rvvn", Trait.ALLOCATES  # group, count, End
    SUBSETS = "rvvv", Trait.ALLOCATES  # group, least and most members
    COUNT = "r(v)"
    FIRST = "rvv"  # group, what to give if it is empty
    LAST = "rvv"
    POSITION = "rvv"
    SAME = "rvv"
    FILTER = "rvnnv", Trait.ALLOCATES  # pieces, table, Order mask, what to compare with
    FILTER_ANY = "rv(nnv)", Trait.ALLOCATES
    TALLY = "rnnv(v)"  # table, Order mask, what to compare with, groups
    FIND = "rnnv(v)"
    ONE_OF_EACH = "rrv", Trait.ALLOCATES
    SPREAD = "vv"
    MAP = "rvn", Trait.ALLOCATES
    SUM = "rv"
    SUM_LOOKUP = "rn(v)"
    EXTREME = "rvn"  # keys, sign
    BEST = "rvvn", Trait.ALLOCATES  # group, keys, sign; or 0 for the members whose key is `yes`
    SORT = "rvv", Trait.ALLOCATES
    DISTINCT = "rv", Trait.ALLOCATES
    EVERY = "rnn", Trait.ALLOCATES  # a zone's plan or NOTHING; a kind, or NOTHING for all pieces
    SEATS = "rvn", Trait.ALLOCATES  # from which seat, Who
    NEIGHBOUR = "rvn"  # seat, direction (0 is the seat itself if it is in)
    MASK = "rv"
    KNOWS = "rvv"
    CALL = "v(v)r", Trait.LEAVES  # a routine of 0 does nothing
    RECALL = "rvvj"  # a formula, its argument, where to go if its result is in the memo
    REMEMBER = "vvv"  # a formula, its argument, its result
    RETURN = "v", Trait.LEAVES
    RETURN_GROUP = "vn", Trait.LEAVES
    UNWIND = "n", Trait.LEAVES
    HALT = ""
    ACTIVE = "rnn", Trait.ALLOCATES  # table of hooks by row, the address of their count or 0 to look at every piece
    HOOKS = "rvnn", Trait.ALLOCATES  # pieces, table, backwards
    ORDERER = "rv"  # the player who may put this piece's hooks in order
    JUMP_INACTIVE = "vnj"  # piece, its row
    JUMP_RUNNING = "j"
    BEGIN_LASTING = "nnn(v)", Trait.MAY_GROW  # row, until which routine ends, how many of the locals are pieces
    COPY_EFFECTS = "vvn", Trait.MAY_GROW  # piece, its copy, a table of which locals each effect is about
    EXPIRE = ""
    CREATE = "rvvvv", Trait.ALLOCATES | Trait.MAY_GROW  # deck, times, zone, face down
    MOVE = "vvnnn"  # pieces, zone, to the bottom, face down, a table of the rows that they can have or 0
    MOVE_ONE = "vvnnn"  # the same, for a piece or `nothing`
    DRAWN = "rvv", Trait.ALLOCATES  # the top of this zone, so many
    HALF_MOVE = "vvnnnn"  # as MOVE, and then 0 for the pieces to leave their zones, or 1 for them to land
    REFILL_OF = "rv"
    SHUFFLE = "vnv", Trait.MAY_GROW  # zone, Shuffling, how many pieces if not all
    REVEAL = "vvnn"  # pieces, seats, the offset of one field's mask or 0, that field's note
    OFFER = "vj(nnv)"  # chooser, where to go if nothing is on offer, then entry, Offering, operand
    TUPLES = (
        "rvvn",
        Trait.ALLOCATES,
    )  # values, for each the tuples that follow it or else EMPTY, whether they are groups
    # Three registers, audience, where the offers are worked out, chance's stream and its counter, whether it is at
    # once, whether it may offer tuples, and its Doubt. With tuples, a fourth register gets the one that is picked.
    ASK = "rvjnnnnn", Trait.MAY_GROW
    BEGIN_AT_ONCE = "v"  # seats
    BEGIN_PASS = "vj"  # a player, where to go if they have had theirs
    END_AT_ONCE = "j"  # where the first pass is
    # These pieces, with copies in place of those that others have claimed. Then the player, all that they want, what
    # they were offered, and what is claimed.
    STAND_INS = "rvvvvv", Trait.ALLOCATES
    ROLL = "rvvnnj"  # lowest, highest, chance's stream and its counter, where to go if no offers are needed
    TELL = "n(nv)"  # note, then shape and value
    SIT = "vn"  # seats, out
    END = "nvn", Trait.LEAVES  # Verdict, seats, note
    BEGIN_LOSING = "r"  # gives what END_LOSING needs
    END_LOSING = "v", Trait.LEAVES
    BEGIN_TURN = ""
    GAME_OVER = "", Trait.MAY_GROW | Trait.LEAVES
    FAIL = "nv"  # Fault, detail
    CUE = "n"


OPS = {int(op): op for op in Op}
HANDLERS: dict[int, Handler] = {}


def instruction(*ops: Op) -> Callable[[Handler], Handler]:
    """Marks the function that runs these. It gives the address of the next instruction, or STOP."""

    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(map(int, ops), handler))
        return helper(inlined(handler))

    return register


@helper
@by_hand
def execute(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Runs instructions until one stops."""
    while pc != STOP:
        log[Log.RUNNING] = pc
        pc = HANDLERS[code[pc]](code, cells, log, pc)
    log[Log.RUNNING] = STOP
    return pc
