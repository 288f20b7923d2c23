"""XLSX workbooks: choose the worksheet, and turn its values into text."""

import io

from python_calamine import CalamineWorkbook

from interpreter.syntax import grids
from interpreter.syntax.table import Table


def read(data: bytes, file: str, worksheet: str | None) -> Table:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    rows = book.get_sheet_by_name(worksheet or book.sheet_names[0]).to_python(skip_empty_area=False)
    return grids.table_of([[str(value) for value in row] for row in rows], file)
