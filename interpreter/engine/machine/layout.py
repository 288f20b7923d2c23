"""A name for every offset in the three arrays: the program (`code`), the state (`cells`) and the events (`log`).

The state is a header, then tracks and zones, then pieces, then the pool of the zones' groups, then the stack.
A piece or zone is the address of its record. A group is the address of its length, which its members follow. A player
is a seat from 1, and a set of seats is a mask with bit `1 << seat`. A piece that is only listed in a deck is minus the
address, in the program, of its listing.
"""

from interpreter import limits

NOTHING = -(2**31)
UNSET = NOTHING + 1  # what a hook gives when it does not apply
EMPTY = 0  # the empty group: cell 0 always holds 0
CHANCE = 0  # in place of a seat
STOP = 0  # what an instruction gives in place of the next address when the machine must stop

# The header of the state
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
FIRST_PLAYER = 35  # who made the first choice
PAYOFFS = 35  # + seat
HEADER_SIZE = PAYOFFS + limits.SEATS + 1

PAYOFFS_ONLY = 2  # in a world that a bot imagines

# What PICK holds when it is not the index of an offer
WAITING = -1
BY_SEED = -2

# A piece. Its tracks, what is known of its fields, and its zones follow.
P_ROW = 0
P_ZONE = 1
P_OWNER = 2
P_FACE_DOWN = 3
P_KNOWN = 4
P_SHOWN = 5
P_SHOWN_AT = 6
P_ARRIVED = 7
P_SERIAL = 8  # the same for the same card under edited rules, so that shuffles stay alike
P_REFERENCES = 9  # how many tracks and lasting effects name it
P_MARK = 10  # scratch; 0 between instructions
P_APPARENT_OWNER = 11  # as players can tell: its first holder since it was last shuffled
P_EXTRA = 12

# A lasting effect lives in a piece's record, with a row past the last card's. The locals it keeps start at P_EXTRA.
L_UNTIL = P_ZONE
L_PIECES = P_SERIAL  # how many of the kept locals, which come first, are pieces
FREE = -1  # the row of an effect that has ended

# A zone
Z_GROUP = 0
Z_PLAN = 1
Z_KEY = 2  # its seat, index or host
Z_DRAWS = 3  # how often it has been shuffled or created in
Z_LEAVING = 4  # scratch
Z_LOST = 5  # scratch
ZONE_SIZE = 6

# Before a zone's group in the pool
B_ZONE = -2
B_ROOM = -1
BLOCK_HEADER = 2

# A frame. Registers are offsets from its start, so these are registers too.
F_SCRATCH = 0
F_RETURN = 1
F_CALLER = 2
F_ROUTINE = 3
F_FLOOR = 4  # where the groups held by locals end
F_DEPTH = 5
F_TURN = 6
F_LOCALS = 7

# One offer of a choice; they follow their count at OFFERS
O_ENTRY = 0
O_VALUE = 1
O_SOURCE = 2  # the piece whose text adds the entry
O_WEIGHT = 3
O_PLACE = 4  # its number among the offers from one private zone
OFFER_SIZE = 5

# The header of the program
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
ROW_ACTIVE = 14  # for each row, a group of the zone plans where its hooks count
PRIVATE_PIECE_TRACKS = 15
FINISH = 16  # where a game that has a result goes on
SHUFFLE_ENTRY = 17
OWNERS_MATTER = 18  # whether the rules can tell copies apart by their owners
PROGRAM_HEADER_SIZE = 19

# In the program: a zone's plan
ZP_VISIBILITY = 0
ZP_PER = 1
ZP_KIND = 2
ZP_STREAM = 3
ZP_REFILL = 4  # NOTHING, the address of a shared zone, or the distance to the zone with the same key
ZP_REFILL_SHARED = 5
ZP_FIRST = 6
ZP_COUNT = 7

PUBLIC, PRIVATE, HIDDEN, OTHERS, TOP_ONLY = range(5)
SHARED, PER_PLAYER, PER_INDEX, PER_PIECE = range(4)

# In the program: a track's plan
TP_SHAPE = 0
TP_PER = 1
TP_PRIVATE = 2
TP_ALTERNATIVES = 3  # in the copy for one entry of a secret menu: a group of what its entries store

# In the program: a routine
R_START = 0
R_SIZE = 1
R_LANDING = 2  # where `end` goes on
R_ENTRY = 3  # the menu entry that it offers
R_PARAMETERS = 4
R_SECRETS = 5  # a group of the notes below, one after another
ROUTINE_SIZE = 6

# In the program: a stretch of a routine in which a register holds what a choice gave
N_FROM = 0
N_TO = 1
N_REGISTER = 2
N_SITE = 3
N_FORM = 4
SECRET_NOTE_SIZE = 5

WHOLE, MEMBER, SEVERAL, ROLLED = range(4)  # a single choice; one member of a group; a group; a group with repeats

# In the program: a menu entry
E_SHAPE = 0
E_ROUTINE = 1  # what an offered entry does

# In the program: one piece of a deck
LISTING_ROW = 0
LISTING_SERIAL = 1

# How a value is written to the log. Add GROUP_OF for each level of group.
PLAIN, PIECE, ZONE, NO_VALUE = range(4)
GROUP_OF = 4

# The header of the log, and of each event in it
LOG_END = 0
LOG_SIZE = 1  # 0 when nobody will read it
LAST_TOLD = 2
LAST_SECRET = 3
LOG_HEADER_SIZE = 4
EV_KIND = 0
EV_LENGTH = 1
EV_PC = 2
EV_DATA = 3

# A SECRET event
S_PREVIOUS = EV_DATA
S_SITE = EV_DATA + 1  # a choice's instruction, or minus a track's address
S_KNOWERS = EV_DATA + 2
S_ABOUT = EV_DATA + 3  # for a choice, the zone whose pieces are its candidates; for a track, the record of its choice
S_CLOCK = EV_DATA + 4
S_FORM = EV_DATA + 5
S_SHAPE = EV_DATA + 6
S_CANDIDATES = EV_DATA + 7
