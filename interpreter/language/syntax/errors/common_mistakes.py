"""The likely mistakes, each with its own message. Most are confirmed by parsing the line with the mistake mended."""

from collections.abc import Callable
from itertools import takewhile

from interpreter.diagnostics import did_you_mean
from interpreter.language.syntax.blocks import missing_colon, stray_table
from interpreter.language.syntax.errors import bad_tokens
from interpreter.language.syntax.errors.bad_line import BadLine
from interpreter.language.syntax.errors.bad_tokens import shown
from interpreter.language.syntax.errors.usage_examples import (
    AT_ONCE,
    CHOICE,
    EXAMPLES,
    FOREIGN_SIGNS,
    FOREIGN_WORDS,
    PLACES,
)
from interpreter.language.syntax.grammar import Form
from interpreter.language.syntax.lexer import LineError

_COMPARISONS = frozenset(("is", "<", "<=", ">", ">="))


def _bad_token(line: BadLine) -> LineError | None:
    """Text that never closes swallows the rest of the line, so it is the cause wherever the parser stopped."""
    last = bad_tokens.explain_token(line.tokens[-1]) if line.tokens[-1].kind == "BAD" else None
    if last and last.diagnostic.id == "unclosed-text":
        return last
    if line.word == "|" and not line.at:
        return stray_table(line.span)
    return bad_tokens.explain_token(line.token) if line.token and line.token.kind == "BAD" else None


def _split_token(line: BadLine) -> LineError | None:
    """`++`, `//` and `1,500`, whose parts are each good tokens."""
    for index in range(max(0, line.at - 2), line.at + 1):
        near = line.tokens[index : index + 3]
        if len(near) < 2 or near[0].end != near[1].start:
            continue
        if (sign := near[0].text + near[1].text) in FOREIGN_SIGNS:
            return bad_tokens.foreign_sign(near[0], sign)
        is_number = [token.kind for token in near] == ["INTEGER", ",", "INTEGER"]
        if is_number and near[1].end == near[2].start and len(near[2].text) == 3:
            return bad_tokens.thousands(near[0], near[2])
    return None


def _foreign_word(line: BadLine) -> LineError | None:
    first = line.step[0]
    hint = FOREIGN_WORDS.get(line.inner, {}).get(first.word)
    if not hint or first.text in line.declared:
        return None
    return LineError(first.span, "foreign-word", f"a line cannot start with {shown(first)}", hint)


def _for_without_each(line: BadLine) -> LineError | None:
    if line.inner != "statement" or line.step[0].word != "for" or "each" not in line.expected:
        return None
    return LineError(line.step[0].span, "missing-word", '"for" is followed by "each"', "as in: for each p in players:")


def _misplaced_line(line: BadLine) -> LineError | None:
    first = line.step[0]
    if line.inner == "source" or first.word in EXAMPLES[line.inner]:
        return None
    place, belongs = PLACES[line.inner]
    hints: dict[Form, str] = {
        "statement": 'indent it under "play:" or a rule' if line.inner == "declaration" else belongs,
        "declaration": "start it at the margin",
        "entry": 'an entry goes under a line such as "p chooses:"',
    }
    if line.inner == "statement" and first.word in EXAMPLES["ability"]:
        hints["declaration"] = 'start it at the margin, or put it under a line such as "until turn ends:"'
    for form, hint in hints.items():
        if line.step_is(form) and (len(line.step) > 1 or first.text in line.declared):
            span = first.span.through(line.step[-1].span)
            return LineError(span, "misplaced-line", f"this line cannot stand {place}", hint)
    return None


def _misspelt_first_word(line: BadLine) -> LineError | None:
    first, models = line.step[0], EXAMPLES[line.inner]
    if first.kind != "NAME" or first.word in models or line.at > line.start + 2:
        return None
    hint = did_you_mean(first.word, models)
    meant = hint.partition('"')[2].partition('"')[0]
    only_keywords_start = line.at == line.start
    if hint and (only_keywords_start or line.mended_by(meant, line.start, line.start + 1)):
        return LineError(first.span, "unknown-word", f"a line cannot start with {shown(first)}", hint)
    return None


def _bare_assignment(line: BadLine) -> LineError | None:
    sign = next((token for token in line.step if token.kind == "="), None)
    if not sign or line.step[0].word in EXAMPLES[line.inner] or not line.mended_by("set", line.start, line.start):
        return None
    if line.inner == "declaration":
        hint = 'start the line with "track" for something that changes, or with "option" for a constant'
    elif line.inner == "statement":
        hint = 'start the line with "set" to change something, or with "let" to name something new'
    else:
        hint = 'start the line with "set"'
    return LineError(sign.span, "missing-word", '"=" alone does nothing', hint)


def _bare_heading(line: BadLine) -> LineError | None:
    """`setup:` for `rule setup:`."""
    first = line.tokens[0]
    if line.form != "declaration" or line.at or first.kind != "NAME" or not line.mended_by("rule", 0, 0):
        return None
    hint = did_you_mean(first.word, ["play", "legal"]) or f'write "rule" or "phase" before {shown(first)}'
    return LineError(first.span, "unknown-word", f"a line cannot start with {shown(first)}", hint)


def _equals_for_is(line: BadLine) -> LineError | None:
    if line.word == "=" and "is" in line.expected:
        return LineError(line.span, "equals-for-is", '"=" does not compare', 'write "is"')
    if line.word in ("is", "to", "be") and "=" in line.expected:
        return LineError(line.span, "missing-word", f'"=" is needed here, not "{line.word}"', 'write "="')
    return None


def _chained_comparison(line: BadLine) -> LineError | None:
    if line.word not in _COMPARISONS or not line.at:
        return None
    if line.tokens[line.at - 1].word == "is" and line.word != "is":
        return LineError(line.span, "unexpected-word", f'"is" does not go with "{line.word}"', 'leave out "is"')
    if "and" in line.expected:
        hint = 'join two comparisons with "and", as in: 1 < n and n < 5'
        return LineError(line.span, "chained-comparison", "only two things can be compared at a time", hint)
    return None


def _choosing(line: BadLine) -> LineError | None:
    if line.word == "choose" and "chooses" in line.expected:
        return LineError(line.span, "unknown-word", 'write "chooses" here, or "may choose"', f"as in: {CHOICE}")
    if line.word == "chooses" and line.step[0].word == "everyone":
        hint = f'write "{CHOICE}" under "{AT_ONCE}"; leave out "at once" if they choose in turn'
        return LineError(line.span, "unexpected-word", "a choice is written for one player", hint)
    if line.word in ("simultaneously", "together") and "at" in line.expected:
        return LineError(line.span, "unknown-word", f'write "at once" here, not "{line.word}"', f"as in: {AT_ONCE}")
    if line.word == "ends" and line.step[0].word == "until" and "or" in line.expected:
        hint = "as in: until turn ends or hero leaves field:"
        return LineError(line.span, "unexpected-word", 'the part with "ends" comes first', hint)
    if line.word == "from" and line.at > 1 and line.tokens[line.at - 2].word == "and" and "," in line.expected:
        hint = 'as in: p chooses card from p.hand, "to" lane from Lane'
        return LineError(line.tokens[line.at - 2].span, "unexpected-word", 'a "," goes between two picks', hint)
    for index in range(max(line.start, line.at - 1), min(line.at + 1, len(line.tokens))):
        if line.tokens[index].word == "in" and "from" in line.expected and line.mended_by("from", index, index + 1):
            return LineError(
                line.tokens[index].span, "unexpected-word", '"from" is needed here, not "in"', 'write "from"'
            )
    if line.word in ("everyone", "chance") and "INTEGER" in line.expected:
        hint = 'write "players" for all who are still in' if line.word == "everyone" else f"as in: chance{CHOICE[1:]}"
        return LineError(line.span, "unexpected-word", f'"{line.word}" can only start a line', hint)
    return None


def _colon(line: BadLine) -> LineError | None:
    if line.word == ":" and line.mended_by("", line.at, line.at + 1) and line.token is line.tokens[-1]:
        return LineError(line.span, "unexpected-block", "this kind of line opens no block", 'remove the ":"')
    if line.word in ("then", "do") and ":" in line.expected:
        colon_follows = [token.kind for token in line.tokens[line.at + 1 : line.at + 2]] == [":"]
        hint = f'leave out "{line.word}"' if colon_follows else 'write ":"'
        return LineError(line.span, "missing-colon", f'a block starts with ":", not "{line.word}"', hint)
    then = next((index for index, token in enumerate(line.tokens[: line.at]) if token.word == "then"), None)
    if then and line.step[0].word in ("if", "else") and "else" not in [token.word for token in line.tokens[then:]]:
        return LineError(
            line.tokens[then].span, "missing-colon", 'a block starts with ":", not "then"', 'write ":" alone'
        )
    if ":" not in line.expected or not line.mended_by(":", line.at, line.at):
        return None
    return missing_colon(line.tokens[line.at - 1])


def _punctuation(line: BadLine) -> LineError | None:
    last = line.tokens[-1]
    if not line.token and last.kind in (".", ";", ",") and line.mended_by("", line.at - 1, line.at):
        return LineError(last.span, "unexpected-word", f"a line does not end in {shown(last)}", "remove it")
    is_item = line.token and line.token.kind in ("NAME", "INTEGER", "TEXT")
    if is_item and "," in line.expected and line.mended_by(",", line.at, line.at):
        return LineError(line.span, "missing-comma", 'a "," is missing before this', 'add ","')
    return None


def _parameter_type(line: BadLine) -> LineError | None:
    first = line.step[0].word
    if line.word in (",", ")") and line.expected == {":"} and line.tokens[line.at - 1].kind == "NAME":
        untyped = line.tokens[line.at - 1]
        hint = "write its type after it, as in (p: player) or (n: number)"
        return LineError(untyped.span, "missing-type", f"this does not say what {shown(untyped)} is", hint)
    if line.word == ":" and first in EXAMPLES["ability"] and line.expected == {",", ")"}:
        hint = f"leave the types out, as in: {EXAMPLES['ability'][first]}"
        return LineError(line.span, "unexpected-word", "a hook takes its types from what it hooks", hint)
    return None


def _bracket(line: BadLine) -> LineError | None:
    if line.word == "[" and "." in line.expected:
        hint = "write nth(G, n), first(G), last(G) or top(G) for one member of a group"
        name, rest = line.tokens[line.at - 1].text, line.tokens[line.at + 1 :]
        if name in line.declared:
            inside = "".join(token.text for token in takewhile(lambda token: token.kind != "]", rest))[:60]
            hint = (
                f"write {name}({inside}) for one of several zones or tracks, or nth({name}, n) for one piece in a zone"
            )
        return LineError(line.span, "unexpected-word", "square brackets only make a group, as in [a, b]", hint)
    if line.word not in (")", "]"):
        return None
    kinds = [token.kind for token in line.tokens[: line.at]]
    if kinds.count("(") + kinds.count("[") == kinds.count(")") + kinds.count("]"):
        return LineError(line.span, "unopened-bracket", "this bracket closes nothing", "remove it, or open it earlier")
    return None


def _spaced_name(line: BadLine) -> LineError | None:
    """Two words, or words with a hyphen, where something is being named."""
    if line.at != line.start + 2 or line.step[0].word not in EXAMPLES[line.inner] or line.step[1].kind != "NAME":
        return None
    end = line.at + (2 if line.word == "-" else 1)
    if end > len(line.tokens) or line.tokens[end - 1].kind != "NAME" or "+" in line.expected:
        return None
    if did_you_mean(line.word, line.expected) or not line.mended_by("", line.at, end):
        return None
    first, last = line.step[1], line.tokens[end - 1]
    hint = f"write {first.text[:40]}_{last.text[:40]}"
    return LineError(first.span.through(last.span), "bad-name", "a name is one word, with no spaces or hyphens", hint)


# The first that fits is the one reported.
MISTAKES: tuple[Callable[[BadLine], LineError | None], ...] = (
    _bad_token,
    _split_token,
    _foreign_word,
    _for_without_each,
    _bare_assignment,
    _misplaced_line,
    _bare_heading,
    _misspelt_first_word,
    _equals_for_is,
    _chained_comparison,
    _choosing,
    _colon,
    _parameter_type,
    _bracket,
    _spaced_name,
    _punctuation,
)
