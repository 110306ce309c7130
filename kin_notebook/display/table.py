"""A frame as an HTML table. It works from whichever columns are there, so any slice or merge still displays."""

from kin_notebook.core.extract.markdown_text import plain_text
from kin_notebook.core.net.urls import is_plain_web_url
from kin_notebook.display import html
from kin_notebook.display.diff import diff_html
from kin_notebook.display.rows import Row, Rows, counts_html, plain
from kin_notebook.display.text import counted

HTML_BUDGET = 150_000

_MAX_COLUMNS = 14
_STATUSES = ("status", "quote_status", "change")
_DIFFS = ("diff", "quote_diff")
# Shown inside another column's cell, where that column is there too.
_FOLDED_INTO = {
    "url": ("title", "site", "snippet", "final_url", "title_input"),
    "status": ("error", "reason"),
    "change": ("reason",),
}
_LEFT_OUT = ("sha256", "kind", "snippet_input", "published_input", "retrieved_at_input", "position")
_CELL = f"text-align:left;vertical-align:top;padding:6px 10px;border-bottom:{html.RULE}"


def table_html(rows: Rows) -> str:
    captioned = rows.captioned()
    columns, left_out = _choose_columns(rows, captioned)
    lines, room = [], HTML_BUDGET
    for label, row in zip(rows.labels, rows.rows, strict=True):
        cells = [html.quiet(html.text(plain(label), 40)), *(_cell(column, row) for column in columns)]
        line = "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells)
        if (room := room - len(line)) < 0:
            break
        lines.append(f'<tr style="background:none">{line}</tr>')
    names = ["", *("page" if name == "url" and "title" in rows.columns else name for name in columns)]
    head = "".join(f'<th style="{_CELL};white-space:nowrap">{html.text(name, 40)}</th>' for name in names)
    style = "border-collapse:collapse;table-layout:auto;margin:4px 0;font-size:1em"
    body = "".join(lines)
    table = f'<table class="kin-table" style="{style}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    cut = rows.cut_note(len(lines))
    footer = html.facts(cut, f"Other columns: {html.text(', '.join(left_out), 300)}" if left_out else None)
    return html.output(
        caption_html(rows, counted(rows.total, "row"), counts_html(rows.counts) if cut else ""),
        f'<div style="max-height:640px;overflow:auto">{table}</div>' if rows.total else "",
        html.quiet(footer, "div") if footer else "",
    )


def caption_html(rows: Rows, extent: str, badges: str = "") -> str:
    facts = html.quiet(html.text(html.facts(extent, *rows.captioned().values())))
    return f"<div>{html.untrusted_badge()} {facts} {badges}</div>{''.join(map(html.note, rows.listed_notes()))}"


def _choose_columns(rows: Rows, captioned: dict[str, str]) -> tuple[list[str], list[str]]:
    folded = {name for host, names in _FOLDED_INTO.items() if host in rows.columns for name in names}
    columns = [name for name in rows.columns if name not in folded]
    if "url" not in columns:
        return columns[:_MAX_COLUMNS], columns[_MAX_COLUMNS:]
    columns = [name for name in columns if name not in captioned]
    # A frame that was narrowed to a few columns shows them all.
    minor = set(_LEFT_OUT) if len(rows.columns) > 6 else set()
    wanted = [name for name in columns if name not in minor and any(row.get(name) is not None for row in rows.rows)]
    shown = wanted[:_MAX_COLUMNS]
    return shown, [name for name in columns if name not in shown]


def _cell(column: str, row: Row) -> str:
    value = row.get(column)
    if column == "url":
        return _source_cell(row)
    if value is None:
        return ""
    if column in _STATUSES:
        why = None if column == "quote_status" else row.get("error") or row.get("reason")
        badge = html.status_badge("incomplete" if str(why).startswith("incomplete") else plain(value))
        return badge + (html.quiet(html.text(why, 260), "div") if why else "")
    if column == "provider":
        return html.provider_badge(plain(value))
    if column in _DIFFS:
        return diff_html(plain(value))
    if column == "error":
        return f"{html.status_badge('error')} {html.text(plain(value), 300)}"
    if column == "published" or column.endswith("_at"):
        return (
            f'<span style="white-space:nowrap">{html.text(plain(value)[: 10 if column == "published" else 40])}</span>'
        )
    if is_plain_web_url(value):
        return html.link(value, "snapshot" if column == "archive_url" else None, 60)
    if column == "text" and row.get("kind") == "markdown":
        value = plain_text(plain(value)[:2000])
    return f"<bdi>{html.text(plain(value), 160 if column == 'text' else 240)}</bdi>"


def _source_cell(row: Row) -> str:
    url, title = plain(row.get("url")), row.get("title") or row.get("title_input")
    reached = row.get("final_url")
    moved = (
        f" → {html.link(reached, limit=70)}" if reached and str(reached) not in url and url not in str(reached) else ""
    )
    snippet = (
        f'<div dir="auto">{html.text(row["snippet"], 320)}</div>' if row.get("snippet") and "text" not in row else ""
    )
    if not title:
        return html.link(url, limit=80) + moved + snippet
    address = html.quiet(html.text(url.partition("://")[2] or url, 70) + moved, "div")
    return f'<div style="font-weight:600;min-width:240px">{html.link(url, title, 130)}</div>{address}{snippet}'
