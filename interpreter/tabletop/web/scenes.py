"""All that a page is sent about the game. A seat's scene is made from that seat's view and log, and the rule files."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from interpreter.bots.names import BUILT_IN
from interpreter.diagnostics import RulesError, Span
from interpreter.display.colours import COLOURS
from interpreter.display.faces import names_in
from interpreter.display.story import heading, result_lines
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.state import position_of
from interpreter.game.story.tricks import tricks
from interpreter.language.model.declarations import Model, Strategy, Variant
from interpreter.language.project.paths import RULES_SUFFIX, resolved
from interpreter.support.text_encodings import decode
from interpreter.tabletop.session import HUMAN, OPPONENT, must_pass, shortfall, training_note
from interpreter.tabletop.web import faces
from interpreter.tabletop.web.faces import layout
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.shared_session import SharedSession

Data = dict[str, Any]

_PAGE_LINES = 150
_MOST_PROBLEMS = 30
_LINES_AROUND = 8


def lobby(shared: SharedSession, request: Request) -> Data:
    """What anyone may know: it is all that is on the screen between two people who share it.

    A guest is sent nothing that quotes the rule files or names a path.
    """
    session, game, guest, proposal = shared.session, shared.session.game, request.guest, shared.proposal
    broken = "The rules broke during this game." if session.failure else ""
    notices = shortfall(session, request.seat if request.is_seated else 0), training_note(session)
    shown: Data = {
        "revision": request.revision,
        "guest": guest,
        "title": game.title,
        "settings": heading(game),
        "seats": session.seats,
        "names": shared.record.names,
        "away": sorted(session.away),
        "thinking": [] if shared.is_past else shared.thinking,
        "at_once": position_of(session.state).own_pass is not None,
        "moment": request.moment,
        "game": shared.record.name,
        "line": shared.record.line,
        "shared": shared.links is not None,
        "past": shared.is_past,
        "step": min(request.step, request.steps),
        "steps": request.steps,
        "can_undo": session.last_answer(guest) is not None,
        "proposal": proposal and {"id": proposal.id, "seat": proposal.seat, "waiting": shared.waiting_to_agree},
        "news": shared.news,
        "notice": " ".join(filter(None, [*[shared.not_kept, shared.notice] * (guest is None), *notices])),
        "errors": [],
        "warnings": [],
        "broken": broken,
    }
    if guest is not None:
        return shown
    return shown | {
        "setup": _setup(model_of(game)),
        "links": shared.links and shared.links(),
        "errors": shared.errors[:_MOST_PROBLEMS],
        "warnings": [str(each) for each in game.warnings[:_MOST_PROBLEMS]],
        "broken": "The edited rules break at the start. This is the last good game." if shared.failed_start else broken,
    }


def scene(shared: SharedSession, request: Request) -> Data:
    """With no seat, the designer's: only that has the seed, and a failure's message, which may name any card."""
    session, model, seat = shared.session, model_of(shared.session.game), request.seat
    state, detail = session.state_at(request.step), bool(request.optional("detail", bool)) and request.guest is None
    is_now, asked = state is session.state and not shared.is_past, request.asked
    own = shared.drafts.pass_of(session, request.chooser) if is_now else None
    position = position_of(own.state if own else state)
    view, lines = position.view(seat, pointing=True, tidy=True), list(position.story(seat, detail))
    skipped = max(0, len(lines) // _PAGE_LINES - 1) * _PAGE_LINES  # in jumps, so that the page seldom redraws them all
    laid_by, trick = tricks(position.ruleset.program, position.log, seat)
    named = dict.fromkeys([*names_in(view), *(each.name for each in (trick.cards if trick else ()) if each.name)])
    shown = lobby(shared, request) | {
        "view": view,
        "faces": faces.faces(session.game, shared.allow, list(named)),
        "colours": COLOURS,
        "layout": layout(model),
        "laid_by": laid_by,
        "trick": trick
        and {"zone": trick.zone, "cards": [each._asdict() for each in trick.cards], "taker": trick.taker},
        "log": [{"kind": line.kind, "text": line.text} for line in lines[skipped:]],
        "skipped": skipped,
        "choosing": is_now and asked is not None and not must_pass(asked),
        "automatic": is_now and (session.is_bots_turn or only_passes(shared, request)),
        "picked": own and {"labels": own.labels, "cards": own.cards, "is_done": own.is_done},
        "ending": "\n".join(result_lines(state, seat)),
    }
    shown["can_undo"] = not shared.is_past and (shown["can_undo"] or bool(own and own.labels))
    if seat is None:
        shown["settings"] = heading(session.game, session.seed)
        shown["failure"] = str(shared.failed_start or session.failure or "")
    return shown


def only_passes(shared: SharedSession, request: Request) -> bool:
    """Whether its seat has yet to make a choice at which it can do nothing else."""
    return (
        request.is_seated and request.chooser in shared.thinking and (at := request.asked) is not None and must_pass(at)
    )


def source(game: Game, span: Span) -> Data:
    """A rule line among its neighbours; alone if it is in a sheet, or if the file has changed since it was loaded."""
    path, lines = resolved(Path(span.file)), []
    if path.suffix == RULES_SUFFIX and path in ruleset_of(game).source.paths:
        with suppress(OSError, RulesError):
            lines = list(enumerate(decode(path.read_bytes(), span.file).split("\n"), 1))
    around = lines[max(0, span.line - 1 - _LINES_AROUND) : span.line + _LINES_AROUND]
    is_current = any(number == span.line and text.strip() == span.quote.strip() for number, text in around)
    place = f"{path.name}, {span.cell or f'line {span.line}'}"
    return {"place": place, "line": span.line, "lines": around if is_current else [(span.line, span.quote)]}


def _setup(model: Model) -> Data:
    bots = list(dict.fromkeys([HUMAN, OPPONENT, *BUILT_IN, *(each.name for each in model.every(Strategy))]))
    variants = [{"name": each.name, "on": each.on, "description": each.description} for each in model.every(Variant)]
    return {"players": list(model.seat_range), "bots": bots, "variants": variants}
