"""The ways in which a game can end, in the designer's words."""

from collections import defaultdict
from pathlib import Path

from interpreter.game.ruleset import Ruleset


def endings(ruleset: Ruleset) -> dict[str, list[int]]:
    """Where a record says that such a game stopped, by the ending's `because`, or else its line."""
    ruleset.compile_play()
    written = ruleset.program.image.endings
    found, unexplained = defaultdict(list), defaultdict[str, list[int]](list)
    for at, ending in sorted(written.items(), key=lambda each: each[1].span[:2]):
        if ending.reason:
            found["".join(part if isinstance(part, str) else "…" for part in ending.reason.parts)].append(at)
        else:
            unexplained[ending.span.text].append(at)
    # A line's number is given only where it is needed, since it differs between two versions of a file.
    for text, places in unexplained.items():
        is_repeated = len({written[at].span[:2] for at in places}) > 1
        for at in places:
            span = written[at].span
            file = f" of {Path(span.file).name}" * (span.file != ruleset.model.span.file)
            found[f"{text} (line {span.line}{file})" if is_repeated else text].append(at)
    return dict(found)
