"""XLSX workbooks, as tables and as text."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from kin_notebook.core.extract.document import Document, Payload
from kin_notebook.core.extract.tables.grid import SPARE_CELLS, Grid, RefusedTableError, Stored
from kin_notebook.core.extract.tables.layout import arrange
from kin_notebook.core.extract.tables.workbook_limits import check_workbook


class DamagedWorkbookError(RefusedTableError):
    pass


def workbook_grids(payload: Payload) -> list[Grid]:
    """One for each sheet that holds a table. A sheet of a few remarks is not one, unless there is nothing else."""
    grids = []
    for name, sheet, rows in _sheets(payload):
        _fill_merged(sheet, rows)
        grid, _ = arrange(rows)
        grid.caption = f"{name}: {grid.caption}" if grid.caption else name
        grids.append(grid)
    return [grid for grid in grids if len(grid.names) > 1 or len(grid.rows) > 5] or grids


def read_workbook(payload: Payload) -> Document:
    """Each sheet under its name, with tabs between the cells of a row."""
    try:
        sheets = [
            "\n".join([f"[sheet {name}]", *("\t".join(map(_one_line, row)).rstrip() for row in rows if any(row))])
            for name, _, rows in _sheets(payload)
        ]
    except RefusedTableError as problem:
        status = "unsupported" if isinstance(problem, DamagedWorkbookError) else "too_large"
        return Document("text", status=status, error=str(problem))
    return Document("text", "\n\n".join(sheets)) if sheets else Document("text", "", "no_text", "the workbook is empty")


def _sheets(payload: Payload) -> Iterator[tuple[str, CalamineSheet, list[list[str]]]]:
    if payload.cut:
        raise RefusedTableError("the workbook is larger than the download cap, and part of one can't be read")
    try:
        check_workbook(payload.body)
        with CalamineWorkbook.from_filelike(io.BytesIO(payload.body)) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ == SheetTypeEnum.WorkSheet:
                    sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                    rows = [list(map(_text, row)) for row in sheet.to_python(preserve_errors=True)]
                    if any(cell.strip() for row in rows for cell in row):
                        yield (
                            about.name + ("" if about.visible == SheetVisibleEnum.Visible else " (hidden)"),
                            sheet,
                            rows,
                        )
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as problem:
        raise DamagedWorkbookError(f"the workbook is damaged and can't be opened ({problem})") from None


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float | int):
        return Stored(repr(value).removesuffix(".0"))
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return value.value if isinstance(value, CellError) else str(value)


def _one_line(cell: str) -> str:
    return cell if cell.isprintable() else " ".join(cell.split())


def _fill_merged(sheet: CalamineSheet, rows: list[list[str]]) -> None:
    top, left = sheet.start or (0, 0)
    room = SPARE_CELLS + len(rows) * len(rows[0])
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges:
        down = range(first_row - top, min(last_row - top + 1, len(rows)))
        across = range(first_column - left, min(last_column - left + 1, len(rows[0])))
        if down and across and down.start >= 0 and across.start >= 0:
            if (room := room - len(down) * len(across)) < 0:
                raise RefusedTableError("the sheet's merged cells overlap")
            for row in down:
                rows[row][across.start : across.stop] = [rows[down.start][across.start]] * len(across)
