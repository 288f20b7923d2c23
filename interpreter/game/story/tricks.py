"""Who played each card that lies in the middle, and the last trick that was taken. It reads only what a seat saw."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state.layout import Log
from interpreter.game.story.log_events import Moved, Shuffled
from interpreter.game.story.narration import runs
from interpreter.game.story.story_words import Words, holder_of
from interpreter.language.model.declarations import Zone

_MOST_EACH = 4  # cards from one player; with more, it is a pile


class Laid(NamedTuple):
    name: str  # "" if the seat does not know it
    seat: int  # 0 if it came from no player


class Trick(NamedTuple):
    zone: str
    cards: list[Laid]
    taker: int  # 0 if it went to no player


def tricks(program: Program, log: Sequence[int], seat: int | None) -> tuple[dict[str, list[int]], Trick | None]:
    """A trick is a shared zone that several players have laid cards in, and that is then cleared at one go."""
    words, lying, last = Words(program, seat), dict[Zone, list[Laid]](), None
    for _, run in runs(program, log, seat, Log.HEADER_SIZE):
        if isinstance(run[0], Shuffled):
            lying |= {x.zone.zone: [Laid("", 0)] * len(lying[x.zone.zone]) for x in run if x.zone.zone in lying}
        for (origin, target), some in groupby(run if isinstance(run[0], Moved) else (), lambda move: move[1:3]):
            names = [words.name(move.piece) for move in some]
            if origin and (there := lying.get(origin.zone)):
                is_whole = len(names) == len(there) and all(
                    x.name in ("", name) for x, name in zip(there, names, strict=True)
                )
                left = [Laid(name, there.pop(0).seat) if is_whole else _take(there, name) for name in names if there]
                is_trick = len({each.seat for each in left} - {0}) > 1 and _is_few(left, program)
                last = Trick(origin.zone.name, left, holder_of(target)) if is_trick and not there else last
            if target.zone.per is None and target.zone.visibility == "public":
                lying.setdefault(target.zone, []).extend(Laid(name, holder_of(origin)) for name in names)
    return {zone.name: [each.seat for each in cards] for zone, cards in lying.items() if _is_few(cards, program)}, last


def _take(there: list[Laid], name: str) -> Laid:
    """One that was laid face down could be any of those that were, so who laid it is then left open."""
    at = next((at for wanted in (name, "") for at, each in enumerate(there) if each.name == wanted), 0)
    is_sure = bool(there[at].name) or len({each.seat for each in there if not each.name}) == 1
    taken = there.pop(at)
    if not is_sure:
        there[:] = [each if each.name else Laid("", 0) for each in there]
    return Laid(name, taken.seat * is_sure)


def _is_few(cards: Sequence[Laid], program: Program) -> bool:
    return len(cards) <= _MOST_EACH * program.model.seats
