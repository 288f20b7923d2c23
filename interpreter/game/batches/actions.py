"""A game's actions, which are the entries of its menus, by label."""

from collections.abc import Iterator

from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.machine.instructions.tuples import named_count, named_piece
from interpreter.engine.machine.state.accessors import offer_at, offer_count, row_of
from interpreter.engine.machine.state.layout import NOTHING, Code, Offer
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset

DECLINING = "Pass", "Done"  # the labels that the language itself offers


def entries_called(ruleset: Ruleset, label: str) -> int:
    """Their group in the program, as a trial takes it."""
    ruleset.compile_play()
    meanings = list(ruleset.program.image.meanings.items())
    return ruleset.program.constants(
        [at for at, each in meanings if isinstance(each, EntryLabel) and each.label == label]
    )


def labels_on_offer(position: Position) -> list[str]:
    """For each offer; "" where it is not from a menu."""
    cells, meanings = position.cells, position.ruleset.program.image.meanings
    return [meanings[cells[offer_at(cells, index) + Offer.ENTRY]].label for index in range(offer_count(cells))]


def cards_named(position: Position, index: int) -> Iterator[str]:
    """By one offer, as far as the chooser knows them."""
    program, cells = position.ruleset.program, position.cells
    offer = offer_at(cells, index)
    for member in range(1, named_count(program.code, cells, offer) + 1):
        piece = named_piece(program.code, cells, offer, member)
        row = NOTHING if piece == NOTHING else row_of(program.code, cells, piece)
        if 0 <= row < program.code[Code.ROWS] and chooser_knows(cells, piece):
            yield program.rows[row].name
