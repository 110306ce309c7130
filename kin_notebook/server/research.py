"""The sidebar's search, and its check of a notebook's sources."""

from typing import Any

import kin_notebook
from kin_notebook.core.errors import UsageError
from kin_notebook.core.net.urls import is_plain_web_url
from kin_notebook.display.text import one_line
from kin_notebook.server.cells import fetch_cell
from kin_notebook.server.handler import Body, Reply

MAX_URLS = 200


def search(body: Body) -> Reply:
    from kin_notebook.api.frames import plain_rows

    if not isinstance(query := body.get("query"), str):
        raise UsageError("search takes a query, as text.")
    frame = kin_notebook.web_search(query)
    hits = [
        {
            "url": row["url"],
            "title": one_line(row["title"] or "", 200) or one_line(row["url"], 200),
            "site": one_line(row["site"], 100),
            "snippet": one_line(row["snippet"] or "", 400),
            "published": row["published"] and row["published"].date().isoformat(),
            "provider": one_line(row["provider"], 40),
            "cell": cell,
        }
        for row in plain_rows(frame)
        if (cell := fetch_cell(row["url"]))
    ]
    return {"hits": hits, "notes": _notes(frame)}


def check(body: Body) -> Reply:
    import pandas as pd

    from kin_notebook.api.frames import plain_rows

    urls = body.get("urls")
    if not isinstance(urls, list) or not 0 < len(urls) <= MAX_URLS or not all(map(is_plain_web_url, urls)):
        raise UsageError(f"check takes urls: a list of 1 to {MAX_URLS} http or https URLs.")
    # In a frame each is taken as it stands, and has one row.
    frame = kin_notebook.cite_check(pd.DataFrame({"url": urls}))
    verdicts = [
        {
            "url": url,
            "status": row["status"],
            "reason": row["reason"] and one_line(row["reason"], 400),
            "final_url": row["final_url"],
            "archive_url": row["archive_url"],
        }
        for url, row in zip(urls, plain_rows(frame), strict=True)
    ]
    return {"verdicts": verdicts, "notes": _notes(frame)}


def _notes(frame: Any) -> list[str]:
    return [one_line(note, 600) for note in frame.attrs["notes"]]
