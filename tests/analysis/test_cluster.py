"""A real scheduler and two worker processes, on loopback."""

import os
import pickle
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from unittest import mock

import attrs
import distributed
import pytest
from click.testing import CliRunner

import interpreter
from interpreter.analysis import cluster
from interpreter.analysis.balance.comparing.comparison import compare
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.balance.runs.studies import Study, StudyPlan
from interpreter.analysis.cluster import Cluster
from interpreter.analysis.reports.simulation import as_json
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.training import trained
from interpreter.bots.training.trainer import Recipe, train
from interpreter.bots.training.training import Training
from interpreter.cli import main
from interpreter.game.batches.seater import Seater
from interpreter.game.game import ruleset_of
from tests.paths import ROOT, TESTS

RULES = """
game "Lists"
players 2
option list per player = pack, pack
kind Card:
    rank: number
deck pack of Card from "pack.csv"
zone hand per player: private
track score per player = 0
formula standing(p: player) = p.score
play:
    for each p in players:
        create p.list in p.hand
        p chooses card from p.hand
        set p.score = card.rank
    highest(players, it.score) wins
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp", dashboard_address="127.0.0.1:0"
    ) as scheduler:
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            scheduler.scheduler_address,
            "--host",
            "127.0.0.1",
        ]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--local-directory", folder]
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        workers = [subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(scheduler) as client:
                client.wait_for_workers(2, timeout=120)
                yield scheduler.scheduler_address, workers, client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


@pytest.fixture
def experiment(tmp_path):
    """Its files are gone by the time that it is played, as they are for a worker on another computer."""
    files = {"lists.rules": RULES, "pack.csv": "name,rank\nLow,1\nMid,2\nHigh,3\n", "mine.txt": "2 Low\n1 High\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    game = interpreter.load(tmp_path / "lists.rules", options={"list": [str(tmp_path / "mine.txt"), "pack"]})
    made = Experiment(seatings(game, ["greedy", "random"], rotate=True, rotate_decks=True), ["seat(1).score"], True)
    for name in files:
        (tmp_path / name).unlink()
    return made


@pytest.mark.parametrize(
    "words",
    [
        ["cards", "market.rules", "--games", "3000", "--set", "Crown.points=5"],
        pytest.param(["review", "market.rules", "--games", "1000"], marks=pytest.mark.thorough),
        ["tournament", "ring.rules", "--games", "200", "--decks", "rocks,mine.txt"],
        ["tournament", "ring.rules", "--games", "1000", "--decks", "mine.txt", "--discover", "best.txt"],
    ],
)
def test_cards_and_tournaments_give_the_same_on_a_cluster(words, running, tmp_path, monkeypatch):
    shutil.copy(TESTS / "analysis" / "balance" / words[1], tmp_path)
    (tmp_path / "mine.txt").write_text("3 Dust\n1 Paper\n")
    monkeypatch.chdir(tmp_path)
    here, there = (
        CliRunner().invoke(main, [*words, "--bots", "random", "--seed", "1", "--json", *more], catch_exceptions=False)
        for more in ([], ["--cluster", running[0]])
    )
    assert (there.exit_code, there.stdout) == (0, here.stdout)


def test_a_training_gives_the_same_bot_on_a_cluster(running, experiment):
    seater = Seater(experiment.game, ["pack", "pack"])
    versions = [ruleset_of(each) for each in (experiment.game, seater.game_with("list", ["pack", "pack"]))]
    assert versions[1].seating
    with closing(Cluster(running[0])) as pool, mock.patch.object(Training, "play_round", side_effect=AssertionError):
        there = [train(versions, Recipe(3, games=1500), pool) for _ in range(2)]
    here = trained.as_bytes(train(versions, Recipe(3, games=1500), WorkerPool(1)))
    assert list(map(trained.as_bytes, there)) == [here, here] and len(there[0].networks) == 4


def test_a_worker_killed_mid_run_changes_nothing(running, experiment):
    address, workers, client = running
    client.run(cluster.version)  # so that both have loaded the program
    experiment.largest_batch, killed_at = 25, []

    def kill(task, done, total):
        holders = [worker for worker, tasks in client.processing().items() if tasks]
        if done > total / 4 and holders and not killed_at:
            pid = client.run(os.getpid, workers=holders[:1])[holders[0]]
            next(worker for worker in workers if worker.pid == pid).kill()
            killed_at.append(done)

    with closing(Cluster(address)) as pool:
        pool.on_progress = kill
        run = simulate(experiment, 3200, 1, pool)
        assert (len(killed_at), pool.workers) == (1, 1)
    assert as_json(Study(run)) == as_json(Study(simulate(experiment, 3200, 1, WorkerPool(1))))


def test_a_comparison_runs_there_too(running):
    versions = [Experiment(seatings(interpreter.load("starter", variants=on), ["random"])) for on in ([], ["lowball"])]
    with closing(Cluster(running[0])) as pool:
        assert compare(*versions, 200, 1, pool).changes == compare(*versions, 200, 1, WorkerPool(1)).changes


@pytest.mark.thorough
def test_a_learned_bot_is_kept_here_and_sent(running, experiment, own_cache, brief_training):
    bots = [tuple(bot.replace("greedy", "learned") for bot in each.bots) for each in experiment.seatings]
    named = Experiment(
        [attrs.evolve(each, players=b, bots=b) for each, b in zip(experiment.seatings, bots, strict=True)]
    )
    with closing(Cluster(running[0])) as pool:
        there = StudyPlan(named, (), False).run(400, 400, 1, pool)
    assert there.run.members and there.run.value("bot_learned_wins") > 0.3
    assert as_json(there) == as_json(StudyPlan(named, (), False).run(400, 400, 1, WorkerPool(1)))


def test_a_worker_with_another_version_is_refused(running, experiment, monkeypatch):
    monkeypatch.setattr(cluster, "version", lambda: "older")
    with closing(Cluster(running[0])) as pool, pytest.raises(interpreter.UsageError, match="different version"):
        simulate(experiment, 10, 1, pool)


def test_the_parcel_holds_no_path_that_only_one_system_can_open(experiment):
    assert b"pathlib" not in pickle.dumps(experiment)


def test_a_failure_is_blamed_on_another_dask_and_not_on_the_scheduler(running, experiment, monkeypatch, capsys):
    real = distributed.versions.get_package_info
    monkeypatch.setattr(distributed.versions, "get_package_info", lambda names: real(names) | {"distributed": "1.2.3"})
    blame = f"a worker has Dask {distributed.__version__}, and this computer has 1.2.3"
    with closing(Cluster(running[0])) as pool:
        assert blame in capsys.readouterr().err
        assert simulate(experiment, 8, 1, pool).games == 8
        # The last test with these workers: they stop, as they do when they cannot read a task.
        pool.on_progress = lambda *_: [worker.kill() for worker in running[1]]
        with pytest.raises(interpreter.UsageError, match=f"every worker has stopped.*{blame}"):
            simulate(experiment, 10**6, 1, pool)


def test_a_scheduler_that_cannot_understand_this_dask_is_not_called_absent():
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as older:
        older.scheduler.handlers["identity"] = lambda unheard_of: {}
        with pytest.raises(interpreter.UsageError, match="another version of Dask"):
            Cluster(older.scheduler_address)


def test_an_address_with_no_scheduler_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(interpreter.UsageError, match="no Dask scheduler"):
            Cluster(f"tcp://127.0.0.1:{ours.getsockname()[1]}")
