"""Says why the machine failed, and through which rules and cards it got there."""

from collections.abc import Iterator
from itertools import groupby

from interpreter.diagnostics import RulesError, Span, where_is
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.accessors import row_of
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import Cell, Frame, Log
from interpreter.engine.machine.subset import Cells
from interpreter.game.results import Failure
from interpreter.game.story.log_events import told
from interpreter.game.story.log_reader import Namer
from interpreter.language.model.declarations import Routine
from interpreter.support.english import a

_LONGEST_CHAIN = 12
_MESSAGES = {
    Fault.NO_RESULT: '"play" came to its end, and nobody has won, lost or tied',
    Fault.NOTHING_HAS_NO_PARTS: (
        "{text} asks about nothing: there is no such piece or player at this point. "
        'An empty zone or choice gives nothing, so first test "… is not nothing"'
    ),
    Fault.NOTHING_IS_NO_NUMBER: "{text} needs a number, and was given nothing",
    Fault.NO_ZONE: "a zone is needed here, and there is nothing",
    Fault.NO_PLAYER: "a player is needed here, and there is nobody",
    Fault.NO_DECK: "a deck is needed here, and there is nothing",
    Fault.NO_SUCH_INDEX: "{text} asks for number {detail}, and there is none with that number",
    Fault.ONLY_LISTED: 'this piece is only listed in a deck; "create" puts pieces on the table',
    Fault.OVERFLOW: "{text} comes to more than {detail:,} either way",
    Fault.DIVISION_BY_ZERO: "{text} divides by zero",
    Fault.NO_MEMBERS: "{text} has no answer, since the group is empty",
    Fault.TOO_FEW: "there are only {detail} to choose from",
    Fault.INSIDE_ITSELF: "a piece cannot go into a zone that it carries",
    Fault.MOVED_TWICE: "two players would move the same piece at once; say who gets it, or let them choose in turn",
    Fault.CARRIED_TOO_DEEP: "pieces may carry each other at most {detail} deep",
    Fault.TOO_MANY_STEPS: "the rules took more than {detail:,} steps with no choice by a player; is a loop endless?",
    Fault.TOO_DEEP: "rules are running inside each other more than {detail:,} deep; does one set itself off?",
    Fault.GROUP_TOO_BIG: "a group may have at most {detail:,} members",
    Fault.TOO_MANY_PIECES: "a game may have at most {detail:,} pieces and lasting effects",
    Fault.OUT_OF_MEMORY: "this game needs more memory than a game may have; is a loop endless?",
}


def last_told(program: Program, log: Cells, seat: int | None) -> str:
    return Namer(program, seat).text(*told(program, log, log[Log.LAST_TOLD]))


def failure_of(program: Program, cells: Cells, log: Cells) -> Failure:
    fault, links = Fault(cells[Cell.FAULT]), _links(program, cells)
    span = program.image.spans[cells[Cell.PC]]
    if fault == Fault.TOO_DEEP:
        # The call that crossed the limit is any one in the circle. A card's text or a hook is the likelier cause.
        circle = links[:_LONGEST_CHAIN]
        span = next((at for routine, _, at in circle if routine.on_piece or routine.hook), span)
    chain = [f"in {name}, at {where_is(at, span)}" for _, name, at in links]
    return Failure(
        span, fault.name.lower().replace("_", "-"), _message(program, cells, log, span, links), _shortened(chain)
    )


def _message(program: Program, cells: Cells, log: Cells, span: Span, links: list[tuple[Routine, str, Span]]) -> str:
    fault, detail = Fault(cells[Cell.FAULT]), cells[Cell.DETAIL]
    if fault == Fault.EXPECTATION:
        return last_told(program, log, None)
    if fault == Fault.OUT_OF_MEMORY and detail:
        return "this game has too many choices or texts to keep a record of"
    if fault == Fault.NOT_RUNNING:
        return f'"{program.image.meanings[detail].name}" cannot be ended, since it is not running'
    if fault == Fault.WRONG_KIND:
        return f'"{program.rows[detail].name}" is {a(program.rows[detail].kind.name)}, which this zone does not hold'
    message = _MESSAGES[fault].format(text=f'"{span.text}"', detail=detail)
    cause = next((name for routine, name, at in links if at == span and routine.on_piece), "")
    return f"{message} It goes through {cause}" if cause and fault == Fault.TOO_DEEP else message


def call_stack(program: Program, cells: Cells) -> Iterator[tuple[int, Routine, Span]]:
    """Each frame from the innermost out, with its routine and the line that it is at."""
    image = program.image
    for depth, (frame, pc) in enumerate(memory.frames(cells)):
        yield frame, image.meanings[cells[frame + Frame.ROUTINE]], (image.callers if depth else image.spans)[pc]


def _links(program: Program, cells: Cells) -> list[tuple[Routine, str, Span]]:
    image, links = program.image, []
    for frame, routine, span in call_stack(program, cells):
        name = f"{routine.form} {routine.name}" if routine.form in ("rule", "phase", "formula") else routine.name
        if routine.on_piece:
            name = f'"{program.rows[row_of(program.code, cells, cells[frame + Frame.LOCALS])].name}" ({routine.name})'
        elif routine.form == "example":
            name = "the example"
        links.append((routine, name, image.spans[cells[Cell.ENDED_AT]] if span is program.model.span else span))
    return links


def _shortened(chain: list[str]) -> tuple[str, ...]:
    runs = [(link, len(list(run))) for link, run in groupby(chain)]
    chain = [link if count == 1 else f"{link} ({count:,} times)" for link, count in runs]
    if len(chain) > _LONGEST_CHAIN:
        half = _LONGEST_CHAIN // 2
        chain[half:-half] = [f"… and {len(chain) - 2 * half:,} more …"]
    return tuple(chain)


def cause_of(error: Exception) -> str:
    """Why some settings do not load, without the place."""
    if isinstance(error, RulesError):
        return next(each.message for each in error.diagnostics if each.severity == "error")
    return str(error)
