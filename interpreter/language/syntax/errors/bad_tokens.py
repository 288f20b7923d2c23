"""What is wrong with a stretch of text that is no word, number, text or sign of the language."""

import re

from interpreter.language.syntax.errors.usage_examples import FOREIGN_SIGNS
from interpreter.language.syntax.lexer import OPENING_QUOTES, LineError, Token


def shown(token: Token) -> str:
    """The token in quotes, cut short if it is long."""
    text = token.content if token.kind == "TEXT" else token.text
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'


def explain_token(token: Token) -> LineError:
    text, span = token.text, token.span
    if text[0] in OPENING_QUOTES:
        return LineError(span, "unclosed-text", "this text has no closing quote", 'end it with " on the same line')
    if text[0] in "'‘’":
        if len(text) > 1 and not span.quote[: span.start][-1:].isalnum():
            return LineError(span, "single-quotes", "text goes in double quotes", f'write "{text[1:-1][:40]}"')
        return LineError(
            span, "single-quotes", "an apostrophe can only stand inside a text", "write p.hand for p's hand"
        )
    if re.fullmatch(r"[0-9]+(,[0-9]{3})+", text):
        return thousands(token, token)
    if re.fullmatch(r"[0-9.,]+[0-9]", text):
        hint = "numbers are whole: count in smaller units, or multiply and then divide"
        return LineError(span, "bad-number", f"{shown(token)} is not a whole number", hint)
    if text in FOREIGN_SIGNS:
        return foreign_sign(token, text)
    if text[0].isalnum() or text[0] == "_":
        hint = "a name starts with a letter, and a number has only the digits 0 to 9"
        return LineError(span, "bad-name", f"{shown(token)} is neither a name nor a number", hint)
    if text.isprintable():
        return LineError(
            span, "unknown-sign", f"{shown(token)} has no meaning here", "remove it, or put text in quotes"
        )
    called = f"U+{ord(text[0]):04X}"
    return LineError(span, "unknown-sign", f"there is an invisible character here ({called})", "remove it")


def foreign_sign(token: Token, sign: str) -> LineError:
    span = token.span._replace(length=len(sign))
    return LineError(span, "foreign-sign", f'the rule language has no "{sign}"', FOREIGN_SIGNS[sign])


def thousands(first: Token, last: Token) -> LineError:
    span = first.span.through(last.span)
    hint = f"write {span.text.replace(',', '')[:40]}"
    return LineError(span, "bad-number", "a number is written without commas", hint)
