"""Lark's parse of an expression or a template to its nodes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.syntax import tree
from interpreter.language.syntax.grammar import Failure, Form, Parse, grammar
from interpreter.language.syntax.keywords import EXPRESSION_WORDS, PRONOUNS
from interpreter.language.syntax.lexer import LineError, Token, stretch, tokenize, unescaped, within

Part = Parse | Token

_CONSTANTS = {"yes": True, "no": False, "nothing": None}
_EXPRESSION_RULES = {
    "grouped", "member", "call", "named", "where", "binary", "range", "unary", "conditional", "list", "offered",
}  # fmt: skip
_TEMPLATE_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*+\}|[{}]|[^{}]+")
_ESCAPED_TEXT = re.compile(r'\\"([^"]*)\\"')


def span_of(parts: Sequence[Any]) -> Span:
    """From the first token of these parts to the last."""
    return stretch(_edge(parts, 1), _edge(parts, -1))


def _edge(parts: Sequence[Any], step: int) -> Token:
    while True:
        part = parts[0 if step == 1 else -1] or next(filter(None, parts[::step]))
        if isinstance(part, Token):
            return part
        parts = part.children


def is_expression(part: Part) -> bool:
    """Otherwise it is a keyword, a sign or a clause."""
    if isinstance(part, Parse):
        return part.rule in _EXPRESSION_RULES
    return part.type in ("NAME", "INTEGER", "TEXT") or part.word in _CONSTANTS


def number(token: Token) -> int:
    digits = token.text.lstrip("0") or "0"
    if len(digits) > len(str(limits.LARGEST_NUMBER)) or int(digits) > limits.LARGEST_NUMBER:
        hint = f"the largest is {limits.LARGEST_NUMBER}"
        raise LineError(token.span, "number-too-large", "this number is too large", hint)
    return int(digits)


def name(token: Token) -> tree.Name:
    return tree.Name(token.span, token.text)


def listed_names(part: Parse) -> tuple[tree.Name, ...]:
    return tuple(map(name, part.children[::2]))


def new_name(token: Token) -> tree.Name:
    """A name that is being given to something other than a field."""
    if token.text in EXPRESSION_WORDS:
        raise reserved(token, "a name")
    return name(token)


def new_names(part: Parse | None) -> tuple[tree.Name, ...]:
    return tuple(map(new_name, part.children[::2])) if part else ()


def reserved(token: Token, use: str, instead: str = "") -> LineError:
    message = f'"{token.text}" is a word of the rule language, so it cannot be used as {use}'
    hint = f'choose another name, such as "{instead or token.text.capitalize()}"'
    return LineError(token.span, "reserved-word", message, hint)


def text(token: Token) -> tree.Constant:
    return tree.Constant(token.span, token.content)


class ExpressionReader:
    def __init__(self, declared: frozenset[str]) -> None:
        self.declared = declared

    def parse(self, tokens: Sequence[Token], form: Form) -> Part:
        if len(tokens) > limits.LINE_WORDS:
            message = f"this line has more than {limits.LINE_WORDS:,} words and signs"
            raise LineError(tokens[0].span, "line-too-long", message, "split it, or put a long list in a table")
        parsed = grammar().parse(tokens, form, self.declared)
        if isinstance(parsed, Failure):
            from interpreter.language.syntax.errors.messages import explain

            raise explain(tokens, form, parsed, self.declared)
        return parsed

    def expression(self, part: Part, depth: int = 1) -> tree.Expression:
        while isinstance(part, Parse) and part.rule == "grouped":
            part = part.children[1]
        if depth > limits.EXPRESSION_NESTING:
            message = f"this expression is more than {limits.EXPRESSION_NESTING} levels deep"
            raise LineError(span_of([part]), "nested-too-deeply", message, 'work out a part of it first, with "let"')
        if isinstance(part, Token):
            return self._atom(part)
        parts, depth = part.children, depth + 1
        operator: Any
        match part.rule:
            case "member":
                return tree.Member(span_of(parts), self.expression(parts[0], depth), name(parts[2]))
            case "call":
                callee, arguments = self.expression(parts[0], depth), self.expressions(parts[2:-1:2], depth)
                return tree.Call(span_of(parts), callee, arguments)
            case "named":
                return tree.Named(span_of(parts), self.expression(parts[0], depth), new_name(parts[2]))
            case "where":
                group, condition = self.expressions(parts[::2], depth)
                return tree.Where(span_of(parts), group, condition)
            case "binary" | "range":
                operator, operands = " ".join(token.word for token in parts[1:-1]), [parts[0], parts[-1]]
            case "unary":
                operator, operands = parts[0].word, parts[1:]
            case "conditional":
                operator, operands = "if", parts[1::2]
            case "list":
                operator, operands = "list", parts[1:-1:2]
            case _:
                message = '"offered" can only be used to test a label, in a line of its own'
                raise LineError(span_of(parts), "misplaced-offered", message, 'write it as: expect "Label" offered')
        return tree.Operation(span_of(parts), operator, self.expressions(operands, depth))

    def expressions(self, parts: Iterable[Part], depth: int = 1) -> tuple[tree.Expression, ...]:
        built = []
        for part in parts:  # a comprehension would add a frame to each level
            built.append(self.expression(part, depth))
        return tuple(built)

    def optional(self, part: Part | None) -> tree.Expression | None:
        return self.expression(part) if part else None

    def clause(self, part: Parse | None) -> tree.Expression | None:
        """What follows the word of an `if` clause."""
        return self.expression(part.children[1]) if part else None

    def text_clause(self, part: Parse | None) -> tree.Template | None:
        """What follows `because` or `asking`."""
        return self.template(part.children[1]) if part else None

    def template(self, token: Token) -> tree.Template:
        parts: list[str | tree.Expression] = []
        words: list[str] = []
        for found in _TEMPLATE_PIECE.finditer(token.text, 1, len(token.text) - 1):
            piece = found[0]
            if piece in ("{{", "}}"):
                words.append(piece[0])
            elif piece[0] in "{}":
                parts += ["".join(words), self._placeholder(piece, token.origin, token.start + found.start())]
                words.clear()
            else:
                words.append(unescaped(piece))
        return tree.Template(token.span, tuple(part for part in [*parts, "".join(words)] if part != ""))

    def _placeholder(self, piece: str, origin: Span, start: int) -> tree.Expression:
        tokens, comment = tokenize(_ESCAPED_TEXT.sub(r' "\1" ', piece[1:-1]), origin, start + 1)
        if comment or not tokens:
            message = "this curly bracket has no partner" if len(piece) == 1 else "these curly brackets hold no value"
            hint = "write a value between them, as in {p.score}; for the brackets themselves, write {{ and }}"
            raise LineError(within(origin, start, len(piece)), "bad-template", message, hint)
        return self.expression(self.parse(tokens, "source"))

    def _atom(self, token: Token) -> tree.Expression:
        if token.type == "NAME":
            spoken_for = token.word in PRONOUNS and token.text not in self.declared
            return tree.Name(token.span, token.word if spoken_for else token.text)
        if token.type == "TEXT":
            return text(token)
        return tree.Constant(token.span, number(token) if token.type == "INTEGER" else _CONSTANTS[token.word])
