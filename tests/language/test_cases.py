"""Each file in cases/ does what its first line says, through the command line."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from interpreter.cli import main

CASES = Path(__file__).with_name("cases")


def run(command, case, *flags):
    return CliRunner().invoke(main, [command, str(CASES / f"{case}.rules"), *flags], catch_exceptions=False)


def test_every_case_is_tested():
    assert {path.stem for path in CASES.iterdir()} == {
        "endless-choice",
        "endless-trigger",
        "misspelt",
        "sheet",
        "slips",
    }


def test_endless_choice():
    one = run("run", "endless-choice", "--bots", "random", "--max-choices", "20", "--json")
    assert (one.exit_code, json.loads(one.stdout)["outcome"]) == (0, "unfinished")
    batch = run("simulate", "endless-choice", "--games", "5", "--bots", "random", "--workers", "1", "--json")
    assert (batch.exit_code, json.loads(batch.stdout)["unfinished"]) == (0, 5)


def test_endless_trigger():
    result = run("run", "endless-trigger", "--bots", "random")
    heading = result.stderr.splitlines()[0]
    assert result.exit_code == 1
    assert "endless-trigger.rules:11:" in heading
    assert "failure[too-deep]" in heading
    assert '"Echo"' in heading
    assert "It is a tie" not in result.output


def test_misspelt():
    result = run("check", "misspelt", "--json")
    assert result.exit_code == 1
    assert [(each["line"], each["hint"]) for each in json.loads(result.stdout)["diagnostics"]] == [
        (11, 'did you mean "destroy"?'),
        (19, 'did you mean "table"?'),
        (20, 'did you mean "Raven"?'),
    ]


@pytest.mark.parametrize("case", ["sheet", "slips"])
def test_every_example_passes(case):
    result = run("test", case, "--json")
    report, written = json.loads(result.stdout), (CASES / f"{case}.rules").read_text("utf-8").count('\nexample "')
    assert (result.exit_code, report["passed"], report["failed"]) == (0, written, 0)
