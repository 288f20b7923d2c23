"""A name for every offset in the three arrays: the program (`code`), the state (`cells`) and the events (`log`).

The state is a header, then tracks and zones, then pieces, then the pool of the zones' groups, then the stack.
A piece or zone is the address of its record. A group is the address of its length, which its members follow. A player
is a seat from 1, and a set of seats is a mask with bit `1 << seat`. A piece that is only listed in a deck is minus the
address, in the program, of its listing.
"""

from interpreter import limits
from interpreter.engine.machine.subset import offsets

NOTHING = -(2**31)
UNSET = NOTHING + 1  # what a hook gives when it does not apply
EMPTY = 0  # the empty group: cell 0 always holds 0
CHANCE = 0  # in place of a seat
LAST_LIVE = 2**31 - 1  # ends the list of pieces whose hooks count
STOP = 0  # what an instruction gives in place of the next address when the machine must stop


# The header of the state
@offsets
class Cell:
    STATUS = 1
    PC = 2
    FP = 3  # the running frame
    SP = 4  # the first free cell of the stack
    SIZE = 5
    PIECES_END = 6
    POOL = 7
    POOL_END = 8
    STACK = 9
    FAULT = 10
    DETAIL = 11  # a number for the fault's message, or the room that is needed
    SEED_LOW = 12
    SEED_HIGH = 13
    MANUAL = 14  # chance stops as a choice
    IN_EXAMPLE = 15
    CHECKING = 16  # 1 if `always` lines and payoffs count, or PAYOFFS_ONLY
    STEPS = 17
    CHOICES = 18
    MAX_STEPS = 19
    MAX_DEPTH = 20
    MAX_CHOICES = 21
    PLAYER = 22
    OFFERS = 23
    PICK = 24
    UNSHUFFLED = 25  # 1 + the pieces that a shuffle under way has yet to place
    MOMENT = 26  # counts choices, by chance too: "just before" means in the same moment
    CLOCK = 27  # counts arrivals
    LOST = 28
    SITTING_OUT = 29
    LASTING = 30  # how many lasting effects there are
    OUTCOME = 31
    WINNERS = 32
    ENDED_AT = 33
    ARGUMENT = 34  # for a routine entered from outside
    EDITION = 35  # of the language; only a game from an old replay has an earlier one
    LIVE = 36  # the first piece or lasting effect whose hooks count
    CHANGED = 37  # a bit for each `always` line that reads something which has changed since it last held
    MEMO = 38  # see `memos`; 0 when there is none
    FIRST_PLAYER = 39  # who made the first choice
    AT_ONCE = 40  # the seats that are choosing at once; this and the next four are 0 at other times
    UNASKED = 41  # those of them whose pass of the loop has yet to begin
    PASS = 42  # the instruction that began the present pass
    CHOICES_BEFORE = 43  # CHOICES as the loop began
    CHOICES_BEFORE_PASS = 44
    LOSING = 45  # within a loop in which players lose together, the seats that were in as it began; otherwise 0
    LAST_LOSS = 46  # the END that has left one player meanwhile, or 0
    AFTER_END = 47  # where an example goes on, if one of its own lines has ended the game
    TURNS = 48  # that the rules have begun
    REDEALS = 49  # how often a bot has dealt the hidden pieces of this state afresh
    GAINS = 50  # in the program: see `trials`, as for the next five
    TRIAL_WAY = 51
    TRIAL_SEAT = 52
    TRIAL_ROW = 53
    TRIAL_OTHER = 54
    TRIAL_FROM = 55  # 0 until it bites; then 1 more than the choices before that
    PAYOFFS = 55  # + seat
    HEADER_SIZE = PAYOFFS + limits.SEATS + 1


EVERYTHING = -1  # for CHANGED
PAYOFFS_ONLY = 2  # in a world that a bot imagines
GUESSED = 2  # for MANUAL, in a game that a bot runs again: a shuffle stops just once

# What PICK holds when it is not the index of an offer
WAITING = -1
BY_SEED = -2
ARRANGED = -3  # a shuffle's zone has been put in its new order


# A piece. Its tracks, what is known of its fields, and its zones follow.
@offsets
class Piece:
    ROW = 0
    ZONE = 1
    OWNER = 2
    FACE_DOWN = 3
    KNOWN = 4
    SHOWN = 5
    SHOWN_AT = 6  # the MOMENT; or see `knowledge.mark_shuffled`
    ARRIVED = 7
    SERIAL = 8  # the same for the same card under edited rules, so that shuffles stay alike
    REFERENCES = 9  # how many tracks and lasting effects name it
    MARK = 10  # scratch; 0 between instructions
    APPARENT_OWNER = 11  # as players can tell: its first holder since it was last shuffled
    NEXT_LIVE = 12  # 0 unless its hooks count
    EXTRA = 13


ONLY_A_FIELD = 1  # in Piece.SHOWN, beside the seats that it was shown to


# A lasting effect lives in a piece's record, with a row past the last card's. The locals it keeps start at Piece.EXTRA.
@offsets
class Lasting:
    UNTIL = Piece.ZONE
    PIECES = Piece.SERIAL  # how many of the kept locals, which come first, are pieces


FREE = -1  # the row of an effect that has ended


@offsets
class Zone:
    GROUP = 0
    PLAN = 1
    KEY = 2  # its seat, index or host
    DRAWS = 3  # how often it has been shuffled or created in
    LEAVING = 4  # scratch
    LOST = 5  # scratch
    SIZE = 6


# Before a zone's group in the pool
@offsets
class Block:
    ZONE = -2
    ROOM = -1
    HEADER = 2


# A frame. Registers are offsets from its start, so these are registers too.
@offsets
class Frame:
    SCRATCH = 0
    RETURN = 1
    CALLER = 2
    ROUTINE = 3
    FLOOR = 4  # where the groups held by locals end
    DEPTH = 5
    TURN = 6
    LOCALS = 7


# One offer of a choice; they follow their count at OFFERS
@offsets
class Offer:
    ENTRY = 0
    VALUE = 1
    SOURCE = 2  # the piece whose text adds the entry
    WEIGHT = 3
    PLACE = 4  # its number among the offers from one private zone; for a tuple, 1 if it names a piece in one
    TUPLE = 5  # from the start of the frame; VALUE is then a key for what its label says
    SIZE = 6


# The header of the program
@offsets
class Code:
    SEATS = 1
    ALL_SEATS = 2
    ZONES = 3  # the address of the first zone that no piece hosts; they run up to PIECES
    PIECES = 4
    PIECE_SIZE = 5
    PIECE_TEMPLATE = 6
    REVEALED_FIELDS = 7  # a group of the tables of the fields that may be revealed alone
    FIELD_MASKS = 8  # the offset of the masks of those who know one field of a piece; they run up to HOSTED
    HOSTED = 9  # the offset of a piece's own zones
    HOSTED_END = 10
    RESETS = 11  # a group of the offsets of tracks that reset on moving
    ROWS = 12
    ROW_KINDS = 13
    ROW_ACTIVE = 14  # for each row, a group of the zone plans where its hooks count, or that a lasting effect watches
    PRIVATE_PIECE_TRACKS = 15
    FINISH = 16  # where a game that has a result goes on
    SHUFFLE_ENTRY = 17
    OWNERS_MATTER = 18  # whether the rules can tell copies apart by their owners
    PRIVATE_HOLDERS = 19  # a group: the address of each private track that holds a piece, and the seat that sees it
    PRIVATE_HOLDERS_ON_PIECES = 20  # a group of the offsets of such tracks in a piece
    PIECE_TRACKS = 21  # a group of the plans of a piece's tracks, from Piece.EXTRA on
    ROW_COUNTS = 22  # for each row, a group of the addresses of the counts of live hooks that it adds to
    MERGES_RUNS = 23  # whether a candidate that is just like the one before joins its offer with no search
    LEAVING_RESETS = 24  # a group of pairs: a track's offset, and a group of the zone plans that it resets on leaving
    WATCHES_LEAVING = 25  # whether a track or a lasting effect ends when a piece leaves some zones
    HOOKS_BY_HOLDER = 26
    COUNTS_TURNS = 27  # whether the rules say when a turn begins
    FIRST_OF_KIND = 28  # for each row, the first row of its kind
    ONE_ORDERS_ALL = 29  # whether the player whose turn it is puts everyone's hooks in order
    HEADER_SIZE = 30


# In the program: a zone's plan
@offsets
class ZonePlan:
    VISIBILITY = 0
    PER = 1
    KIND = 2
    STREAM = 3
    REFILL = 4  # NOTHING, the address of a shared zone, or the distance to the zone with the same key
    REFILL_SHARED = 5
    FIRST = 6
    COUNT = 7
    ORDERING = 8
    READERS = 9  # the bits of CHANGED that a change to it sets
    HOLDER = 10  # for a zone per piece and per player, that seat; otherwise 0
    ROW = 11  # in its grid; NOTHING if it lies in none, as for the next
    COLUMN = 12  # to which its key is added, if that runs along the row
    RUNS_ALONG = 13
    BEFORE = 14  # how far away the zone with the same key is in the family's next member each way, or 0
    AFTER = 15


# These have the names of `language/flow/copies.py`, which says what they mean.
@offsets
class Ordering:
    UNREAD, FELT, READ, SECRET = range(4)


@offsets
class Fate:
    READ, SHUFFLED, MOVED, KEPT = range(4)


@offsets
class Seen:
    PUBLIC, PRIVATE, HIDDEN, OTHERS, TOP_ONLY = range(5)


@offsets
class Per:
    GAME, PLAYER, INDEX, PIECE = range(4)


# In the program: a track's plan
@offsets
class TrackPlan:
    SHAPE = 0
    PER = 1
    PRIVATE = 2
    READERS = 3


# In the program: a routine
@offsets
class Routine:
    START = 0
    SIZE = 1
    LANDING = 2  # where `end` goes on
    ENTRY = 3  # the menu entry that it offers
    HELD = 4  # a group of Held notes, one after another
    RANK = 5  # of a piece's hook: how many it has before this one, for the same moment
    RECORD_SIZE = 6


# In the program: a stretch of a routine in which a register holds pieces that the rules will tell from their copies
@offsets
class Held:
    FROM = 0
    TO = 1
    REGISTER = 2
    FORM = 3  # one of those below; or, for the members that a loop has yet to reach, the register of its count
    FOLLOWERS = 4
    SIZE = 5
    PIECE, GROUP, GROUPS = range(3)
    EVERYONE, HOLDER, NOBODY = range(3)  # followers: the players who can tell which pieces those are


# In the program: a text that the rules tell
@offsets
class Text:
    KEY = 0  # equal for texts with the same words
    IS_PUBLIC = 1


# In the program: a menu entry
@offsets
class Entry:
    SHAPE = 0
    ROUTINE = 1  # what an offered entry does
    FATE = 2
    SOURCE_FATE = 3  # of the piece that offers it
    FORM = 4
    LABEL = 5  # equal for entries that read the same
    KEY = 6  # its own, for bots' guesses; unlike its address, the same however the rules are compiled
    PARTS = 7  # if its shape is TUPLE, a group of `Part` records
    IN_MENU, ONE, SEVERAL = range(3)  # forms: the last two are for choices with no menu


# In the program: one of the things that a tuple names
@offsets
class Part:
    SHAPE = 0
    FATE = 1
    IS_UNORDERED = 2  # whether groups that differ only in their order are one offer
    SIZE = 3


# In the program: one piece of a deck
@offsets
class Listing:
    ROW = 0
    SERIAL = 1


# How a value is written to the log. Add GROUP_OF for each level of group.
PLAIN, PIECE, ZONE, NO_VALUE = range(4)
GROUP_OF = 4
TUPLE = -1  # of an offer that names several values: see `tuples`


# The header of the log
@offsets
class Log:
    END = 0
    SIZE = 1  # 0 when nobody will read it
    LAST_TOLD = 2
    STORY_END = 3  # from here on, it keeps only the events that play itself needs
    RUNNING = 4  # the instruction that is running, or STOP; for another thread to sample
    HEADER_SIZE = 5
