"""What a card says: its `text`, or else its description, or else its rule text."""

import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.checker.tables.columns import PRINTED_COLUMNS
from interpreter.language.model.declarations import Field, Routine, Row
from interpreter.language.model.types import PLAYER
from interpreter.language.sheets.cell_values import key
from interpreter.language.syntax import tree
from interpreter.support.text_encodings import decode

_CALL = re.compile(r"\s*(\w+)\s*(?:\(([\w\s,-]*)\))?\s*")
_NUMBER = re.compile(r"-?\d+")


class Paragraph(NamedTuple):
    style: str  # one that cards.typ knows
    text: str
    caption: str = ""


def words(name: str) -> str:
    return name.replace("_", " ")


def heading(name: str) -> str:
    return words(name[:1].upper() + name[1:])


def column(row: Row, name: str) -> str:
    """A text field of this name, or else a sheet's own column."""
    field = next((field for field in row.kind.fields.values() if key(field.name) == name), None)
    if field is None:
        return row.texts.get(name, "")
    return (field.column.values[row.index] or "") if is_text(field) else ""


def is_text(field: Field) -> bool:
    return field.form == "value" and field.type.form == "text" and not field.type.is_group


def is_plain_number(row: Row, field: Field) -> bool:
    """Whether a formula's cell holds only a number, and so can be shown as one."""
    return field.form == "formula" and bool(_NUMBER.fullmatch(row.texts.get(field.name, "")))


class Wording:
    def __init__(self, game: Game) -> None:
        self._model = model_of(game)
        self._blocks: dict[str, list[str]] = {}
        files: dict[str, list[str]] = {}
        for card in ruleset_of(game).source.declarations:
            if isinstance(card, tree.Card):
                file = card.span.file
                if file not in files:
                    files[file] = decode(Path(file).read_bytes(), file).split("\n")
                self._blocks.setdefault(str(card.name.value), []).append(_block(files[file], card.span.line))

    def of(self, row: Row) -> list[Paragraph]:
        said = column(row, "text") or row.description
        paragraphs = [Paragraph("plain", said)] if said else list(self._rule_text(row))
        for field in filter(is_text, row.kind.fields.values()):
            is_shown = key(field.name) not in PRINTED_COLUMNS and field not in self._model.bookkeeping
            if is_shown and (text := field.column.values[row.index]):
                is_flavour = key(field.name) in ("flavour", "flavor")
                paragraphs.append(Paragraph("aside", text, "" if is_flavour else heading(field.name)))
        return paragraphs

    def _rule_text(self, row: Row) -> Iterator[Paragraph]:
        coded = [field for field in row.kind.fields.values() if field.form != "value"]
        for field in coded:
            text = row.texts.get(field.name)
            if not text or is_plain_number(row, field):
                continue
            calls = list(self._calls(field, text)) if field.form == "rule" else []
            if field.form == "formula" or (field.form == "rule" and sum(f.form == "rule" for f in coded) > 1):
                yield Paragraph("label", words(field.name))
            yield from calls or [Paragraph("code", text)]
        for block in self._blocks.get(row.name, ()):
            yield Paragraph("code", block)

    def _calls(self, field: Field, text: str) -> Iterator[Paragraph]:
        """Text that only runs rules, in words, with what each rule does. Any other text gives nothing."""
        players = [name for name, of in field.parameters if of == PLAYER]
        calls: list[tuple[Routine, list[str]]] = []
        for part in re.split(r"[;\n]", text):
            call = _CALL.fullmatch(part)
            rule = self._model.names.get(call[1]) if call else None
            if not call or not isinstance(rule, Routine):
                return
            arguments = [each.strip() for each in (call[2] or "").split(",") if each.strip()]
            # "You" goes without saying where it is the one who acts.
            calls.append((rule, arguments[1:] if len(players) == 1 and arguments[:1] == players else arguments))
        for index, (rule, arguments) in enumerate(calls):
            yield Paragraph("action", heading(rule.name) + (f": {words(', '.join(arguments))}" if arguments else ""))
            if rule.description and all(later is not rule for later, _ in calls[index + 1 :]):
                yield Paragraph("gloss", rule.description)


def _block(lines: list[str], number: int) -> str:
    """What is written under a `card` line, or after its colon."""
    below = takewhile(lambda line: not line[:1].strip() or line.startswith("#"), lines[number:])
    kept = [line.expandtabs(4) for line in below if line.strip() and not line.lstrip().startswith("#")]
    return textwrap.dedent("\n".join(kept)) or re.split(r'["”]\s*:', lines[number - 1], maxsplit=1)[-1].strip()
