"""What every game must do, under any of its settings. A file in rulesets/ with a `play:` is found by itself."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, reject, seed, settings
from hypothesis import strategies as st

import interpreter
from interpreter.engine.jobs import entry_points
from interpreter.engine.machine.state.event_layout import Created, Event, EventAt
from interpreter.engine.native.runtime import RUNTIME
from interpreter.engine.network.layout import Plan, TrackInput
from interpreter.game.examples import run_examples
from interpreter.game.game import model_of, ruleset_of
from interpreter.game.state import position_of
from interpreter.game.story import log_events, log_reader
from interpreter.game.thinking.network_arrays import plan_of
from interpreter.game.views import views
from interpreter.language.model.declarations import Kind
from interpreter.language.project.loader import read_source
from interpreter.language.syntax import tree
from interpreter.support.folders import shipped
from tests.bots.networks import odds, sensitive_bot
from tests.contract.settings import settings_of
from tests.contract.twins import Leak, Tally, compare_twins

pytestmark = pytest.mark.bounds

HERE = Path(__file__).parent
SECRETS = HERE / "contract" / "secrets.rules"
# Games whose rules never act on a piece that is still hidden, so that twin deals may not differ at all.
SEALED = {"carrion", "carrion-core", "goofspiel", "high-card", "kuhn", "leduc", "secrets", "starter"}
LONGEST_RETOLD = 150  # choices; putting a long game into words is slow
TELLING = (
    "before turn(p, newest):\n    for each q in players: set q.tell = sum(q.hand, it.rank)\ntrack tell per player = 0"
)


def has_play(path):
    return any(isinstance(node, tree.Routine) and node.form == "play" for node in read_source(path).declarations)


FILES = [*sorted(shipped("rulesets").glob("*.rules")), *sorted(HERE.glob("language/examples/*.rules")), SECRETS]
GAMES = [path for path in FILES if has_play(path)]
every_game = pytest.mark.parametrize("path", GAMES, ids=lambda path: f"{path.parent.name}/{path.stem}")


@every_game
def test_examples_pass_and_nothing_is_warned_of(path):
    game = interpreter.load(path)
    assert [str(warning) for warning in game.warnings] == []
    assert [f"{trial.title}: {trial.failure}" for trial in run_examples(game) if trial.failure] == []


@pytest.mark.thorough
@every_game
def test_contract(path):
    tally, learned = Tally(), sensitive_bot(interpreter.load(path))

    @seed(path.name)
    @settings(
        max_examples=6,
        deadline=None,
        database=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    @given(settings_of(interpreter.load(path)), st.integers(0, 2**32))
    def holds(chosen, deal):
        game = load_if_legal(path, chosen)
        picks = random.Random(deal)
        for offset in range(3):
            check_one_game(game, deal + offset, picks)
            compare_twins(game, picks, tally, learned)
        check_odds(game, deal, picks, learned)

    holds()
    assert tally.pairs > 0 or tally.twins == 0, "no twins were ever compared"
    if path.stem in SEALED:
        assert tally.told == 0
        assert tally.pairs >= 15


def load_if_legal(path, chosen):
    try:
        return interpreter.load(path, **chosen)
    except interpreter.RulesError as error:
        if any(each.severity == "error" and each.id != "not-legal" for each in error.diagnostics):
            raise
    return reject()


def check_one_game(game, deal, picks):
    state = game.start(seed=deal)
    made = play_out(state, picks)
    assert state.result.outcome != "unfinished"
    check_pieces(state)

    # The seed repeats, though a copy goes its own way in the middle; and a copy can go the same way.
    again, cut = game.start(seed=deal), picks.randint(0, len(made))
    for pick in made[:cut]:
        again.choose(pick)
    check_pieces(again)
    before, stray, faithful = picture(again), again.copy(), again.copy()
    play_out(stray, picks)
    assert stray.result.outcome != "unfinished"
    assert picture(again) == picture(faithful) == before
    for twin in (again, faithful):
        for pick in made[cut:]:
            twin.choose(pick)
        assert picture(twin) == picture(state)
    if len(made) <= LONGEST_RETOLD:
        assert again.observations(1) == state.observations(1)


def check_odds(game, deal, picks, learned):
    """The learned bot gives the same odds in a state that its seat cannot tell from the real one."""
    state = game.start(seed=deal)
    for step in range(LONGEST_RETOLD // 3):
        if state.over:
            break
        if picks.random() < 0.3 or step < 2:
            twin = state.resample(state.player, step)
            assert twin.choices != state.choices or odds(learned, twin) == odds(learned, state)
        state.choose(picks.randrange(len(state.choices)))


def play_out(state, picks):
    made = []
    while not state.over:
        made.append(picks.randrange(len(state.choices)))
        state.choose(made[-1])
    return made


def picture(state):
    return json.dumps(position_of(state).view(None))


def check_pieces(state):
    """Every piece that was ever created lies in exactly one zone."""
    log, rows = position_of(state).log, ruleset_of(state.game).program.rows
    creations = (event for event in log_events.addresses(log) if log[event + EventAt.KIND] == Event.CREATED)
    created = Counter(rows[log[event + Created.PIECE]].name for event in creations)
    on_table = Counter()
    for kind in model_of(state.game).every(Kind):
        on_table.update(state.evaluate(f"every({kind.name})"))
        assert state.evaluate(f"count(distinct(every({kind.name}))) is count(every({kind.name}))")
    assert on_table == created


# ---- The comparison of twins is itself put to the test


def tally_of(game, twins):
    tally, picks = Tally(), random.Random(1)
    for _ in range(twins):
        compare_twins(game, picks, tally)
    return tally


def test_twins_give_many_pairs():
    tally = tally_of(interpreter.load(SECRETS, players=3), 60)
    assert tally.pairs > 400
    assert tally.told == 0


def test_a_leak_in_the_rules_is_noticed():
    text = SECRETS.read_text() + 'before turn(p, newest): say "{sum(p.hand, it.rank)}"\n'
    assert tally_of(interpreter.loads(text), 10).told > 0


def redact_for_the_first_seat(code, log, event, seat, signs):
    return entry_points.redact_if_seen(code, log, event, 1, signs)


def show_faces_in_a_row(self, piece, zone, honest=views._Viewer._piece):
    return honest(views._Viewer(self.program, self._cells, None, None) if zone.name == "row" else self, piece, zone)


def name_candidates(self, offer, choosing, honest=log_reader.Namer.label):
    return honest(log_reader.Namer(self.program, None) if choosing else self, offer, choosing)


@pytest.mark.parametrize(
    ("owner", "name", "leaky", "what"),
    [
        (RUNTIME, "redact_if_seen", redact_for_the_first_seat, "observations"),
        (views._Viewer, "_piece", show_faces_in_a_row, "view"),
        (log_reader.Namer, "label", name_candidates, "choices"),
    ],
)
def test_a_leak_in_the_interpreter_is_caught(monkeypatch, owner, name, leaky, what):
    monkeypatch.setattr(owner, name, leaky)
    with pytest.raises(Leak, match=f"by its {what}"):
        tally_of(interpreter.load(SECRETS), 60)


def test_a_leak_to_the_learned_bot_is_caught():
    """A private track that is shown to it as if it were public."""
    shown, game = (interpreter.loads(f"{SECRETS.read_text()}{TELLING}{end}\n") for end in ("", ", private"))
    learned, plan, picks = sensitive_bot(shown), plan_of(ruleset_of(game)), random.Random(1)
    for _ in range(20):
        compare_twins(game, picks, Tally(), learned)
    tracks = plan[Plan.TRACKS]
    for track in range(tracks + 1, tracks + 1 + plan[tracks], TrackInput.SIZE):
        plan[track + TrackInput.PRIVATE] = 0
    with pytest.raises(Leak, match="by its odds"):
        for _ in range(60):
            compare_twins(game, picks, Tally(), learned)
