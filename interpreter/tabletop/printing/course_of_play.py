"""The chapters of the reference that follow the rules as they run: setup, play, a turn and winning."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from interpreter.language.model import nodes
from interpreter.language.model.calls import reached, rule_run
from interpreter.language.model.declarations import Model, Option, Routine, format_value
from interpreter.language.model.nodes import Apply, Block, Const, Operator, Stmt, blocks_of
from interpreter.support.english import counted, listed
from interpreter.tabletop.printing.settled import can_apply, is_never, live, live_blocks, live_lines
from interpreter.tabletop.printing.steps import Steps, Unworded
from interpreter.tabletop.printing.wording import heading, words

_OUTCOMES = {
    "wins": "A win",
    "loses": "A loss",
    "tie": "A tie",
    "everyone wins": "Everyone wins",
    "everyone loses": "Everyone loses",
}
_DEEPEST = 30  # of calls that are followed; what lies deeper is left to the list of other rules


class Item(NamedTuple):
    term: str
    facts: str
    description: str
    style: Literal["entry", "point", "code"] = "entry"
    depth: int = 0


class CourseOfPlay:
    """Each routine is told once, where it is first met. `told` holds those."""

    def __init__(self, model: Model, play: Routine, played: list[Routine]) -> None:
        self._model = model
        self.told = {play}
        start = next((at for at, line in enumerate(play.body) if _starts_play(line)), len(play.body))
        rest = play.body[start:]
        deciders = [
            each
            for each in played
            if (not each.hook or can_apply(each.hook))
            and any(isinstance(line, nodes.Ending) for line in live_lines(each.body))
        ]
        turn = _turn(rest)
        setup = list(self._setup(play.body[:start], 0))
        self._kept_for_winning = {each for each in deciders if each.form != "phase" and not _has_choices(each.body)}
        opening = [Item("", "", text) for text in (play.description, " ".join(_repeats(rest))) if text]
        self._turn_body = turn.body if turn else None
        around = list(self._outline(rest, 0))
        within = list(self._outline(turn.body, 0)) if turn else []
        self.chapters = {
            "Setup": setup,
            "How to play": opening + around,
            "A turn": within,
            "Winning": list(dict.fromkeys(self._winning(deciders))),
        }

    def _setup(self, block: Block, depth: int, stop_if_stuck: bool = False) -> Iterator[Item]:
        """A line that has no words is left to the comment above its rule. Failing that, it is shown as written."""
        for line in live(block):
            rule = rule_run(line)
            if rule and rule not in self.told and depth < _DEEPEST and not (rule.parameters and not rule.description):
                self.told.add(rule)
                if not rule.parameters:
                    yield from self._setup(rule.body, depth + 1, stop_if_stuck or bool(rule.description))
                if rule.description:
                    yield Item("", "", rule.description)
                continue
            try:
                yield from (Item("", "", sentence, "point") for sentence in Steps(self._model).sentences(line))
            except Unworded:
                if stop_if_stuck:
                    return
                yield from _as_written(line)

    def _outline(self, block: Block, depth: int, calls: int = 0) -> Iterator[Item]:
        for line in live(block):
            if isinstance(line, nodes.Loop) and line.body is self._turn_body:
                continue
            if isinstance(line, nodes.Menu) and len(labels := _labels(line)) > 1:
                yield Item("", "", f"The choices are {listed(labels)}.", depth=depth)
            rule = rule_run(line)
            if rule and rule not in self.told and rule not in self._kept_for_winning and calls < _DEEPEST:
                self.told.add(rule)
                is_turn = rule.name.lower() == "turn" and self._turn_body is not None  # it has its own chapter
                is_shown = not is_turn and (bool(rule.description) or rule.form == "phase")
                if is_shown or rule.description:
                    yield Item("" if is_turn else heading(rule.name), "", rule.description, depth=depth)
                yield from self._outline(rule.body, min(depth + is_shown, 2), calls + 1)
            for inner in live_blocks(line):
                yield from self._outline(inner, depth, calls)

    def _winning(self, deciders: list[Routine]) -> Iterator[Item]:
        endings: list[nodes.Ending] = []
        for rule in deciders:
            own = [line for line in live_lines(rule.body) if isinstance(line, nodes.Ending)]
            endings += own
            yield from map(self._ending, own)
            if rule.description and rule not in self.told:
                yield Item("", "", rule.description, depth=1)
            self.told.add(rule)
        # Options are constants by now, so only the line's own words tell which ones it uses.
        used = {word for line in endings for word in re.findall(r"\w+", re.sub('"[^"]*"', "", line.span.quote))}
        for name, each in self._model.names.items():
            if name in used and isinstance(each, Option) and not each.per_player:
                value = words(format_value(self._model.plain(each.value[0], each.type)))
                yield Item(heading(name), value, each.description)
            elif name in used and isinstance(each, Routine) and each.form == "formula" and each.description:
                self.told.add(each)
                yield Item(heading(name), "", each.description)

    def _ending(self, line: nodes.Ending) -> Item:
        if not line.reason:
            plain = "The game can end in a tie." if line.verb == "tie" else ""
            return Item("", "", plain, "point") if plain else Item("", "", line.span.quote.strip(), "code")
        reason = "".join(part if isinstance(part, str) else _blank(part) for part in line.reason.parts)
        when = " at the end" if self._model.play and line is self._model.play.body[-1] else ""
        return Item("", "", f"{_OUTCOMES[line.verb]}{when}: {reason.rstrip('.')}.", "point")


def _blank(part: nodes.Expr) -> str:
    if part.type.form == "player":
        return "a player"
    return str(part.value) if isinstance(part, Const) and part.type.form == "number" else "…"


def _labels(menu: nodes.Menu) -> list[str]:
    return list(dict.fromkeys(f"“{entry.label}”" for entry in menu.entries if not is_never(entry.condition)))


def _as_written(line: Stmt, depth: int = 0) -> Iterator[Item]:
    """With its blocks. An `else` has no place of its own, so it is put back."""
    yield Item("", "", line.span.quote.strip(), "code", depth)
    if isinstance(line, nodes.Branch):
        parts = [(condition.span, body) for condition, body in line.branches] + [(None, line.otherwise)]
    elif isinstance(line, nodes.Menu):
        parts = [(entry.span, entry.body) for entry in line.entries]
    else:
        parts = [(line.span, block) for block in blocks_of(line)]
    for number, (opening, block) in enumerate(parts):
        if opening and opening.line != line.span.line and (number or isinstance(line, nodes.Menu)):
            yield Item("", "", opening.quote.strip(), "code", depth)
        elif not opening and block and not block[0].span.quote.lstrip().startswith("else"):
            yield Item("", "", "else:", "code", depth)
        for inner in block:
            if inner.span.line not in (line.span.line, opening and opening.line):
                yield from _as_written(inner, depth + (not inner.span.quote.lstrip().startswith("else")))


def _all_lines(block: Block) -> Iterator[Stmt]:
    """With those of the rules that it runs."""
    yield from live_lines(block)
    for routine in reached(map(rule_run, live_lines(block))):
        yield from live_lines(routine.body)


def _has_choices(block: Block) -> bool:
    return any(isinstance(line, nodes.Choose | nodes.Menu) and line.chooser.player for line in _all_lines(block))


def _is_turns(line: Stmt) -> bool:
    return isinstance(line, nodes.Loop) and line.form == "turns"


def _starts_play(line: Stmt) -> bool:
    if (rule := rule_run(line)) and rule.name.lower().replace("_", "") == "setup":
        return False
    return _has_choices((line,)) or any(
        _is_turns(each) or isinstance(each, nodes.Ending) for each in _all_lines((line,))
    )


def _turn(block: Block) -> nodes.Loop | None:
    """The loop that runs a turn: one that calls a rule of that name, or else the only `take turns` of the game."""
    loops = sorted((each for each in _all_lines(block) if isinstance(each, nodes.Loop)), key=lambda each: each.span)
    for loop in loops:
        rules = map(rule_run, live_lines(loop.body, into_loops=False))
        if any(rule and rule.name.lower() == "turn" for rule in rules):
            return loop
    turns = [loop for loop in loops if _is_turns(loop)]
    return turns[0] if len(turns) == 1 and turns[0] in list(live_lines(block)) else None


def _certain_lines(block: Block) -> Iterator[Stmt]:
    for line in live(block):
        if isinstance(line, nodes.Loop):
            yield from _certain_lines(line.body)
        elif not isinstance(line, nodes.Branch):
            yield line


def _repeats(block: Block) -> Iterator[str]:
    for line in live(block):
        if not isinstance(line, nodes.Loop) or not _has_choices((line,)):
            continue
        own = live_lines(line.body, into_loops=False)
        stops = any(isinstance(each, nodes.LeaveLoop) and each.verb == "stop" for each in own)
        ends = any(isinstance(each, nodes.Ending) for each in _all_lines(line.body))
        # Such a loop may be a mere limit, whose later rounds do nothing.
        idles = not any(_has_choices((each,)) for each in _certain_lines(line.body))
        most = "up to " if stops or ends or idles else ""
        rules = [words(rule.name).lower() for each in line.body if (rule := rule_run(each))]
        match line.form, line.operand:
            case "turns", nodes.Read(local=first) | nodes.ZoneOrTrack(of=first, key=None):
                yield f"Players take turns, starting with the {words(first.name)}."
            case "turns", _:
                yield "Players take turns."
            case "times", Const(value=int() as times):
                noun = rules[0] if rules in (["turn"], ["deal"], ["hand"], ["trick"]) else "round"
                yield f"Play {most}{counted(times, noun)}."
            case "each", Apply(operator=Operator.RANGE, operands=(Const(value=1), Const(value=int() as times))) if (
                line.local and len(line.local.name) > 2
            ):
                yield f"Play {most}{counted(times, words(line.local.name))}."
