"""Random numbers, the same on every machine and in both modes: every product here fits in 63 bits.

There is no single stream. Each zone and each `chance` name has its own, counted apart, so that an edit which adds a
shuffle or a roll leaves the others as they were, and two versions of a game can be compared on the same deals.
"""

from interpreter.engine.machine.state.layout import Cell, Code, Piece, Zone, ZonePlan
from interpreter.engine.machine.subset import Cells, helper

WORD = 0xFFFFFFFF
_ODD = 0x3779B9B1


@helper
def mix(x: int) -> int:
    """Scrambles 32 bits, one to one."""
    x &= WORD
    x = ((x ^ (x >> 16)) * 0x21F0AAAD) & WORD
    x = ((x ^ (x >> 15)) * 0x735A2D97) & WORD
    return x ^ (x >> 15)


@helper
def signed(word: int) -> int:
    """32 bits as a cell holds them."""
    return ((word & WORD) ^ 0x80000000) - 0x80000000


@helper
def stream(low: int, high: int, key: int) -> int:
    """62 bits from a seed's two halves and a key."""
    a = mix(mix(low + _ODD) ^ key)
    return (a >> 1) << 31 | mix(mix(high ^ a) + key) >> 1


@helper
def bits(rng: int, index: int) -> int:
    """The 32 random bits at one index of a stream."""
    return mix(mix((rng >> 31) + (index & WORD) * _ODD) ^ rng)


@helper
def below(rng: int, index: int, bound: int) -> int:
    return (bits(rng, index) * bound) >> 32


@helper
def game_stream(cells: Cells, key: int) -> int:
    return stream(cells[Cell.SEED_LOW], cells[Cell.SEED_HIGH], key)


@helper
def zone_stream(code: Cells, cells: Cells, zone: int) -> int:
    """A key that is new each time that this zone asks."""
    key = cells[zone + Zone.KEY]
    if zone >= code[Code.PIECES]:
        key = cells[key + Piece.SERIAL] + code[cells[zone + Zone.PLAN] + ZonePlan.HOLDER]
    cells[zone + Zone.DRAWS] = signed(cells[zone + Zone.DRAWS] + 1)
    return mix(mix(code[cells[zone + Zone.PLAN] + ZonePlan.STREAM] + key) + cells[zone + Zone.DRAWS])
