"""The ways in which a game can end, in the designer's words."""

from collections import defaultdict
from pathlib import Path

from interpreter.engine.machine.codes import Op
from interpreter.engine.machine.endings import END_SIZE
from interpreter.game.game import Game


def endings(game: Game) -> dict[str, list[int]]:
    """The instructions that end the game, by their `because`, or else their line."""
    game._table(0)
    code, image = game._program.code, game._program.image
    found, unexplained = defaultdict(list), defaultdict[str, list[int]](list)
    for at in sorted((at for at in image.spans if code[at] == Op.END), key=lambda at: image.spans[at][:2]):
        if note := code[at + END_SIZE - 1]:
            found["".join(part if isinstance(part, str) else "…" for part in image.meanings[note].parts)].append(at)
        else:
            unexplained[image.spans[at].text].append(at)
    # A line's number is given only where it is needed, since it differs between two versions of a file.
    for text, places in unexplained.items():
        is_repeated = len({image.spans[at][:2] for at in places}) > 1
        for at in places:
            span = image.spans[at]
            file = f" of {Path(span.file).name}" * (span.file != game._model.span.file)
            found[f"{text} (line {span.line}{file})" if is_repeated else text].append(at)
    return dict(found)
