"""Lark's parse of a declaration, or of a line inside one, to its node."""

from typing import Any

import attrs

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.syntax import table_rows, tree
from interpreter.language.syntax.blocks import missing_colon
from interpreter.language.syntax.expressions import (
    listed_names,
    name,
    new_name,
    new_names,
    number,
    reserved,
    span_of,
    text,
)
from interpreter.language.syntax.grammar import Form, Parse
from interpreter.language.syntax.keywords import STATEMENT_WORDS
from interpreter.language.syntax.lexer import LineError, Token
from interpreter.language.syntax.statements import StatementReader


class Reader(StatementReader):
    """Reads lines of every form."""

    def __init__(self, declared: frozenset[str]) -> None:
        super().__init__(declared)
        self.sheets: dict[tree.Name, tuple[tree.Constant, str | None]] = {}  # each deck's file and worksheet

    def build(self, form: Form, part: Parse) -> Any:
        if form == "statement":
            return self.statement(part)
        if form == "entry":
            return self.entry(part)
        parts, about = part.children, self.description
        has_block = len(parts) > 2 and isinstance(parts[-2], Token) and parts[-2].kind == ":"
        span = span_of(parts[:-2] if has_block and part.rule != "values" else parts)
        node = self._line(part.rule, span, parts) or self._declaration(part.rule, span, parts)
        return attrs.evolve(node, description=about) if about and isinstance(node, tree.Declaration) else node

    def _declaration(self, rule: str, span: Span, parts: list[Any]) -> tree.Declaration:
        match rule:
            case "game":
                return tree.Title(span, parts[1].content)
            case "players":
                return tree.Players(span, number(parts[1]), number(parts[3] or parts[1]))
            case "use":
                return tree.Use(span, text(parts[1]))
            case "option":
                _, called, per, _, defaults, _, allowed = parts
                values = self._several(defaults), self._several(allowed) if allowed else ()
                return tree.Option(span, new_name(called), self._per(per), *values)
            case "variant":
                return tree.Variant(span, new_name(parts[1]), self._changes(parts))
            case "values":
                members = new_names(parts[3])
                return tree.Values(span, new_name(parts[1]), members)
            case "kind":
                return tree.Kind(span, new_name(parts[1]), self._fields(parts))
            case "table_deck":
                names = new_name(parts[1]), name(parts[3])
                table = table_rows.read_rows(self.take_block(), self.report, self.strays.append)
                return tree.Deck(span, *names, table)
            case "sheet_deck":
                deck = tree.Deck(span, new_name(parts[1]), name(parts[3]), None)
                self.sheets[deck.name] = text(parts[5]), parts[7].content if parts[7] else None
                return deck
            case "zone":
                _, called, per, _, seen, kind, _, _, _, refill = parts
                visibility: Any = " ".join(token.word for token in seen.children)
                details = self._per(per), visibility, kind and name(kind), refill and name(refill)
                return tree.Zone(span, new_name(called), *details)
            case "track":
                _, called, per, _, holds, _, start, *notes = parts
                said = {note.children[-1].word for note in notes[1::2] if isinstance(note.children[-1], Token)}
                zones = (note.children[-1] for note in notes[1::2] if isinstance(note.children[-1], Parse))
                leaving = tuple(zone for listed in zones for zone in listed_names(listed))
                header = new_name(called), self._per(per), _type(holds) if holds else None, self.optional(start)
                return tree.Track(span, *header, "private" in said, "moving" in said, leaving)
            case "hook_order":
                return tree.HookOrder(span, parts[3].word, bool(parts[-1]))
            case "rule" | "formula":
                if rule == "rule" and parts[1].text in STATEMENT_WORDS:
                    raise reserved(parts[1], f"the name of a {parts[0].word}", f"{parts[1].text}_step")
                signature = new_name(parts[1]), _parameters(parts[2])
                return tree.Routine(span, parts[0].word, *signature, self._body(*parts[3:]))
            case "play" | "legal":
                itself = tree.Name(parts[0].span, rule)
                return tree.Routine(span, parts[0].word, itself, (), self.statements(*parts[1:]))
            case "card":
                return tree.Card(span, text(parts[1]), self.good_nodes(parts[2], parts[3], "card_line"))
            case "always":
                check = tree.Expect(span, self.expression(parts[1]), self.text_clause(parts[2]))
                return tree.Always(span, check)
            case "show":
                _, label, subject, _, value, most, guard, *notes = parts
                _, per, _, keys = subject.children if subject else [None] * 4
                said = {note.children[0].word for note in notes[1::2]}
                about_it = per and name(per), new_names(keys)
                figures = self.optional(most and most.children[2]), self.clause(guard)
                audience = "private" in said, "at" in said, "public" in said
                return tree.Show(span, text(label), *about_it, self.expression(value), *figures, *audience)
            case "hide":
                return tree.Hide(span, listed_names(parts[1]))
            case "example":
                settings = tuple(self._setting(part.children) for part in parts[3:-2:2] if part)
                return tree.Example(span, parts[1].content, settings, self.statements(*parts[-2:]))
        return tree.Strategy(span, new_name(parts[1]), self.good_nodes(parts[2], parts[3], "advice"))

    def _line(self, rule: str, span: Span, parts: list[Any]) -> tree.Node | None:
        """A hook, or another line that stands inside a declaration."""
        match rule:
            case "hook":
                *_, target, guard, colon, inline = parts
                header = *_target(target), self.clause(guard)
                return tree.Hook(span, parts[0].word, *header, self.statements(colon, inline))
            case "adjust":
                _, target, how, amount, guard = parts
                header = *_target(target), self.clause(guard)
                return tree.Hook(span, how.word, *header, self.expression(amount))
            case "offer":
                span = span_of([*parts[:3], *parts[3].children[:-2]])
                return tree.Hook(span, "offer", *_target(parts[2]), None, self.entry(parts[3]))
            case "setter":
                return tree.Setting(span, name(parts[1]), self._several(parts[3]))
            case "cell_setter":
                return tree.CellSetting(span, name(parts[3]), self._several(parts[5]), text(parts[1]))
            case "field":
                called, _, holds, parameters, _, default = parts
                details = _type(holds), _parameters(parameters), self.optional(default)
                return tree.Field(span, name(called), *details)
            case "active":
                return tree.Active(span, listed_names(parts[2]), self.clause(parts[3]))
            case "card_field":
                return tree.CardField(span, name(parts[0]), self._body(*parts[1:]))
            case "preference":
                return tree.Preference(span, parts[0].word, tuple(map(text, parts[1:-1:2])), self.clause(parts[-1]))
        return None

    def _per(self, part: Parse | None) -> tuple[tree.Expression, ...]:
        keys = []
        while part:
            _, key, part = part.children
            keys.append(self.expression(key))
        return tuple(keys)

    def _body(self, sign: Token, part: Any) -> tree.Block | tree.Expression:
        return self.expression(part) if sign.kind == "=" else self.statements(sign, part)

    def _several(self, part: Parse) -> tuple[tree.Expression, ...]:
        return self.expressions(part.children[::2] if part.rule == "several" else [part])

    def _setting(self, parts: list[Any]) -> tree.Setting:
        if parts[0].kind == "TEXT":
            return tree.CellSetting(span_of(parts), name(parts[2]), self.expressions(parts[4:]), text(parts[0]))
        return tree.Setting(span_of(parts), name(parts[0]), self.expressions(filter(None, parts[2:])))

    def _changes(self, parts: list[Any]) -> tuple[Any, ...]:
        """A variant that is only a flag has no colon. With one, its lines may just have lost their indent."""
        line = self.owner
        if not parts[2]:
            if line.children:
                raise missing_colon(parts[1])
            return ()
        if not (parts[3] or line.children or line.rows):
            hint = 'indent the lines that belong to it; or, if it is only a flag, leave out the ":"'
            raise LineError(parts[2].span, "missing-block", "nothing is indented under this line", hint)
        return self.good_nodes(parts[2], parts[3], "change")

    def _fields(self, parts: list[Any]) -> tuple[Any, ...]:
        """A kind needs no fields, so both its colon and its block may be left out."""
        if self.owner.children and not parts[2]:
            raise missing_colon(parts[1])
        return tuple(self.block(parts[2], parts[3], "field")) if parts[3] or self.owner.children else ()


def _target(part: Parse) -> tuple[tree.Name, tuple[tree.Name, ...]]:
    parameters = next((child for child in part.children if isinstance(child, Parse)), None)
    return name(part.children[0]), new_names(parameters)


def _parameters(part: Parse | None) -> tuple[tree.Parameter, ...]:
    each = [parameter.children for parameter in part.children[1:-1:2]] if part else []
    return tuple(tree.Parameter(span_of(parts), new_name(parts[0]), _type(parts[2])) for parts in each)


def _type(part: Parse, depth: int = 1) -> tree.TypeName:
    word, _, inner = part.children
    if depth > limits.EXPRESSION_NESTING:
        raise LineError(word.span, "nested-too-deeply", f"this type is more than {depth - 1} levels deep")
    of = _type(inner, depth + 1) if inner else None
    return tree.TypeName(span_of(part.children), name(word), of)
