"""Builds small XLSX workbooks for tests."""

import io
import zipfile

import openpyxl


def make_workbook(sheets, merged=()) -> bytes:
    """`sheets` maps a name to rows. `merged` lists ranges of the first sheet, such as "A1:C1"."""
    workbook, out = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        workbook.worksheets[0].merge_cells(cells)
    workbook.save(out)
    return out.getvalue()


def with_part(body, name, change) -> bytes:
    """The workbook with one of its XML parts passed through `change`."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(body)) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return out.getvalue()
