"""Makes new deck lists from old ones, a few cards at a time, through legal lists only."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

import attrs

Copies = Counter[str]

_TRIES = 60  # for one legal step
_PROBED_CARDS, _PROBED_COPIES = 4, 4


class Synergy(NamedTuple):
    """Two cards that seem to do more together than apart."""

    cards: tuple[str, str]
    example: Copies  # a legal list with both


@attrs.frozen
class Breeder:
    pool: Sequence[str]
    is_legal: Callable[[Copies], bool]
    random: Random
    resizes: bool  # only `legal:` lines can say how large a deck may be

    def stranger(self, start: Copies, synergies: Sequence[Synergy] = ()) -> Copies:
        """With several copies each of cards taken at random, so that any two get to meet in some list."""
        some = self._some(synergies, 2)
        # Some cards can come in only by several changes at once, which the example has had.
        start = some[0].example if some else self.mutant(start, start.total() // 2)
        return self._with_sets(start, some, start.total())

    def mutant(self, copies: Copies, steps: int) -> Copies:
        for _ in range(steps):
            copies = self._first_legal(copies, self._swapped)
        return copies

    def probe(self, copies: Copies, synergies: Sequence[Synergy] = ()) -> Copies:
        """With several copies each of some cards, since the halves of a combination are no good one at a time."""
        return self._with_sets(copies, self._some(synergies, 1), _PROBED_CARDS)

    def _some(self, synergies: Sequence[Synergy], count: int) -> list[Synergy]:
        """Most often the first ones; and one time in four none, since they may all be false leads."""
        if not (synergies and self.random.randrange(4)):
            return []
        return self.random.choices(synergies, [1 / rank for rank in range(1, len(synergies) + 1)], k=count)

    def _with_sets(self, copies: Copies, synergies: Sequence[Synergy], cards: int) -> Copies:
        names: list[str] = []

        def with_one_more(copies: Copies) -> Copies:
            others = [each for each in copies.elements() if each not in names]
            return copies - Counter([self.random.choice(others)]) + Counter(names[-1:]) if others else copies

        paired = [name for each in synergies for name in each.cards]
        # A small deck gets smaller sets, or it would have no room for two cards to meet.
        most = min(_PROBED_COPIES, max(1, copies.total() // _PROBED_CARDS))
        for name in paired + self.random.sample(self.pool, max(0, min(len(self.pool), cards - len(paired)))):
            names.append(name)
            while copies[name] < most:
                if (more := self._first_legal(copies, with_one_more, _TRIES // 6)) == copies:
                    break
                copies = more
        return copies

    def child(self, mother: Copies, father: Copies) -> Copies:
        """About half way from one to the other."""

        def nearer(copies: Copies) -> Copies:
            spare, wanted = list((copies - father).elements()), father - copies
            if not (spare and wanted):
                return copies
            into = self.random.choice(list(wanted))
            moved = min(len(spare), self.random.choice([1, wanted[into]]))
            return copies - Counter(self.random.sample(spare, moved)) + Counter({into: moved})

        copies, half = mother, (mother - father).total() // 2
        for _ in range(half):
            copies = self._first_legal(copies, nearer) if (copies - father).total() > half else copies
        return copies

    def without(self, copies: Copies, name: str) -> Copies | None:
        """With other cards in that one's place, and as few further changes as will make it legal."""
        rest, others = copies - Counter({name: copies[name]}), [each for each in self.pool if each != name]
        for attempt in range(20 * _TRIES if others else 0):
            found = rest + Counter(self.random.choices(others, k=copies[name]))
            found = found if attempt < 4 * _TRIES else self._swapped(found)
            if found and not found[name] and self.is_legal(found):
                return found
        return None

    def _first_legal(self, copies: Copies, step: Callable[[Copies], Copies], most: int = _TRIES) -> Copies:
        tries = (step(copies) for _ in range(most))
        return next((each for each in tries if each == copies or (each and self.is_legal(each))), copies)

    def _swapped(self, copies: Copies) -> Copies:
        """Some rules can be kept only by two changes at once."""
        random = self.random
        for _ in range(random.choice([1, 1, 2])):
            cards = list(copies.elements()) or list(self.pool)
            one, moved = random.choice(cards), min(len(cards), random.choice([1, 1, 2, 3, 4]))
            taken = random.choice([Counter(random.sample(cards, moved)), Counter({one: max(1, copies[one])})])
            given = Counter({random.choice(random.choice([cards, self.pool, self.pool])): taken.total()})
            taken, given = random.choice([(taken, given)] * 8 + [(taken, Counter()), (Counter(), given)] * self.resizes)
            copies = copies - taken + given
        return copies
