"""Collects the examples in rule files as tests: `pytest -p interpreter.pytest_plugin`.

It has no entry point, so pytest knows nothing of it until a project names it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from interpreter.diagnostics import RulesError
from interpreter.display.example_failures import failure_lines
from interpreter.game.examples import run_example
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import read_source
from interpreter.language.project.paths import RULES_SUFFIX
from interpreter.language.syntax import tree


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rules_allow", "Folders that rule files may read, besides their own.", type="paths")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return RuleFile.from_parent(parent, path=file_path) if file_path.suffix == RULES_SUFFIX else None


class RuleFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        source = read_source(self.path, allow=self.config.getini("rules_allow"))
        try:
            game = Game(source, Settings())
        except RulesError as error:
            # A part of a game makes no sense alone; it is checked and tested with the file that uses it.
            is_whole = not source.declarations or any(map(_makes_a_game, source.declarations))
            if is_whole or self.session.isinitpath(self.path):
                raise self.CollectError(str(error)) from None
            return
        loaded: dict[str, Game] = {}
        for index, example in enumerate(model_of(game).examples):
            yield Example.from_parent(self, name=example.title, game=game, index=index, loaded=loaded)


def _makes_a_game(node: object) -> bool:
    return isinstance(node, tree.Title | tree.Players) or (isinstance(node, tree.Routine) and node.form == "play")


class Example(pytest.Item):
    def __init__(self, *, game: Game, index: int, loaded: dict[str, Game], **rest: Any) -> None:
        super().__init__(**rest)
        self._game, self._index, self._loaded = game, index, loaded

    def runtest(self) -> None:
        result = run_example(self._game, self._index, self._loaded)
        if result.failure:
            pytest.fail("\n".join(failure_lines(result)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        span = model_of(self._game).examples[self._index].routine.span
        return Path(span.file), span.line - 1, self.name
