import pytest

from interpreter.language.project.dependents import NearbyFiles
from interpreter.language.syntax.grammar import grammar
from interpreter.lsp.analysis import Analysis
from interpreter.lsp.line_repair import tokens_of
from interpreter.support import folders


@pytest.mark.parametrize("name", ["carrion", "titans", "tollbridge", "wardens"])
def test_the_checker_tells_of_every_name(name):
    """Rename would miss a use that the checker resolves without telling its listener."""
    path = folders.shipped("rulesets") / f"{name}.rules"
    game = Analysis(path, NearbyFiles({}))
    heard = {(each.span.line, each.span.start) for each in game.mentions if each.span.file == str(path)}
    names = game.source.declared - grammar().terminals.keys()
    written = {
        (number, token.start)
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        for token in tokens_of(line)
        if token.text in names & game.model.names.keys() and not line.lstrip().startswith("|")
    }
    assert len(written) > 50
    assert written - heard == set()
