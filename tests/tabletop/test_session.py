import pytest

import interpreter
from interpreter.game.replays.replays import Replay
from interpreter.tabletop.session import Session, hint, shortfall
from tests.tabletop import duel


@pytest.fixture
def rules(tmp_path):
    return duel.copy_to(tmp_path)


def play_on(session, answers):
    answers = list(answers)
    while not session.state.over and (answers or not session.needs_answer):
        if session.is_bots_turn:
            session.choose(session.bots_choice(session.state))
        else:
            session.choose(0 if session.must_pass else answers.pop(0))
    return session


def test_undo_goes_back_past_bots_and_lone_passes(rules):
    session = play_on(Session(interpreter.load(rules), ["human", "random"], duel.SEED), [0, 1])
    assert session.state.over
    session.undo()
    assert session.labels[2:] == ["Pass", "Pass"]
    session.undo()
    assert (session.labels, session.can_undo) == ([], False)
    with pytest.raises(interpreter.IllegalChoice, match="nothing to undo"):
        session.undo()


def test_bots_play_the_same_after_undo_and_resume(tmp_path, own_cache):
    game, seats = interpreter.load("hearts"), ["human", "random", "random", "random"]
    whole = play_on(Session(game, seats, 5), [0] * 8).labels
    session = play_on(Session(game, seats, 5), [1] * 2)
    session.undo()
    session.undo()
    play_on(session, [0] * 4).replay().save(tmp_path / "saved.json")
    replay = Replay.read(tmp_path / "saved.json")
    assert play_on(Session.resumed(game, replay, replay.bots), [0] * 4).labels == whole


def test_taking_an_edit_back_restores_the_game_until_a_person_chooses(rules):
    game = interpreter.load(rules)
    session = play_on(Session(game, ["human", "random"], duel.SEED), [0, 0])
    duel.edit(rules, '"Boast"', '"Brag"')
    edited = session.under(interpreter.load(rules))
    assert edited.labels == session.labels[:4]
    assert shortfall(edited) == "Choice 5 of 6 no longer fits, so the game goes on from there."
    assert ["Boast" in shortfall(edited, seat) for seat in (1, 2, None)] == [True, False, True]
    assert edited.under(game).labels == session.labels
    edited.choose(1)
    assert edited.under(game).labels == [*session.labels[:4], "Wait"]


def test_an_edit_that_adds_a_seat_gives_it_to_a_bot(rules):
    session = Session(interpreter.load(rules), ["human", "human"], 1)
    duel.edit(rules, "players 2 to 3", "players 3")
    assert session.under(interpreter.load(rules)).seats == ("human", "human", "greedy")


def test_a_rule_failure_can_be_undone(rules):
    duel.edit(rules, 'say "{p} boasts."', "expect no")
    session = play_on(Session(interpreter.load(rules), ["human", "human"], 1), [0, 0, 0])
    assert session.failure.line == 31
    session.undo()
    assert (session.failure, session.needs_answer) == (None, True)


def test_a_hint_keeps_the_mightier_card_and_depends_only_on_what_the_seat_knows(rules):
    game, hints = interpreter.load(rules), {}
    for seed in range(60):
        state = game.start(seed)
        hints.setdefault(state.observations(1), set()).add(state.choices[hint(state)].label)
    assert len(hints) < 31
    assert all(len(given) == 1 for given in hints.values())
    assert {hints[seen].pop() for seen in hints if duel.named_in(str(seen)) == {"Firebird", "Basilisk"}} == {"Firebird"}
