"""Writes the built-in functions and the grammar's words into the reference and the highlighter.

Run as: python scripts/word_lists.py
"""

import re
from pathlib import Path

from interpreter.language.checker.code.built_ins import FUNCTIONS
from interpreter.language.checker.code.names import SEAT_GROUPS
from interpreter.language.syntax.grammar import grammar

ROOT = Path(__file__).resolve().parents[1]


def reference(page: str) -> str:
    rows = {", ".join(f"`{name}({form})`" for form in each.forms): each.about for name, each in FUNCTIONS.items()}
    rows |= {f"`{name}`": about for name, about in SEAT_GROUPS.items()}
    table = "".join(f"| {written} | {about} |\n" for written, about in rows.items())
    return re.sub(r"(?<=\| Function \| Gives \|\n\|---\|---\|\n)(\|.*\n)+", lambda _: table, page)


def highlighter(text: str) -> str:
    """A word of the grammar that it has no colour for yet joins the plain keywords."""
    text = re.sub(r"(?<=\(\?:)count\|[a-z_|]+", "|".join(FUNCTIONS), text)
    known = set(re.findall("[a-z]+", re.sub(r"\\\\[a-z]", " ", text)))
    new = sorted(word for word in grammar().terminals if word.isalpha() and word not in known)
    return re.sub(r"(?<=\(\?:)if\|then\|[a-z|]+", lambda found: "|".join([found[0], *new]), text)


WRITERS = {"docs/language/expressions.md": reference, "editors/vscode/rules.tmLanguage.json": highlighter}

if __name__ == "__main__":
    for name, write in WRITERS.items():
        (ROOT / name).write_text(write((ROOT / name).read_text("utf-8")), "utf-8")
