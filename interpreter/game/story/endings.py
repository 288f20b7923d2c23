"""The ways in which a game can end, in the designer's words."""

from collections import defaultdict
from pathlib import Path

from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state.event_layout import Event, EventAt, Told
from interpreter.engine.machine.subset import Cells
from interpreter.game.ruleset import Ruleset
from interpreter.game.story.log_events import addresses, told
from interpreter.game.story.log_reader import Namer


def reason(program: Program, log: Cells, ended_at: int, seat: int | None) -> str:
    """More may have been told since the `because`, in a loop where players lose together."""
    ending, note = program.image.endings[ended_at], program.code[ended_at + 3]
    if ending.reason is None:
        return ending.span.text
    words = [part for part in ending.reason.parts if isinstance(part, str)]
    has_values = len(words) < len(ending.reason.parts)
    for event in reversed(list(addresses(log)) if has_values else []):
        if log[event + EventAt.KIND] == Event.TOLD and log[event + Told.NOTE] == note:
            return Namer(program, seat).text(*told(program, log, event))
    return "".join(part if isinstance(part, str) else "…" for part in ending.reason.parts)


def endings(ruleset: Ruleset) -> dict[str, list[int]]:
    """Where a record says that such a game stopped, by the ending's `because`, or else its line."""
    ruleset.compile_play()
    written = ruleset.program.image.endings
    found, unexplained = defaultdict(list), defaultdict[str, list[int]](list)
    for at, ending in sorted(written.items(), key=lambda each: each[1].span[:2]):
        if ending.reason:
            found["".join(part if isinstance(part, str) else "…" for part in ending.reason.parts)].append(at)
        else:
            unexplained[ending.span.text].append(at)
    # A line's number is given only where it is needed, since it differs between two versions of a file.
    for text, places in unexplained.items():
        is_repeated = len({written[at].span[:2] for at in places}) > 1
        for at in places:
            span = written[at].span
            file = f" of {Path(span.file).name}" * (span.file != ruleset.model.span.file)
            found[f"{text} (line {span.line}{file})" if is_repeated else text].append(at)
    return dict(found)
