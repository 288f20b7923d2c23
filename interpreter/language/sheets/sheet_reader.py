"""Read the table in a file: a sheet saved as text, a workbook or a deck list."""

from pathlib import Path

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.sheets import deck_lists, delimited
from interpreter.language.sheets.table import Table
from interpreter.support.files import read_up_to
from interpreter.support.text_encodings import decode

SUFFIXES = (".csv", ".tsv", ".xlsx", ".ods", ".txt")


def read_table(path: Path, shown: str, worksheet: str | None = None) -> Table:
    """The table in a file, which spans call `shown`. Raises RulesError with all the problems."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise _refusal(
            shown, "not-a-sheet", "this kind of file cannot be read as a sheet", "save it as XLSX, ODS or CSV"
        )
    data = _contents(path, shown)
    # The contents decide, because renaming a file is a common way to "convert" it.
    if data.startswith(b"PK\x03\x04"):
        from interpreter.language.sheets import workbooks

        return workbooks.read(data, shown, worksheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = "this workbook has a password, or is in the old XLS format"
        raise _refusal(shown, "not-a-sheet", message, "save it as XLSX without a password")
    if worksheet is not None:
        message = f'there is no worksheet "{worksheet}": this is a text file, and only a workbook has worksheets'
        raise _refusal(shown, "unknown-worksheet", message, f'leave out `sheet "{worksheet}"`')
    text = decode(data, shown)
    if suffix == ".txt" and not delimited.is_sheet(text):
        return deck_lists.read(text, shown)
    return delimited.read(text, shown, "," if suffix == ".csv" else "\t")


def _contents(path: Path, shown: str) -> bytes:
    try:
        if path.exists() and not path.is_file():  # a pipe would never end
            raise _refusal(shown, "unreadable-file", "this is not an ordinary file")
        data = read_up_to(path, limits.SHEET_BYTES)
    except OSError as error:
        raise _refusal(shown, "unreadable-file", f"this file cannot be read: {error.strerror}") from None
    if len(data) > limits.SHEET_BYTES:
        message = f"a sheet may have {limits.SHEET_BYTES:,} bytes, and this file has more"
        raise _refusal(shown, "sheet-too-large", message, "take out any pictures, or split the sheet")
    return data


def _refusal(file: str, id: str, message: str, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(Span(file), id, message, hint)])
