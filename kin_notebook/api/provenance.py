"""The sources that an output rests on, kept in its metadata for the sidebar. nbval does not compare metadata."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from kin_notebook.api.outputs import METADATA_KEY
from kin_notebook.core.net.urls import is_plain_web_url
from kin_notebook.display.text import one_line

MAX_SOURCES = 1000
SOURCE_COLUMNS = ("url", "provider", "status", "retrieved_at", "checked_at")

_BUDGET_CHARS = 200_000


def sources_metadata(rows: Iterable[Mapping[str, Any]], rows_left_out: int = 0) -> dict[str, Any]:
    """`{"kin_notebook": {"sources": [{url, provider?, status?, retrieved_at?}], "omitted": N}}`."""
    sources: dict[str, dict[str, str]] = {}
    room = _BUDGET_CHARS
    for row in rows:
        url = row.get("url")
        if not isinstance(url, str) or url in sources or not is_plain_web_url(url):
            continue
        if (room := room - len(url) - 80) < 0:
            rows_left_out += 1
            continue
        source = {"url": url} | {name: one_line(row[name], 40) for name in ("provider", "status") if row.get(name)}
        if isinstance(time := row.get("retrieved_at") or row.get("checked_at"), datetime):
            source["retrieved_at"] = time.isoformat()
        sources[url] = source
    return {METADATA_KEY: {"sources": list(sources.values()), "omitted": rows_left_out}}
