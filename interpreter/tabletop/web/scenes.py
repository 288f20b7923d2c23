"""All that a page is sent about the game. A seat's scene is made from that seat's view and log, and the rule files."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from interpreter.bots.names import BUILT_IN
from interpreter.diagnostics import RulesError, Span
from interpreter.display.colours import COLOURS, colour_of
from interpreter.display.faces import face_of, names_in
from interpreter.display.story import heading, result_lines
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.state import position_of
from interpreter.language.model.declarations import Declared, Kind, Model, Routine, Row, Strategy, Track, Variant, Zone
from interpreter.language.project.paths import RULES_SUFFIX, resolved
from interpreter.support.text_encodings import decode
from interpreter.tabletop.session import HUMAN, OPPONENT, shortfall, training_note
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
        "player": session.state.player,
        "step": min(request.step, request.steps),
        "steps": request.steps,
        "can_undo": session.last_answer(guest) is not None,
        "proposal": proposal and {"seat": proposal.seat, "waiting": sorted(proposal.waiting)},
        "notice": " ".join(filter(None, [*[shared.not_kept, shared.notice] * (guest is None), *notices])),
        "errors": [],
        "warnings": [],
        "broken": broken,
    }
    if guest is not None:
        return shown
    return shown | {
        "setup": _setup(model_of(game)),
        "errors": shared.errors[:_MOST_PROBLEMS],
        "warnings": [str(each) for each in game.warnings[:_MOST_PROBLEMS]],
        "broken": "The edited rules break at the start. This is the last good game." if shared.failed_start else broken,
    }


def scene(shared: SharedSession, request: Request) -> Data:
    """With no seat, the designer's: only that has the seed, and a failure's message, which may name any card."""
    session, model, seat = shared.session, model_of(shared.session.game), request.seat
    state, detail = session.state_at(request.step), bool(request.optional("detail", bool)) and request.guest is None
    view = position_of(state).view(seat, pointing=True, tidy=True)
    lines = list(position_of(state).story(seat, detail))
    skipped = max(0, len(lines) // _PAGE_LINES - 1) * _PAGE_LINES  # in jumps, so that the page seldom redraws them all
    is_now, is_asked = state is session.state, seat in (None, state.player)
    shown = lobby(shared, request) | {
        "view": view,
        "faces": [_face(model, model.rows[name]) for name in names_in(view)],
        "colours": COLOURS,
        "layout": _layout(model),
        "log": [{"kind": line.kind, "text": line.text} for line in lines[skipped:]],
        "skipped": skipped,
        "choosing": is_now and is_asked and session.needs_answer,
        "automatic": is_now and (session.is_bots_turn or (is_asked and session.must_pass)),
        "ending": "\n".join(result_lines(state, seat)),
    }
    if seat is None:
        shown["settings"] = heading(session.game, session.seed)
        shown["failure"] = str(shared.failed_start or session.failure or "")
    return shown


def rules(model: Model) -> Data:
    """The designer's own comments: on the game, on how it goes, and on each phase and each variant that is on."""
    parts: list[Declared] = [each for each in model.every(Routine) if each.form == "phase"]
    parts += [each for each in model.every(Variant) if each.on]
    goal = [each.description for each in (model, model.play) if each and each.description]
    return {"goal": goal, "parts": [[each.name, each.description] for each in parts if each.description]}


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


def _face(model: Model, row: Row) -> Data:
    return attrs.asdict(face_of(model, row)) | {"colour": colour_of(model, row)}


def _layout(model: Model) -> Data:
    parts: list[Zone | Track] = [*model.every(Zone), *model.every(Track)]
    tokens = {kind.name for kind in model.every(Kind) if _is_token(model, kind)}
    return {part.name: {"description": part.description, "token": part.type.name in tokens} for part in parts}


def _is_token(model: Model, kind: Kind) -> bool:
    """Drawn as a counter: pieces that are all alike, or ones beside the cards that are never hidden and say little."""
    if not kind.fields and sum(row.kind is kind for row in model.rows.values()) == 1:
        return True
    is_plain = all(field.form == "value" and field.type.form != "text" for field in kind.fields.values())
    is_open = all(zone.visibility == "public" for zone in model.every(Zone) if zone.type.name == kind.name)
    return len(model.every(Kind)) > 1 and len(kind.fields) <= 2 and is_plain and is_open
