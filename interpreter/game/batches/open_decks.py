"""A game in which one deck can be given any list at once, with no loading, for a search that tries thousands."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence

from interpreter import limits
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import WAITING, Cell, Listing
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game.batches.seater import Seater
from interpreter.game.game import ruleset_of
from interpreter.language.model.declarations import DeckList

Copies = Mapping[str, int]


def most_copies(pool: Sequence[str], wanted: int) -> int:
    return max(1, min(wanted, limits.PIECES // 2 // len(pool)))


class OpenDeck:
    """The deck is compiled with every copy that it could hold, so that a list has only to pick among them."""

    def __init__(self, seater: Seater, option: str, seats: Sequence[str | DeckList], whole: DeckList) -> None:
        """`whole` is among the seats' decks."""
        self.game = seater.game_with(option, seats, needs_to_be_legal=False)
        self._ruleset = ruleset = ruleset_of(self.game)
        deck = next(deck for deck in ruleset.model.deck_lists() if deck.name == whole.name)
        self._address = ruleset.program.deck(deck)
        ruleset.compile_play()
        for routine in ruleset.model.legal:
            ruleset.entry_point(routine)
        self._listings, self._code = defaultdict[str, list[int]](list), ruleset.program.code[:]
        for listing in self._code[self._address + 1 :][: self._code[self._address]]:
            self._listings[ruleset.program.rows[self._code[-listing + Listing.ROW]].name].append(listing)

    def code_with(self, copies: Copies, code: "array[int]") -> "array[int]":
        return self._list(copies, code[:])

    def _list(self, copies: Copies, code: "array[int]") -> "array[int]":
        listed = [each for name, listings in self._listings.items() for each in listings[: copies.get(name, 0)]]
        code[self._address : self._address + 1 + len(listed)] = array("i", [len(listed), *listed])
        return code

    def allows(self, copies: Copies) -> bool:
        """Whether the `legal:` blocks do. It is for one thread at a time."""
        ruleset, code = self._ruleset, self._list(copies, self._code)
        for routine in ruleset.model.legal:
            cells, log = ruleset.empty_table(0, routine), ruleset.empty_log[:]
            while RUNTIME.run(code, cells, log, WAITING) >= Status.NEEDS_STACK:
                if not ruleset.make_room(cells, log):
                    return False
            if cells[Cell.STATUS] == Status.FAILED:
                return False
        return True
