"""Has Typst set a template. Users' text reaches Typst only as JSON, never as markup."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, cast

import attrs
import typst

from interpreter.diagnostics import Diagnostic, RulesError, UsageError, printable
from interpreter.support.english import listed
from interpreter.tabletop.printing.contents import Contents
from interpreter.tabletop.printing.faces import Data
from interpreter.tabletop.printing.sizes import Size

DOTS_PER_INCH = 300
_COMPILES_REMEMBERED = 10  # Typst frees its work on a document only after this many others


class Typesetter:
    def __init__(self, folder: Path, contents: Contents, size: Size) -> None:
        self.folder, self.contents, self.size = folder, contents, size
        self._fonts = typst.Fonts()
        self.crowded: set[int] = set()  # the faces whose text is cut off
        self._missing: set[str] = set()
        self._complaints: dict[str, None] = {}

    def pdf(self, template: str, data: Data) -> bytes:
        return cast(bytes, self._set(template, data, "pdf"))

    def pngs(self, template: str, data: Data) -> list[bytes]:
        """One for each page."""
        pages = self._set(template, data, "png")
        return pages if isinstance(pages, list) else [pages]

    def forget(self) -> None:
        """Typst keeps about half a megabyte for each different card that it sets."""
        for _ in range(_COMPILES_REMEMBERED + 1):
            typst.Compiler(b"", root=self.folder, font_paths=self._fonts).compile(format="pdf")

    def warnings(self) -> list[Diagnostic]:
        """Of all that has been set."""
        return [*self._too_long(), *self._missing_glyphs(), *self._typst_warnings()]

    def refuse_spoilt_cards(self) -> None:
        """Of those that have been set. Nobody should pay a shop for them."""
        if spoilt := [*self._too_long(), *self._missing_glyphs()]:
            raise RulesError(attrs.evolve(each, severity="error") for each in spoilt)

    def _set(self, template: str, data: Data, format: Literal["pdf", "png"]) -> Any:
        faces = {index: self.contents.faces[index] for index, *_ in data["cards"]}
        common = {"title": self.contents.title, "size": self.size._asdict(), "faces": faces}
        data = _cleaned(data | common | {"backs": [back._asdict() for back in self.contents.backs]})
        data["characters"] = sorted(_characters(data))
        (self.folder / "data.json").write_text(json.dumps(data), encoding="ascii")
        compiler = typst.Compiler(self.folder / template, root=self.folder, font_paths=self._fonts)
        try:
            made, warnings = compiler.compile_with_warnings(format=format, ppi=DOTS_PER_INCH)
        except typst.TypstError as error:
            if problems := [each for each, _ in self._try_pictures() if each.severity == "error"]:
                raise RulesError(problems) from None
            raise UsageError(f"the cards could not be made: {error.message}") from None
        self._complaints.update(dict.fromkeys(warning.message for warning in warnings))
        self.crowded.update(json.loads(compiler.query("<crowded>", field="value")))
        self._missing.update(json.loads(compiler.query("<missing>", field="value")))
        return made

    def _try_pictures(self) -> Iterator[tuple[Diagnostic, str]]:
        """Typst's own errors and warnings do not say whose picture it is. Each comes with Typst's words."""
        compiler = typst.Compiler(b"#image(sys.inputs.name)", root=self.folder, font_paths=self._fonts)
        for picture in self.contents.pictures:
            try:
                _, warnings = compiler.compile_with_warnings(format="pdf", sys_inputs={"name": picture.name})
            except typst.TypstError as error:
                yield picture.problem("unreadable-file", f"cannot be read: {error.message}"), error.message
                continue
            for each in warnings:
                yield picture.problem("typesetting", f"may look wrong: {each.message}", "warning"), each.message

    def _typst_warnings(self) -> Iterator[Diagnostic]:
        of_pictures = list(self._try_pictures()) if self._complaints else []
        yield from (diagnostic for diagnostic, _ in of_pictures)
        for message in self._complaints:
            if all(message != said for _, said in of_pictures):
                yield Diagnostic(self.contents.span, "typesetting", f"Typst says: {message}", severity="warning")

    def _too_long(self) -> Iterator[Diagnostic]:
        for row in (self.contents.rows[index] for index in sorted(self.crowded)):
            message = f'"{row.name}" has more text than fits on a card, even in small type'
            yield Diagnostic(row.span, "text-too-long", message, "shorten it, or use a larger --size", "warning")

    def _missing_glyphs(self) -> Iterator[Diagnostic]:
        contents = self.contents
        cards = zip(contents.rows, contents.faces, strict=True)
        places: list[Any] = [(row.span, f'on "{row.name}"', shown) for row, shown in cards]
        places.append((contents.span, "in the reference", [contents.title, contents.reference]))
        for span, where, shown in places if self._missing else ():
            if lacking := sorted(self._missing & _characters(_cleaned(shown))):
                signs = listed([f"{each} (U+{ord(each):04X})" for each in lacking], 5)
                hint = "install a font that does, such as one of Noto"
                yield Diagnostic(span, "missing-glyph", f"no font here has {signs}, {where}", hint, "warning")


@contextmanager
def typesetting(contents: Contents, size: Size) -> Iterator[Typesetter]:
    # Typst can read nothing outside this folder.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for template in Path(__file__).parent.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)
        for picture in contents.pictures:
            shutil.copyfile(picture.path, folder / picture.name)
        yield Typesetter(folder, contents, size)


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
