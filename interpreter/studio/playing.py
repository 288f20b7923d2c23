"""The table that `serve` has, with no server."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs

from interpreter.bots.background import is_ready
from interpreter.bots.names import LEARNED
from interpreter.diagnostics import UsageError
from interpreter.game.game import load, model_of, ruleset_of
from interpreter.game.seeds import fresh_seed
from interpreter.tabletop.printing.images import Pictures
from interpreter.tabletop.session import OPPONENT, Session, one_human
from interpreter.tabletop.web.actions import LOOKING
from interpreter.tabletop.web.shared_session import SharedSession
from interpreter.tabletop.web.table import perform


class _Table(SharedSession):
    def keep(self) -> None:
        """The page keeps the game, since files here do not last."""


_TABLES: dict[str, _Table] = {}  # by rule file


def sit(main: str, saved: str | None = None) -> dict[str, Any]:
    """Sets the table out, and goes on with any `saved` game. If it is set out already, it follows the files."""
    if table := _TABLES.get(main):
        table.reload()
        return {"revision": table.revision}
    game = load(main)
    table = _Table(Session(game, one_human(game, LEARNED if is_ready(game) else OPPONENT), fresh_seed()))
    with suppress(UsageError):
        if saved:
            perform(table, "open", {"text": saved}, None, table.keep)
            table.notice = table.notice.removeprefix("Opened.").strip()
    _TABLES[main] = table
    return {"revision": table.revision}


def act(main: str, action: str, request: dict[str, Any]) -> dict[str, Any]:
    table = _TABLES[main]
    answer = perform(table, action, request, None, table.keep)
    saved = None if action in LOOKING else table.session.replay().as_text(Path(main).parent)
    return {"answer": answer, "revision": table.revision, "saved": saved}


def contents(main: str) -> dict[str, Any]:
    """What others need to play it: the files that it reads, its pictures, and its bot in the cache if it has one."""
    from interpreter.bots.training import cache, trained

    game = load(main)
    ruleset, pictures, bot = ruleset_of(game), Pictures(game, ()), None
    ruleset.compile_play()
    for row in model_of(game).rows.values():
        pictures.in_column(row, "image")
    if (shelf := cache.Shelf([ruleset])).path and (whole := shelf.ready()):
        first = attrs.evolve(whole, networks=whole.networks[:1], challengers=())  # only that plays at a table
        bot = {"name": shelf.path.name, "bytes": list(trained.as_bytes(first))}
    paths = [*ruleset.source.paths, *ruleset.files, *pictures.found]
    files = {x.relative_to(Path.cwd()).as_posix() for x in paths if x.is_relative_to(Path.cwd())}
    return {"title": game.title, "files": sorted(files), "bot": bot}
