"""What a page may ask for. Each action runs on a worker thread, with the session's lock, and gives JSON-ready data."""

import re
import threading
from collections.abc import Callable
from itertools import islice

import attrs

from interpreter.diagnostics import RulesError, UsageError, printable
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.fitting import fit
from interpreter.game.replays.replays import Replay
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import position_of
from interpreter.language.model.declarations import EDITION
from interpreter.limits import SEATS, STORY_LINES
from interpreter.support.english import counted, listed
from interpreter.tabletop import session as sessions
from interpreter.tabletop.session import Session
from interpreter.tabletop.web import evening, faces, scenes
from interpreter.tabletop.web.records import Note, Record
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.rulebook import rulebook
from interpreter.tabletop.web.scenes import Data
from interpreter.tabletop.web.shared_session import Proposal, SharedSession

_MOST_AT_ONCE = 50  # so that a game between bots still shows its progress
_MOST_NOTES, _LONGEST_NOTE = 100, 1_000  # for each seat in a game
_LONGEST_NAME = 20
_HINTING = threading.Lock()  # one at a time, so that hints cannot take every core


def scene(shared: SharedSession, request: Request) -> Data:
    return scenes.scene(shared, request) if request.is_seated else scenes.lobby(shared, request)


def rules(shared: SharedSession, _: Request) -> Data:
    return rulebook(model_of(shared.session.game))


def picture(shared: SharedSession, request: Request) -> Data:
    return {"url": faces.picture_url(shared.session.game, shared.allow, request.needed("name", str))}


def choose(shared: SharedSession, request: Request) -> None:
    request.insist_on_chooser()
    shared.pick(request.chooser, request.needed("choice", int))


def advance(shared: SharedSession, request: Request) -> None:
    """Makes a bot's choice, or the asking seat's lone "Pass"; with `all`, a run of them. Pages set the pace."""
    with shared.lock:
        if request.needed("revision", int) != request.revision:
            return
        revision, left = shared.revision, _MOST_AT_ONCE if request.optional("all", bool) else 1
    while left:
        with shared.lock:
            session, state = shared.session, shared.session.state.copy()
            if shared.revision != revision:
                return
            if scenes.only_passes(shared, request):
                shared.pick(request.chooser, 0)
                left, revision = left - 1, shared.revision
                continue
            if shared.bot_at == (at := (shared.moment_for(0), len(session.labels))) or not session.is_bots_turn:
                return
            if (made := shared.left_behind()) is not None:
                left, revision = left - shared.choose(made), shared.revision
                continue
            shared.bot_at = at
        try:
            choice = session.bots_choice(state)
        finally:
            shared.bot_at = None
        with shared.lock:
            # People's picks may have come in meanwhile, which change nothing for the bot.
            if (shared.moment_for(0), len(shared.session.labels)) != at or not shared.session.is_bots_turn:
                return
            left -= shared.choose(choice)  # no guest would ask again after a pick that none of them hears of
            revision = shared.revision


def hint(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        state = request.insist_on_chooser().copy()
    with _HINTING:
        return {"choice": sessions.hint(state)}


def undo(shared: SharedSession, request: Request) -> Data | None:
    """A pick that is still waiting just goes. A guest takes back any other choice once the other people agree."""
    if request.is_seated and shared.unpick(request.chooser):
        return None
    guest, step = request.guest, shared.session.last_answer(request.guest)
    if step is None:
        raise UsageError("There is nothing to undo.")
    if guest is None:
        return _take_back(shared, request, step)
    if shared.proposal:
        raise UsageError(f"Player {shared.proposal.seat} has already asked to undo, and is waiting for an answer.")
    _settle(shared, Proposal(fresh_seed(), step, guest, frozenset({guest})))
    return None


def consent(shared: SharedSession, request: Request) -> None:
    """Whoever asked may withdraw, by not agreeing."""
    proposal, seat, agrees = shared.proposal, request.seat, request.needed("agrees", bool)
    if proposal is None or proposal.id != request.needed("proposal", int) or seat not in shared.session.humans:
        raise UsageError("Nobody is waiting for you to agree.")
    if agrees:
        _settle(shared, proposal._replace(agreed=proposal.agreed | {seat}))
    else:
        shared.proposal = None
        answer = "no longer asks to undo" if seat == proposal.seat else f"refused to let Player {proposal.seat} undo"
        shared.announce(f"Player {seat} {answer}.")


def _settle(shared: SharedSession, proposal: Proposal) -> None:
    shared.proposal = proposal
    if shared.waiting_to_agree:
        shared.changed()
    else:
        shared.rewind(proposal.step)
        shared.announce(f"The game has gone back to Player {proposal.seat}'s choice.")


def name(shared: SharedSession, request: Request) -> None:
    """A guest names only themselves."""
    seat, text = _person(shared, request), " ".join(printable(request.needed("text", str)).split())
    taken = {shared.record.called(each).casefold() for each in range(1, SEATS + 1) if each != seat}
    if len(text) > _LONGEST_NAME or text.casefold() in taken or re.search(r"(?i)player\s*\d", text):
        raise UsageError(f"A name has at most {_LONGEST_NAME} letters, and must not be that of another player.")
    shared.record.names = {each: x for each, x in (shared.record.names | {seat: text}).items() if x}
    shared.changed()


def away(shared: SharedSession, request: Request) -> None:
    """Hands a person's seat to a bot, or back."""
    seat, is_away = _person(shared, request), request.needed("away", bool)
    shared.session.away = shared.session.away - {seat} | ({seat} if is_away else set())
    shared.drafts.changes[seat] += 1
    shared.settle()
    shared.announce(f"A bot plays for Player {seat} for now." if is_away else f"Player {seat} is back.")
    if shared.proposal:
        _settle(shared, shared.proposal)


def _person(shared: SharedSession, request: Request) -> int:
    seat = request.needed("seat", int)
    if seat not in shared.session.people or request.guest not in (None, seat):
        raise UsageError("That is not your seat.")
    return seat


def rewind(shared: SharedSession, request: Request) -> Data | None:
    request.insist_on_current()
    return _take_back(shared, request, request.step)


def _take_back(shared: SharedSession, request: Request, step: int) -> Data | None:
    """If other people would lose choices, it gives a question, to be answered with `sure`."""
    own = request.seat if request.is_seated else None
    lost = {seat: count for seat, count in sorted(shared.session.answers_from(step).items()) if seat != own}
    if lost and shared.session.humans[1:]:
        if not request.optional("sure", bool):
            theirs = listed([f"{counted(count, 'choice')} by Player {seat}" for seat, count in lost.items()])
            return {"question": f"This takes back {theirs}."}
        request.insist_on_current()
    shared.rewind(step)
    if shared.links:
        shared.announce("The designer has taken the game back.")
    return None


def note(shared: SharedSession, request: Request) -> None:
    """For the designer to read afterwards. It names its own game and moment, which may be long past."""
    text, seat = " ".join(request.needed("text", str).split()), request.seat or 0
    record, line, id = (
        shared.records.get(request.needed("game", str)),
        request.needed("line", int),
        request.needed("id", str),
    )
    if record is None or not 0 <= line <= record.line:
        raise UsageError("The game that this note is about is no longer at this table.")
    if not 0 < len(text) <= _LONGEST_NOTE or sum(each.seat == seat for each in record.notes) >= _MOST_NOTES:
        raise UsageError(f"A note has from 1 to {_LONGEST_NOTE:,} letters, and a seat may leave {_MOST_NOTES}.")
    if not any((each.id, each.seat) == (id[:_LONGEST_NAME], seat) for each in record.notes):
        step = min(max(0, request.needed("step", int)), len(record.replay_of(line).labels))
        record.notes.append(Note(step, seat, text, line, id[:_LONGEST_NAME]))
        shared.touched.append(record)


def games(shared: SharedSession, _: Request) -> Data:
    return {"games": evening.listed(list(shared.records.values()), shared.record)}


def bots(shared: SharedSession, _: Request) -> Data:
    with shared.lock:
        game, records = shared.session.game, [attrs.evolve(x, waits=dict(x.waits)) for x in shared.records.values()]
    with _HINTING:
        return evening.beside_bots(game, sorted(records, key=lambda each: each.name))


def past_game(shared: SharedSession, request: Request) -> SharedSession:
    """A table of its own, which is only for looking at."""
    record, line = (shared.records | shared.visits).get(request.needed("game", str)), request.optional("fork", int)
    if record is None:
        raise UsageError("There is no such game at this table.")
    replay = record.replay_of(max(0, record.line if line is None else line))
    if not shared.visited or shared.visited[0] != (record.name, replay.labels):
        game, left_out = evening.game_of(record, shared.session.game)
        session = Session.resumed(game, replay, replay.bots, left_out)
        past = SharedSession(session, shared.allow, record=Record(replay, record.name, record.names))
        shared.visited, past.is_past = ((record.name, replay.labels), past), True
    return shared.visited[1]


def new(shared: SharedSession, request: Request) -> None:
    """With the options that the table was started with, in the present edition: nothing of a saved game lasts."""
    game, seats, seed = shared.session.game, request.texts("seats"), request.optional("seed", int)
    variants, players = request.texts("variants"), len(seats) if seats else game.players
    is_unset = players == model_of(game).seat_range[0] and not shared.usual.players
    settings = attrs.evolve(
        shared.usual,
        players=shared.usual.players if is_unset else players,
        variants=game.variants if variants is None else tuple(variants),
    )
    ruleset, left_out = ruleset_of(game), list[str]()
    try:
        if settings != ruleset.settings:
            Game(ruleset.source, attrs.evolve(settings, options={}), ruleset.limits, needs_to_be_legal=False)
            game, left_out = fit(ruleset.source, settings, ruleset.limits)
        session = Session(game, seats or shared.session.seats, fresh_seed() if seed is None else seed)
    except RulesError as error:
        raise UsageError(_no_new_game(error, ruleset.settings.edition)) from None
    shared.replace(session, " ".join(left_out))


def _no_new_game(error: RulesError, edition: int) -> str:
    first = next(each for each in error.diagnostics if each.severity == "error")
    cause = "these settings break the rules"
    if edition != EDITION:
        cause = "this release refuses the rules, though the saved game can go on under them"
    fault = f"{first.file}:{first.line}: {first.message}" + f"; {first.hint}" * bool(first.hint)
    return f"No new game can start, since {cause}. {fault}"


def open_replay(shared: SharedSession, request: Request) -> Data | None:
    """Under the rules that are being served, unless it is plainly of another game. A shared table plays on."""
    replay = Replay.read("the saved game", request.needed("text", str).encode(errors="replace"))
    ruleset = ruleset_of(shared.session.game)
    game, left_out = fit(ruleset.source, replay.settings, sessions.roomier(replay.limits, ruleset.limits))
    session = Session.resumed(game, replay, replay.bots or sessions.one_human(game), left_out)
    is_renamed = not replay.is_of(game) and replay.rules is not None and replay.rules.name != ruleset.source.path.name
    if replay.rules and is_renamed and (session.script or left_out or not replay.labels):
        raise UsageError(f"That is a game of {replay.rules.name}, and does not fit {game.title}. Nothing has changed.")
    if shared.links:
        visit = Record(attrs.evolve(replay, bots=session.seats))
        shared.visits[visit.name] = visit
        return {"game": visit.name}
    changed = ["It was saved under other rules."] * (not replay.is_of(game))
    shared.replace(session, " ".join(["Opened.", *changed, *session.left_out]))
    return None


def replay(shared: SharedSession, request: Request) -> Data:
    request.insist_on_designer()
    rules = ruleset_of(shared.session.game).source.path
    return {"name": f"{rules.stem}-saved.json", "text": shared.session.replay().as_text(rules.parent)}


def example(shared: SharedSession, request: Request) -> Data:
    request.insist_on_designer()
    session = shared.session
    return {"text": as_example(session.state_at(request.step), f"Seed {session.seed}, choice {request.step}")}


def cause(shared: SharedSession, request: Request) -> Data:
    """The rule behind a line of a seat's log. It may be a hidden card's, or tell which way a secret choice went."""
    request.insist_on_designer()
    state = shared.session.state_at(request.step)
    seat, number = request.optional("seat", int), request.needed("line", int)
    lines = position_of(state).story(seat and position_of(state).seat(seat), bool(request.optional("detail", bool)))
    line = next(islice(lines, number, None), None) if 0 <= number <= STORY_LINES else None
    if line is None:
        raise UsageError("The log has no such line.")
    return scenes.source(state.game, line.span)


Action = Callable[[SharedSession, Request], Data | None]

THINKING = "advance", "hint", "bots"  # these take the lock themselves, and let it go while a bot thinks
LOOKING = "scene", "rules", "picture", "replay", "example", "cause"  # these change nothing, and may be of a past game
FOR_GUESTS: dict[str, Action] = {
    each.__name__: each for each in (scene, rules, picture, choose, advance, hint, undo, consent, note, name, away)
}
ACTIONS: dict[str, Action] = (
    FOR_GUESTS | {"open": open_replay} | {x.__name__: x for x in (rewind, new, replay, example, cause, games, bots)}
)
