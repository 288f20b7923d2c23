import pytest

import interpreter
from interpreter.game.replays import Replay
from interpreter.tabletop.session import Sitting, hint, shortfall
from tests.tabletop import duel


@pytest.fixture
def rules(tmp_path):
    return duel.copy_to(tmp_path)


def play_on(sitting, answers):
    answers = list(answers)
    while not sitting.state.over and (answers or not sitting.needs_answer):
        if sitting.is_bots_turn:
            sitting.choose(sitting.bots_choice(sitting.state))
        else:
            sitting.choose(0 if sitting.must_pass else answers.pop(0))
    return sitting


def test_undo_goes_back_past_bots_and_lone_passes(rules):
    sitting = play_on(Sitting(interpreter.load(rules), ["human", "random"], duel.SEED), [0, 1])
    assert sitting.state.over
    sitting.undo()
    assert sitting.labels[2:] == ["Pass", "Pass"]
    sitting.undo()
    assert (sitting.labels, sitting.can_undo) == ([], False)
    with pytest.raises(interpreter.IllegalChoice, match="nothing to undo"):
        sitting.undo()


def test_bots_play_the_same_after_undo_and_resume(tmp_path, own_cache):
    game, seats = interpreter.load("hearts"), ["human", "random", "random", "random"]
    whole = play_on(Sitting(game, seats, 5), [0] * 8).labels
    sitting = play_on(Sitting(game, seats, 5), [1] * 2)
    sitting.undo()
    sitting.undo()
    play_on(sitting, [0] * 4).replay().save(tmp_path / "saved.json")
    replay = Replay.read(tmp_path / "saved.json")
    assert play_on(Sitting.resumed(game, replay, replay.bots), [0] * 4).labels == whole


def test_taking_an_edit_back_restores_the_game_until_a_person_chooses(rules):
    game = interpreter.load(rules)
    sitting = play_on(Sitting(game, ["human", "random"], duel.SEED), [0, 0])
    duel.edit(rules, '"Boast"', '"Brag"')
    edited = sitting.under(interpreter.load(rules))
    assert edited.labels == sitting.labels[:4]
    assert shortfall(edited) == "Choice 5 of 6 no longer fits, so the game goes on from there."
    assert edited.under(game).labels == sitting.labels
    edited.choose(1)
    assert edited.under(game).labels == [*sitting.labels[:4], "Wait"]


def test_an_edit_that_adds_a_seat_gives_it_to_a_bot(rules):
    sitting = Sitting(interpreter.load(rules), ["human", "human"], 1)
    duel.edit(rules, "players 2 to 3", "players 3")
    assert sitting.under(interpreter.load(rules)).seats == ("human", "human", "greedy")


def test_a_rule_failure_can_be_undone(rules):
    duel.edit(rules, 'say "{p} boasts."', "expect no")
    sitting = play_on(Sitting(interpreter.load(rules), ["human", "human"], 1), [0, 0, 0])
    assert sitting.failure.line == 31
    sitting.undo()
    assert (sitting.failure, sitting.needs_answer) == (None, True)


def test_a_hint_keeps_the_mightier_card_and_depends_only_on_what_the_seat_knows(rules):
    game, hints = interpreter.load(rules), {}
    for seed in range(60):
        state = game.start(seed)
        hints.setdefault(state.observations(1), set()).add(state.choices[hint(state)].label)
    assert len(hints) < 31
    assert all(len(given) == 1 for given in hints.values())
    assert {hints[seen].pop() for seen in hints if duel.named_in(str(seen)) == {"Firebird", "Basilisk"}} == {"Firebird"}
