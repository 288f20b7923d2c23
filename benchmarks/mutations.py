"""Plants slips in the two main games, one at a time, and counts those that `test` and `fuzz` catch.

    python benchmarks/mutations.py [--games N] [--seed N]

`fuzz` gets a number of games and not of seconds, so the counts are the same on every computer.
"""

import argparse
import shutil
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import interpreter
from interpreter.analysis.fuzzing.fuzzer import Fuzzer
from interpreter.game.examples import run_example
from interpreter.game.game import model_of
from interpreter.language.model.declarations import Settings

RULESETS = Path(__file__).parents[1] / "rulesets"


class Slip(NamedTuple):
    file: str
    name: str
    right: str
    wrong: str

    @property
    def game(self) -> str:
        return Path(Path(self.file).parts[0]).stem


def slips() -> list[Slip]:
    files = tomllib.loads(Path(__file__).with_name("slips.toml").read_text())
    return [Slip(file, name, *texts) for file, named in files.items() for name, texts in named.items()]


def planted(slip: Slip, folder: Path) -> interpreter.Game:
    """A slip must get past `check`, or it would prove nothing about the other two."""
    shutil.copy(RULESETS / f"{slip.game}.rules", folder)
    shutil.copytree(RULESETS / slip.game, folder / slip.game)
    text = (folder / slip.file).read_text(encoding="utf-8")
    if text.count(slip.right) != 1:
        raise LookupError(f"{slip.file} no longer says {slip.right!r} just once; bring slips.toml up to date")
    (folder / slip.file).write_text(text.replace(slip.right, slip.wrong), encoding="utf-8")
    return interpreter.load(folder / f"{slip.game}.rules")


def caught_by_examples(game: interpreter.Game, hint: str = "") -> bool:
    """Those that need the game loaded again go last, and the likeliest first, since one failure is enough."""
    examples, loaded, words = model_of(game).examples, {}, set(hint.lower().split())

    def order(index: int) -> tuple[bool, int]:
        shared = words & set(examples[index].title.lower().split())
        return examples[index].settings != Settings(), -sum(map(len, shared))

    return any(run_example(game, index, loaded).failure for index in sorted(range(len(examples)), key=order))


def caught_by_fuzz(game: interpreter.Game, games: int, seed: int) -> bool:
    return any(faults for _, faults in Fuzzer(game, seed).run(games=games))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    caught: dict[str, list[tuple[bool, bool]]] = {slip.game: [] for slip in slips()}
    for name in caught:
        game = interpreter.load(RULESETS / f"{name}.rules")
        if caught_by_examples(game) or caught_by_fuzz(game, asked.games, asked.seed):
            raise SystemExit(f"{name} fails with no slip in it")
    for slip in slips():
        with tempfile.TemporaryDirectory() as folder:
            game = planted(slip, Path(folder))
            by_test, by_fuzz = caught_by_examples(game, slip.name), caught_by_fuzz(game, asked.games, asked.seed)
        caught[slip.game].append((by_test, by_fuzz))
        print(f"{'test' * by_test:4} {'fuzz' * by_fuzz:4}  {slip.game}: {slip.name}", flush=True)
    print("\n| Game | Slips | `test` | `fuzz` | Either |\n|---|---|---|---|---|")
    for name, results in caught.items():
        by_test, by_fuzz = map(sum, zip(*results, strict=True))
        print(f"| {name} | {len(results)} | {by_test} | {by_fuzz} | {sum(map(any, results))} |")


if __name__ == "__main__":
    main()
