"""Tells a PDF that `print` wrote, and that nothing has changed since, from any other."""

import re

KEYWORD = "run-ruleset print"

_BY_TYPST = re.compile(rb"/Creator ?\(Typst ")
# Programs that save a PDF again leave their name or the date, or add a second end.
_SAVED_SINCE = re.compile(rb"/(?:Producer|ModDate|CreationDate)\b")
_MARKED = re.compile(rb"/Keywords ?\(" + KEYWORD.encode() + rb"\)")


def is_own(pdf: bytes) -> bool:
    is_unchanged = not _SAVED_SINCE.search(pdf) and pdf.count(b"%%EOF") == 1
    return bool(_BY_TYPST.search(pdf) and _MARKED.search(pdf)) and is_unchanged
