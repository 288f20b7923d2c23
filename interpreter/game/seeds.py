"""Seeds as users give them, and as the machine takes them."""

import os

from interpreter.diagnostics import UsageError
from interpreter.engine.bots.picks import bot_stream
from interpreter.engine.machine.state.chance import below, bits, mix, signed


def fresh_seed() -> int:
    """Short enough to type."""
    return int.from_bytes(os.urandom(4)) % 1_000_000_000


def seed_halves(seed: int) -> tuple[int, int]:
    """Any whole number, as the two cells of a seed."""
    if type(seed) is not int:
        if isinstance(seed, bool) or not hasattr(seed, "__index__"):
            raise UsageError(f"a seed is a whole number, not {seed!r}")
        seed = int(seed)
    if not 0 <= seed < 1 << 64:
        import hashlib

        seed = int.from_bytes(hashlib.sha256(hex(seed).encode()).digest()[:8])
    return signed(seed), signed(seed >> 32)


def scrambled(seed: int) -> int:
    """32 bits that depend on all of a seed."""
    return mix(sum(seed_halves(seed)))


def first_seed(seed: int) -> int:
    """The seed of a run's first game; the others count up from it. It is small enough for JSON to keep exactly."""
    low, high = seed_halves(seed)
    return (low if high == 0 and 0 <= low < 1 << 20 else mix(mix(low) ^ high) >> 12) << 32


class BotStream:
    """The random numbers that bots get in the game with this seed."""

    def __init__(self, seed: int) -> None:
        self.rng = bot_stream(*seed_halves(seed))

    def below(self, index: int, bound: int) -> int:
        return below(self.rng, index, bound)

    def fraction(self, index: int) -> float:
        return bits(self.rng, index) / 2**32
