"""What a page may ask for. Each action runs on a worker thread, with the session's lock, and gives JSON-ready data."""

import threading
from collections.abc import Callable
from itertools import islice

import attrs

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.fitting import fit
from interpreter.game.replays.replays import Replay
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import position_of
from interpreter.language.model.declarations import EDITION
from interpreter.limits import STORY_LINES
from interpreter.support.english import counted, listed
from interpreter.tabletop import session as sessions
from interpreter.tabletop.session import Session
from interpreter.tabletop.web import scenes
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.scenes import Data
from interpreter.tabletop.web.shared_session import Note, Proposal, SharedSession

_MOST_AT_ONCE = 50  # so that a game between bots still shows its progress
_MOST_NOTES, _LONGEST_NOTE = 100, 1_000  # for each seat in a game
_HINTING = threading.Lock()  # one at a time, so that hints cannot take every core


def scene(shared: SharedSession, request: Request) -> Data:
    return scenes.scene(shared, request) if request.is_seated else scenes.lobby(shared, request)


def rules(shared: SharedSession, _: Request) -> Data:
    return scenes.rules(model_of(shared.session.game))


def choose(shared: SharedSession, request: Request) -> None:
    request.insist_on_chooser()
    shared.choose(request.needed("choice", int))


def advance(shared: SharedSession, request: Request) -> None:
    """Makes a bot's choice, or the asking seat's lone "Pass"; with `all`, a run of them. Pages set the pace."""
    with shared.lock:
        if not request.is_current:
            return
        revision, seat, left = shared.revision, request.seat, _MOST_AT_ONCE if request.optional("all", bool) else 1
    while left:
        with shared.lock:
            session, state = shared.session, shared.session.state.copy()
            is_bot, passes = session.is_bots_turn, session.must_pass and seat in (None, state.player)
            if shared.revision != revision or shared.bot_revision == revision or not (is_bot or passes):
                return
            shared.bot_revision = revision
        choice = session.bots_choice(state) if is_bot else 0
        with shared.lock:
            if shared.revision != revision:
                return
            left -= shared.choose(choice)  # no guest would ask again after a pick that none of them hears of
            revision = shared.revision


def hint(shared: SharedSession, request: Request) -> Data:
    with shared.lock:
        request.insist_on_chooser()
        state = shared.session.state.copy()
    with _HINTING:
        return {"choice": sessions.hint(state)}


def undo(shared: SharedSession, request: Request) -> Data | None:
    """A guest takes back their own last choice, once the other people agree."""
    guest, step = request.guest, shared.session.last_answer(request.guest)
    if step is None:
        raise UsageError("There is nothing to undo.")
    if guest is None:
        return _take_back(shared, request, step)
    request.insist_on_current()
    _settle(shared, Proposal(step, guest, frozenset(shared.session.humans) - {guest}))
    return None


def consent(shared: SharedSession, request: Request) -> None:
    request.insist_on_current()
    proposal = shared.proposal
    if proposal is None or request.seat not in proposal.waiting:
        raise UsageError("Nobody is waiting for you to agree.")
    if request.needed("agrees", bool):
        _settle(shared, proposal._replace(waiting=proposal.waiting - {request.seat}))
    else:
        shared.proposal = None
        shared.changed()


def _settle(shared: SharedSession, proposal: Proposal) -> None:
    shared.proposal = proposal
    if proposal.waiting:
        shared.changed()
    else:
        shared.rewind(proposal.step)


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
    return None


def note(shared: SharedSession, request: Request) -> None:
    """For the designer to read afterwards."""
    text = " ".join(request.needed("text", str).split())
    seat = request.seat or 0
    if not 0 < len(text) <= _LONGEST_NOTE or sum(each.seat == seat for each in shared.notes) >= _MOST_NOTES:
        raise UsageError(f"A note has from 1 to {_LONGEST_NOTE:,} letters, and a seat may leave {_MOST_NOTES}.")
    shared.notes.append(Note(request.step, seat, text))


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


def open_replay(shared: SharedSession, request: Request) -> None:
    """Plays it under the rules that are being served, unless it is plainly of another game."""
    replay = Replay.read("the saved game", request.needed("text", str).encode(errors="replace"))
    ruleset = ruleset_of(shared.session.game)
    game, left_out = fit(ruleset.source, replay.settings, sessions.roomier(replay.limits, ruleset.limits))
    session = Session.resumed(game, replay, replay.bots or sessions.one_human(game), left_out)
    is_renamed = not replay.is_of(game) and replay.rules is not None and replay.rules.name != ruleset.source.path.name
    if replay.rules and is_renamed and (session.script or left_out or not replay.labels):
        raise UsageError(f"That is a game of {replay.rules.name}, and does not fit {game.title}. Nothing has changed.")
    changed = ["It was saved under other rules."] * (not replay.is_of(game))
    shared.replace(session, " ".join(["Opened.", *changed, *session.left_out]))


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

THINKING = ("advance", "hint")  # these take the lock themselves, and let it go while a bot thinks
FOR_GUESTS: dict[str, Action] = {
    each.__name__: each for each in (scene, rules, choose, advance, hint, undo, consent, note)
}
ACTIONS: dict[str, Action] = (
    FOR_GUESTS | {"open": open_replay} | {each.__name__: each for each in (rewind, new, replay, example, cause)}
)
