"""Gathers what is to be printed, and has Typst set it. Users' text reaches Typst only as JSON, never as markup."""

import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import attrs
import typst

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, UsageError, printable
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Row
from interpreter.support.english import counted, listed
from interpreter.tabletop.printing.faces import Data, face
from interpreter.tabletop.printing.images import unreadable
from interpreter.tabletop.printing.piece_counts import piles
from interpreter.tabletop.printing.reference import sections
from interpreter.tabletop.printing.wording import Wording, words

_CARDS_ON_A_PAGE = 9
_FACES_IN_A_BATCH = 300
_COMPILES_REMEMBERED = 10  # Typst frees its work on a document only after this many others


@attrs.frozen
class Document:
    pdf: bytes
    warnings: list[Diagnostic]


def typeset(game: Game, copies: Counter[Row], images: Mapping[Row, Path], paper: str) -> Document:
    if copies.total() > limits.PRINTED_CARDS:
        raise UsageError(
            f"that is {copies.total():,} cards, and a PDF holds at most {limits.PRINTED_CARDS:,};"
            f' lower some with --copies, as in --copies "{copies.most_common(1)[0][0].name}=10"'
        )
    rows = list(+copies)
    names = {path: f"image-{index}{path.suffix.lower()}" for index, path in enumerate(dict.fromkeys(images.values()))}
    pictured = {row: names[path] for row, path in images.items()}
    data = _cleaned(_data(game, rows, copies, pictured) | {"paper": paper})
    data["characters"] = sorted(_characters(data))
    # Typst can read nothing outside this folder.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for template in Path(__file__).parent.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)
        for path, copy in names.items():
            shutil.copyfile(path, folder / copy)
        try:
            pdf, crowded, missing = _set_in_batches(folder, data)
        except typst.TypstError as error:
            if problems := list(_bad_images(folder, pictured)):
                raise RulesError(problems) from None
            raise UsageError(f"the PDF could not be made: {error.message}") from None
    warnings = [_too_long(rows[index]) for index in sorted(crowded)]
    return Document(pdf, [*warnings, *_missing_glyphs(game, rows, data, missing)])


def _set_in_batches(folder: Path, data: Data) -> tuple[bytes, set[int], set[str]]:
    """The PDF, the faces whose text is cut off, and the characters that no font has.

    Typst keeps about half a megabyte for each different card that it sets. So the first pages of a big game are made
    as PDFs of their own, which the last batch takes in.
    """
    fonts, batches = typst.Fonts(), _batches(data["cards"])
    earlier: list[tuple[str, int]] = []
    crowded: set[int] = set()
    for cards in batches:
        is_last = cards is batches[-1]
        part: Data = {"cards": cards, "faces": {index: data["faces"][index] for index, _ in cards}}
        part["earlier"] = earlier if is_last else []
        if not is_last:
            part.update(sections=None, characters=[])
        (folder / "data.json").write_text(json.dumps(data | part), encoding="ascii")
        compiler = typst.Compiler(folder / "document.typ", root=folder, font_paths=fonts)
        pdf = cast(bytes, compiler.compile(format="pdf"))
        crowded.update(json.loads(compiler.query("<crowded>", field="value")))
        if not is_last:
            earlier.append((f"batch-{len(earlier)}.pdf", len(cards) // _CARDS_ON_A_PAGE))
            (folder / earlier[-1][0]).write_bytes(pdf)
            for _ in range(_COMPILES_REMEMBERED + 1):
                typst.Compiler(b"", root=folder, font_paths=fonts).compile(format="pdf")
    return pdf, crowded, set(json.loads(compiler.query("<missing>", field="value")))


def _batches(cards: list[Any]) -> list[list[Any]]:
    """Of whole pages."""
    batches: list[list[Any]] = [[]]
    faces: set[int] = set()
    for start in range(0, len(cards), _CARDS_ON_A_PAGE):
        if len(faces) >= _FACES_IN_A_BATCH:
            batches.append([])
            faces.clear()
        page = cards[start : start + _CARDS_ON_A_PAGE]
        batches[-1] += page
        faces.update(index for index, _ in page)
    return batches


def _data(game: Game, rows: Sequence[Row], copies: Counter[Row], pictured: Mapping[Row, str]) -> Data:
    model, wording, index = model_of(game), Wording(game), {row: index for index, row in enumerate(rows)}
    sorted_out = piles(model, copies)
    said = {row: wording.of(row) for row in rows}
    # Numbers keep to one place on all cards of a kind.
    wordy = {row.kind for row in rows if said[row] or row in pictured}
    return {
        "title": game.title,
        "description": model.description,
        "settings": ", ".join([counted(game.players, "player"), *map(words, game.variants)]) if model.play else "",
        "faces": [face(model, row, said[row], pictured.get(row), row.kind not in wordy) for row in rows],
        "cards": [
            (index[row], words(pile.label) if len(sorted_out) > 1 else "")
            for pile in sorted_out
            for row in pile.copies.elements()
        ],
        "sections": sections(game, sorted_out),
    }


def _cleaned(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _cleaned(value) for name, value in data.items()}
    if isinstance(data, list | tuple):
        return [_cleaned(each) for each in data]
    return printable(data.replace("\t", " ")) if isinstance(data, str) else data


def _characters(data: Any) -> set[str]:
    """Those that a font might lack."""
    if isinstance(data, dict | list):
        return set().union(*map(_characters, data.values() if isinstance(data, dict) else data))
    return {each for each in data if not each.isascii() and not each.isspace()} if isinstance(data, str) else set()


def _bad_images(folder: Path, pictured: Mapping[Row, str]) -> Iterator[Diagnostic]:
    """Typst's own error does not say whose picture it is."""
    compiler = typst.Compiler(b"#image(sys.inputs.name)", root=folder)
    for row, name in pictured.items():
        try:
            compiler.compile(format="pdf", sys_inputs={"name": name})
        except typst.TypstError as error:
            yield unreadable(row, error.message)


def _too_long(row: Row) -> Diagnostic:
    message = f'"{row.name}" has more text than fits on a card, even in small type, so some is cut off'
    return Diagnostic(row.span, "text-too-long", message, "shorten it", "warning")


def _missing_glyphs(game: Game, rows: Sequence[Row], data: Data, missing: set[str]) -> Iterator[Diagnostic]:
    places = [(row.span, f'on "{row.name}"', shown) for row, shown in zip(rows, data["faces"], strict=True)]
    reference = [data[part] for part in ("title", "description", "settings", "sections")]
    for span, where, shown in [*places, (model_of(game).span, "in the reference", reference)] if missing else ():
        if lacking := sorted(missing & _characters(shown)):
            message = f"no font here has {listed([f'{each} (U+{ord(each):04X})' for each in lacking], 5)}, {where}"
            yield Diagnostic(span, "missing-glyph", message, "install a font that does, such as one of Noto", "warning")
