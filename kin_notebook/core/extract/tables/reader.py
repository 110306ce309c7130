"""The tables of a payload, whatever its format. Each format's code is imported only when needed."""

import re
from dataclasses import replace
from typing import Literal

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.document import Payload
from kin_notebook.core.extract.formats import UTF16_MARKS, format_of, media_type, suffix, type_is_vague
from kin_notebook.core.extract.tables.grid import CUT_NOTE, Grid, RefusedTableError
from kin_notebook.core.extract.tables.table import Table, TableOutline

_OUTLINE_BYTES = 500_000  # a text file's rows are counted up to here, and estimated beyond
_TABLE_TAG = re.compile(rb"<[tT][aA][bB][lL][eE]")
_FENCE = re.compile(r"\s*```(csv|tsv|jsonl?)?[ \t]*\r?\n", re.I)
_NOT_DATA = {
    "md",
    "markdown",
    "rst",
    "tex",
    "py",
    "r",
    "js",
    "ts",
    "c",
    "h",
    "css",
    "sql",
    "xml",
    "yaml",
    "yml",
    "toml",
}


def read_tables(payload: Payload) -> list[Table]:
    """A table that can't be read keeps its place in the list, with an error."""
    from kin_notebook.core.extract.tables.columns import read_columns

    return [Table(grid.caption, read_columns(grid), grid.notes, grid.error) for grid in _grids(payload)]


def outline_tables(payload: Payload) -> list[TableOutline]:
    """The caption and size of each table of `read_tables`, without reading its values."""
    if len(payload.body) > _OUTLINE_BYTES and format_of(payload) == "text":
        return _estimate(payload)
    return [TableOutline(grid.caption, len(grid.rows), len(grid.names), error=grid.error) for grid in _grids(payload)]


def _grids(payload: Payload) -> list[Grid]:
    grids = []
    try:
        match format_of(payload):
            case "html" if _TABLE_TAG.search(payload.body) or payload.body.startswith(UTF16_MARKS):
                from kin_notebook.core.extract.tables.html import html_grids

                grids = html_grids(payload)
            case "xlsx":
                from kin_notebook.core.extract.tables.workbook import workbook_grids

                grids = workbook_grids(payload)
            case "text" if _claim(payload):
                grids = _text_grids(payload)
    except RefusedTableError as problem:
        return [Grid(error=str(problem))]
    if payload.cut and grids:
        grids[-1].notes.append(CUT_NOTE)
    return grids


def _claim(payload: Payload) -> Literal["delimited", "json", "unknown"] | None:
    """What the type and the name say that a text holds. None is something other than data."""
    declared, ending = media_type(payload), suffix(payload)
    if declared.endswith(("csv", "separated-values", "tsv")) or ending in ("csv", "tsv", "tab"):
        return "delimited"
    if "json" in declared or ending in ("json", "jsonl", "ndjson", "geojson"):
        return "json"
    vague = type_is_vague(payload) or declared in ("text/plain", "text/html")
    return "unknown" if vague and ending not in _NOT_DATA else None


def _text_grids(payload: Payload) -> list[Grid]:
    from kin_notebook.core.extract.tables.delimited import delimited_grids
    from kin_notebook.core.extract.tables.records import opens_as_json, record_grids

    text, claim = decode(payload), _claim(payload)
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("```"):
        text = text.rstrip()[fence.end() : -3]
    is_json = opens_as_json(text)
    if payload.cut:
        text = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]  # the last line may stop in mid-number
    if is_json:
        try:
            return record_grids(text or "[")
        except RefusedTableError:
            if payload.cut:
                raise RefusedTableError("the JSON is larger than the download cap, so its end is missing") from None
            raise
    if claim == "json":
        return []
    if payload.cut and text.count('"') % 2:
        text = text[: text.rfind("\n", 0, text.rfind('"')) + 1]
    return delimited_grids(text, declared=claim == "delimited")


def _estimate(payload: Payload) -> list[TableOutline]:
    from kin_notebook.core.extract.tables.records import opening_records, opens_as_json

    if not _claim(payload):
        return []
    start = replace(payload, body=payload.body[: _OUTLINE_BYTES // 4], cut=True)
    text = decode(start)
    if opens_as_json(text):
        try:
            grids, end = opening_records(text)
        except RefusedTableError as problem:
            return [TableOutline(None, 0, 0, error=str(problem))]
        scale = len(payload.body) / len(start.body) * len(text) / max(end, 1)
    else:
        grids = _grids(start)
        line_end = b"\n" if b"\n" in start.body else b"\r"
        scale = payload.body.count(line_end) / max(start.body.count(line_end), 1)
    return [TableOutline(g.caption, round(len(g.rows) * scale), len(g.names), True, g.error) for g in grids]
