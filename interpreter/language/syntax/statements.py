"""Lark's parse of a statement to its node."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from interpreter.diagnostics import Span
from interpreter.language.syntax import tree
from interpreter.language.syntax.blocks import BlockReader, misplaced_else
from interpreter.language.syntax.expressions import is_expression, listed_names, name, new_name, span_of, text
from interpreter.language.syntax.grammar import Parse
from interpreter.language.syntax.lexer import BEFORE_TEMPLATE, LineError, Token


class _Else(NamedTuple):
    """An `else` line, until it is joined to its `if`."""

    word: Token
    condition: tree.Expression | None
    body: tree.Block


class StatementReader(BlockReader):
    def statements(self, colon: Token, inline: Parse | None) -> tree.Block:
        return self.join_branches(self.block(colon, inline, "statement"))

    def join_branches(self, nodes: list[Any]) -> tree.Block:
        """Makes one If of an `if` and the `else` lines after it."""
        chains: list[list[Any]] = []
        for node in nodes:
            last = chains[-1][-1] if chains else None
            if not isinstance(node, _Else):
                chains.append([node])
            elif isinstance(last, tree.If) or (isinstance(last, _Else) and last.condition):
                chains[-1].append(node)
            elif not isinstance(last, tree.Broken):
                self.report(misplaced_else(node.word).diagnostic)
                chains.append([tree.Broken(node.word.span, ())])
        return tuple(_joined(*chain) if len(chain) > 1 else chain[0] for chain in chains)

    def statement(self, part: Parse) -> tree.Statement | _Else:
        parts = part.children
        match part.rule:
            case "if":
                condition = self.expression(parts[1])
                return tree.If(span_of(parts[:-2]), ((condition, self.statements(*parts[-2:])),), ())
            case "else":
                return _Else(parts[0], self.optional(parts[2]), self.statements(*parts[-2:]))
            case "for_each":
                return self._loop(parts, "at once" if parts[5] else "each", parts[2], parts[4])
            case "repeat_times":
                return self._loop(parts, "times", None, parts[1])
            case "repeat":
                return self._loop(parts, parts[1].word if parts[1] else "forever", None, parts[2])
            case "take_turns":
                return self._loop(parts, "turns", parts[5], parts[3])
            case "menu":
                span, chooser = span_of(parts[:-2]), self._chooser(parts[0], parts[2])
                entries = self.good_nodes(parts[-2], parts[-1], "entry")
                return tree.Menu(span, chooser, entries) if entries else tree.Broken(span, ())
            case "lasting":
                return self._lasting(span_of(parts[:-2]), parts)
        return self._simple(part.rule, span_of(parts), parts)

    def entry(self, part: Parse) -> tree.Entry:
        label, picks, guard, colon, inline = parts = part.children
        member, source, more = self._picks(picks) if picks else (None, None, ())
        header = label.content, member, source, more, self.clause(guard)
        return tree.Entry(span_of(parts[:-2]), *header, self.statements(colon, inline))

    def _picks(self, picks: Parse | None) -> tuple[tree.Name, tree.Expression, tuple[tree.Part, ...]]:
        found, word = [], ""
        while picks:
            member, _, source, _, joining, rest = picks.children
            found.append(tree.Part(span_of([member, source]), word, new_name(member), self.expression(source)))
            picks, word = rest, joining.content if joining else ""
        return found[0].name, found[0].source, tuple(found[1:])

    def _simple(self, rule: str, span: Span, parts: list[Any]) -> tree.Statement:
        value = self.expression
        match rule:
            case "let":
                return tree.Let(span, new_name(parts[1]), value(parts[3]))
            case "set":
                return tree.Assign(span, "set", value(parts[1]), value(parts[3]))
            case "add":
                return tree.Assign(span, parts[0].word, value(parts[3]), value(parts[1]))
            case "give":
                return tree.Command(span, "give", value(parts[1]))
            case "choose" | "may_choose":
                who, *words, amount, picks, asking = parts
                chooser, may = self._chooser(who, asking), rule == "may_choose"
                if may and words[1]:
                    chooser = attrs.evolve(chooser, secretly=True)
                return tree.Choose(span, chooser, may, self._amount(amount), *self._picks(picks))
            case "roll":
                _, many, rolled, _, source, _, _, audience = parts
                return tree.Roll(span, self.optional(many), new_name(rolled), value(source), self.optional(audience))
            case "leave_loop":
                return tree.Command(span, parts[0].word, None)
            case "do_nothing":
                return tree.Command(span, "do nothing", None)
            case "end":
                return tree.Command(span, "end", self._play_or(name(parts[1])))
            case "expect":
                return self._expect(span, parts[1], parts[2])
            case "answer":
                return tree.Cue(span, "answer chance" if parts[1] else "answer", tuple(map(text, parts[2::2])))
            case "run":
                return tree.Command(span, "run", self._play_or(value(parts[0])))
        return tree.Action(span, rule, tuple(self._action_parts(parts)))

    def _action_parts(self, parts: list[Any]) -> Iterator[tree.Expression | tree.Template | bool | None]:
        word = ""
        for part in parts:
            if part is None or (isinstance(part, Token) and part.type == "EVERYONE"):
                yield None
            elif not is_expression(part):
                if isinstance(part, Parse):
                    yield next(self._action_parts(part.children), True)
            elif word in BEFORE_TEMPLATE:
                yield self.template(part)
            else:
                yield new_name(part) if word == "as" else self.expression(part)
            word = part.word if isinstance(part, Token) and not is_expression(part) else ""

    def _play_or(self, operand: tree.Expression) -> tree.Expression:
        """`play` is a keyword, so it may be in any letter case."""
        if isinstance(operand, tree.Name) and operand.text.lower() == "play" and operand.text not in self.declared:
            return tree.Name(operand.span, "play")
        return operand

    def _loop(self, parts: list[Any], form: Any, member: Token | None, operand: Parse | None) -> tree.Loop:
        header = span_of(parts[:-2]), form, new_name(member) if member else None, self.optional(operand)
        return tree.Loop(*header, self.statements(*parts[-2:]))

    def _lasting(self, span: Span, parts: list[Any]) -> tree.Lasting:
        changes = self.good_nodes(parts[-2], parts[-1], "change")
        for change in changes:
            if isinstance(change, tree.Setting):
                message = '"set" cannot be made to last a while'
                hint = 'under "until", write hooks: before, after, instead of, adjust or offer'
                self.report(LineError(change.span, "misplaced-line", message, hint).diagnostic)
        until, leaves = name(parts[1]) if isinstance(parts[1], Token) else None, parts[-3]
        piece, zones = (name(leaves.children[0]), listed_names(leaves.children[2])) if leaves else (None, ())
        return tree.Lasting(span, until, piece, zones, tuple(hook for hook in changes if isinstance(hook, tree.Hook)))

    def _chooser(self, part: Parse, asking: Parse | None) -> tree.Chooser:
        who, secretly = part.children
        player = self.expression(who) if is_expression(who) else None
        return tree.Chooser(span_of(part.children), player, bool(secretly), self.text_clause(asking))

    def _amount(self, part: Parse | None) -> tree.Amount | None:
        if not part:
            return None
        parts, span = part.children, span_of(part.children)
        if part.rule == "any_amount":
            return tree.Amount(span, None, None, False)
        if len(parts) == 1:
            least, most = self.expressions(parts[0].children[::2])
            return tree.Amount(span, least, most, False)
        return tree.Amount(span, None, self.expression(parts[1]), bool(parts[0]))

    def _expect(self, span: Span, condition: Parse | Token, because: Parse | None) -> tree.Statement:
        if isinstance(condition, Parse) and condition.rule == "offered":
            label, negated, _ = condition.children
            if isinstance(label, Token) and label.kind == "TEXT":
                self.text_clause(because)
                return tree.Cue(span, "not offered" if negated else "offered", (text(label),))
        return tree.Expect(span, self.expression(condition), self.text_clause(because))


def _joined(first: tree.If, *rest: _Else) -> tree.If:
    branches = [(other.condition, other.body) for other in rest if other.condition]
    return tree.If(first.span, (*first.branches, *branches), () if rest[-1].condition else rest[-1].body)
