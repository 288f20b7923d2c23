"""The learned bot's arrays: its networks, the game's input plan, each seat's memory, a buffer, and training samples.

An input is a key and an amount. A key is a hash of names from the rule file, so it outlives an edit. The network has a
row of weights for each key that it has met. All is in whole numbers, so that every computer makes the same picks.
"""

from typing import NamedTuple

from interpreter.engine.machine.subset import Cells, offsets

WIDTH = 64  # of a row of weights
HALF = WIDTH // 2
ONE = 1 << 8  # as an input's amount
WEIGHT_BITS = 12  # after the point
SUM_BITS = 8 + WEIGHT_BITS
CERTAIN = 1 << 30  # as a probability
FORMULA_CELLS = 8192  # of stack, for a formula that is an input
MOST_INPUTS = 4096  # of a state, or of one offer


class NetworkArrays(NamedTuple):
    plan: Cells
    networks: Cells
    memories: Cells
    buffer: Cells
    samples: Cells
    masked: Cells  # the state, with nothing in it that the chooser does not know
    imagined: Cells  # the memories in a playout
    imagined_log: Cells


# A network. Addresses count from its start.
@offsets
class Net:
    MASK = 1  # the number of slots, less one
    WEIGHTS = 2  # the two biases; then the other rows, in 16 bits, with weights i and HALF + i in one cell
    SCALE = 3  # the payoff that has a value of 1, in sixteenths
    SHARPNESS = 4  # what its logits are multiplied by, in sixteenths
    SLOTS = 16  # an open-addressed table of keys, each followed by its row; 0 for a free one


# The rows of weights that every network has. Those of its inputs follow.
@offsets
class Rows:
    FIRST_BIAS = 0
    SECOND_BIAS = 1
    VALUE = 2  # a bias, and in its second half the weights
    SECOND_LAYER = 3
    INPUTS = SECOND_LAYER + WIDTH


# The header of the input plan. Each holds an address in it.
@offsets
class Plan:
    NAMES = 1  # a table beside the program: at an entry, note or phase its key, and after an entry its coding
    ROWS = 2  # a table of the addresses of the records below
    TRAITS = 3  # a group of the keys of all that can be added up over pieces
    ZONES = 4  # a table of keys
    TRACKS = 5  # a group of the records below
    PIECE_TRACKS = 6
    REVEALED = 7  # a group of pairs: the offset of a field's mask, and a table of keys by row
    SETTINGS = 8  # a group of inputs that never change
    FIELDS = 9  # for each trait, 0 if it is a number, and otherwise its field's key
    FORMULAS = 10  # a group of the records below: the rules' own formulas of one piece
    BLANK = 11  # the cells of an empty table, up to its zones
    STAND_INS = 12  # the first row of each kind
    RELATIONS = 13  # records as below: first one of the fields' own keys, and then one for each row
    SUIT_CODINGS = 14  # for each suit
    SORTED_ZONES = 15  # for each zone, a bit for each suit that it has a key of
    KEYED = 16  # a group of the records below
    TALLIES = 17  # a group of the records below: the rules' own formulas about the table
    SEES_NEIGHBOURS = 18  # whether the game has a grid, or asks for a zone's neighbours
    GRID = 19  # the record below, for its first grid that goes by two numbers; or 0
    FITTINGS = 20  # a group of the records below: the rules' own formulas of what an offer names
    HEADER_SIZE = 21


@offsets
class Grid:
    FIRST, LOWEST_ROW, ROWS, LOWEST_COLUMN, COLUMNS = range(5)


@offsets
class Tally:
    ENTRY_POINT, KEY, SEAT, IS_PRIVATE, SIZE = range(5)


SUITS = 2  # the fields by which pieces are matched


# A piece's topic in each suit, or 0; and then:
@offsets
class Relation:
    RANK = SUITS
    SIZE = SUITS + 1


# A zone or track, under one of its keys
@offsets
class Keyed:
    TOPIC = 0
    ADDRESS = 1
    KEY = 2  # the same for every topic
    SEAT = 3  # its other key, if that is a player
    IS_ZONE = 4
    IS_PLAYERS = 5  # whether the topic is a seat
    PRIVATE_TO = 6
    CODING = 7
    SIZE = 8


@offsets
class Formula:
    ENTRY_POINT, KEY, KIND, IS_FLAG, SIZE = range(5)


@offsets
class Fitting:
    ENTRY_POINT = 0
    KEY = 1
    KIND = 2  # of its piece, or -1
    SEAT = 3  # 0 for any
    CODING = 4  # of its value, or IGNORED
    VALUE = 5
    SIZE = 6


# What all copies of a piece share
@offsets
class RowPlan:
    KEY = 0
    COARSE = 1  # where the traits that are added up in any zone end
    END = 2
    TRAITS = 3  # pairs: its index among the traits, and how much of it the piece has


@offsets
class TrackInput:
    ADDRESS = 0  # or its offset in a piece
    KEY = 1
    SEAT = 2  # whose it is, or 0; for a piece's track, its trait
    PRIVATE = 3
    CODING = 4
    SIZE = 5


# How a value becomes inputs. A positive one is the address of a group of keys, one for each value.
@offsets
class Coding:
    IGNORED = 0
    NUMBER = -1
    PLAYER = -2
    PIECE = -3
    ZONE = -4


# Something that a seat saw chosen or said
@offsets
class Note:
    SEAT = 0  # who chose; -1 if it was said
    KEY = 1  # 0 if it was chosen in secret
    CODING = 2
    VALUE = 3  # for a piece, its row or minus its place
    WHERE = 4  # for a piece, the key of its zone
    IS_OPEN = 5  # whether all saw as much
    SIZE = 6


RECENT, SECRETS, SUBJECTS = 12, 8, 2  # how many notes of each sort are kept


# One seat's memory. Before the first is how much of the log has been read, and the size of each.
@offsets
class Memory:
    READ = 0
    EACH = 1
    FIRST = 2
    QUESTION = 0  # its key
    SUBJECTS = 1  # a ring is a count and then its notes; this one has what the question names
    RECENT = SUBJECTS + 1 + Note.SIZE * 2
    SECRETS = RECENT + 1 + Note.SIZE * 12
    LOST = SECRETS + 1 + Note.SIZE * 8  # how many; then the records below


# Copies of a piece that the seat has seen, and has lost sight of
@offsets
class Lost:
    ROW = 0
    HOLDER = 1
    COPIES = 2
    SIZE = 3


@offsets
class Buffer:
    END = 0  # of the inputs
    COPIES = 2  # the address of a count for each row
    ROWS = 3  # the address of a group of the rows that have one
    SUMS = 4  # the same two for traits
    TRAITS = 5
    ODDS = 6  # the address of a cell for each offer
    SCORES = 7  # the address of the search's notes on the offers
    IS_MASKED = 8  # whether the masked state has been made for this choice
    SUBJECT = 9  # the row of the piece that the question names, or -1
    LATEST = 10  # the same for the piece that was chosen last
    STEPS = 11  # the work done for this choice's inputs, in the machine's steps
    FIRST_LAYER = 16
    SECOND_LAYER = FIRST_LAYER + WIDTH
    OFFER = SECOND_LAYER + WIDTH
    INPUTS = OFFER + WIDTH
    INPUTS_END = INPUTS + 2 * MOST_INPUTS
    HEADER_SIZE = INPUTS_END


@offsets
class Samples:
    END = 0
    COUNT = 1
    STEPS = 2  # that the machine has taken
    SIZE = 3  # 0 when none are wanted
    GAME = 4  # its number in the batch
    SETTLED = 5  # END, COUNT and STEPS as of the last game that ended, since one that needs room is played again
    NUDGE = 8  # how far, in logits, a seat's liking for some offers may be shifted for a game
    STANDING = 9  # where that formula is entered, or 0
    NUDGED_SEATS = 10  # one in so many
    NUDGED_OFFERS = 11
    HEADER_SIZE = 12


# One choice. Then come the state's inputs, and for each offer its nudge and its inputs. Inputs are a count and then
# pairs: a row, or minus a key that has none yet, and an amount.
@offsets
class Sample:
    LENGTH = 0
    GAME = 1
    SEAT = 2
    OFFERS = 3
    PICK = 4
    ODDS = 5  # of that pick
    VALUE = 6
    STANDING = 7  # the chooser's; NOTHING if it could not be worked out
    MEAN_STANDING = 8
    CHANGES = 9  # see learning/runs.py
    INPUTS = 10
