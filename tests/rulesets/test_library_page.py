"""docs/games/library.md lists every shipped file, with its true length."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
ROW = re.compile(r"^\| \[`([\w-]+)`\]\(.*\| (\d+) \|$", re.MULTILINE)
EXAMPLE = re.compile(r"^(#.*\n)*example .*\n( .*\n|\n)*", re.MULTILINE)


def length(main):
    texts = [path.read_text("utf-8") for path in (main, *main.with_suffix("").glob("*.rules"))]
    return sum(bool(line.strip()) for text in texts for line in EXAMPLE.sub("", text).splitlines())


def test_the_page_gives_the_length_of_every_shipped_file():
    listed = {name: int(lines) for name, lines in ROW.findall((ROOT / "docs/games/library.md").read_text("utf-8"))}
    assert listed == {path.stem: length(path) for path in (ROOT / "rulesets").glob("*.rules")}
