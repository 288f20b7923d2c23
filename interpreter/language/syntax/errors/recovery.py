"""Guesses about a bad line, so that its one error is not followed by others."""

from itertools import pairwise

from interpreter.diagnostics import Diagnostic, did_you_mean
from interpreter.language.syntax import table_rows
from interpreter.language.syntax.grammar import Form
from interpreter.language.syntax.keywords import NAMING_WORDS, local_names
from interpreter.language.syntax.lines import Line

_HOOKS: dict[str, Form] = dict.fromkeys(("before", "after", "instead", "offer"), "statement")
_UNDER_DECLARATION: dict[str, Form] = {
    **dict.fromkeys(("rule", "phase", "formula", "play", "legal", "example"), "statement"),
    **_HOOKS,
    "kind": "field",
    "card": "card_line",
    "variant": "change",
    "strategy": "advice",
}


def form_under(line: Line, form: Form) -> Form | None:
    """What the lines indented under this one were probably meant to be."""
    words = [token.word for token in line.tokens]
    if line.unclosed and not line.opens_block:
        return None
    if "chooses" in words[-4:] or ("choose" in words[-4:] and line.opens_block):
        return "entry" if line.children and line.children[0].tokens[0].kind == "TEXT" else None
    if form == "declaration" or words[0] in NAMING_WORDS:
        return _UNDER_DECLARATION.get(words[0])
    if form == "statement" and words[0] == "until":
        return "change" if "ends" in words else None
    if form == "field":
        return None
    return "statement" if line.opens_block or form in ("statement", "entry") or words[0] in _HOOKS else None


def probable_names(line: Line, form: Form) -> tuple[str, ...]:
    tokens = line.tokens
    words = [token.text for token in tokens if token.kind == "NAME"]
    if form == "field":
        names = words[:2] if len(tokens) > 1 and tokens[1].kind == "NAME" else words[:1]
    elif form == "declaration":
        names = words if did_you_mean(tokens[0].word, ["values"]) or tokens[0].word == "option" else words[:2]
        if tokens[0].word in NAMING_WORDS:
            names = names[1:]
        if tokens[0].word == "kind":
            names += [child.tokens[0].text for child in line.children]
        if line.rows:
            header, *body = map(table_rows.split_row, line.rows)
            names += [name for cells in body for name in table_rows.piece_names(header, cells)]
    else:
        assigned = [token.text for token, after in pairwise(tokens[:4]) if after.kind == "="]
        after_for = words[1:2] if tokens[0].word == "for" else []
        chosen = [after.text for token, after in pairwise(tokens) if token.word in ("choose", "chooses")]
        names = [*local_names(tokens), *assigned, *after_for, *chosen]
    return tuple(dict.fromkeys(names))


def unexpected_block(line: Line) -> Diagnostic:
    span = line.children[0].tokens[0].span
    if any(token.kind == ":" for token in line.tokens):
        hint = 'a block goes either after the ":" or under it, not both'
    else:
        hint = 'line it up with the line above, or end that line with ":"'
    return Diagnostic(span, "unexpected-block", "this line is indented, but the line above opens no block", hint)
