"""From a row of a batch back to its page."""

import re
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from kin_notebook.api.fetch import check_view
from kin_notebook.api.inputs import url_text
from kin_notebook.api.mode import current_runtime
from kin_notebook.api.page import DEFAULT_MAX_CHARS, Page
from kin_notebook.core.errors import SpillError, UsageError
from kin_notebook.core.extract.document import Document
from kin_notebook.core.net.urls import redact, shown_url
from kin_notebook.core.research.fetch import request_url
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.store.capture import Capture, fetch_call

_MAX_CHARS = 500_000_000  # the frames share these texts, so this is extra memory only once they are gone
_CHARS_OF_AN_ENTRY = 1000
_PAGE_MARKER = re.compile(r"^\[page \d+[],]", re.M)


class _Captures:
    """One capture for each engine that has read the same bytes. The oldest go first."""

    def __init__(self) -> None:
        self.by_source: OrderedDict[tuple[str, str], list[Capture]] = OrderedDict()
        self.latest_hash: dict[str, str] = {}
        self._chars = 0

    def add(self, capture: Capture) -> None:
        key = (request_url(capture.url or ""), capture.sha256 or "")
        self.latest_hash[key[0]] = key[1]
        earlier = self.by_source.pop(key, [])
        self.by_source[key] = [capture, *(each for each in earlier if each.engine != capture.engine)]
        self._chars += _size(self.by_source[key]) - _size(earlier)
        while self._chars > _MAX_CHARS:
            self._chars -= _size(self.by_source.popitem(last=False)[1])


def _size(captures: list[Capture]) -> int:
    return sum(len(each.document.text) + _CHARS_OF_AN_ENTRY for each in captures)


_captures = _Captures()


def remember(captures: Iterable[Capture]) -> None:
    for capture in captures:
        _captures.add(capture)


def page_of(row: Any, *, focus: str | None = None, max_chars: int = DEFAULT_MAX_CHARS) -> Page:
    """The full Page of a row of `web_fetch_many` or `web_crawl`, tables included, with no second fetch.

    page_of(pages.iloc[0]).tables
    """
    focus, max_chars = check_view(focus, max_chars, None)
    if getattr(row, "ndim", 1) == 2 and len(row) == 1:
        row = row.iloc[0]
    values = row._asdict() if isinstance(row, tuple) and hasattr(row, "_asdict") else row
    if getattr(values, "ndim", 1) != 1 or not hasattr(values, "keys") or not {"url", "sha256"} <= set(values.keys()):
        raise UsageError("page_of takes one row of a batch, such as pages.iloc[0], with its url and sha256 columns.")
    runtime = current_runtime()
    if (capture := capture_of_row(values, runtime)) is None:
        raise SpillError(
            f"This kernel does not hold the capture of {redact(url_text(values['url']))}."
            " Fetch it again, or open its recording with %web_replay."
        )
    return Page(capture, runtime.settings, focus, max_chars)


def capture_of_row(row: Mapping[str, Any], runtime: Runtime) -> Capture | None:
    written, sha256 = url_text(row["url"]), url_text(row["sha256"])
    url = request_url(written)
    known = _captures.by_source.get((url, sha256), [])
    recording = runtime.recorder.recording
    if not known and recording and (outcome := recording.find(fetch_call(url))):
        known = [each for each in [Capture.from_outcome(outcome)] if (each.sha256 or "") == sha256]
    if not known:
        return None
    text = url_text(row.get("text"))
    capture = next((each for each in known if each.document.text == text), known[0])
    if hasattr(time := row.get("retrieved_at"), "strftime") and url_text(time):
        capture = replace(capture, retrieved_at=time.isoformat())  # type: ignore[union-attr]
    return replace(capture, url=shown_url(written))


def capture_behind_passage(row: Mapping[str, Any]) -> Capture | None:
    """A passage has no hash, so it is known by its URL and its time of retrieval."""
    url = request_url(url_text(row["url"]))
    for capture in _captures.by_source.get((url, _captures.latest_hash.get(url, "")), []):
        if capture.retrieved_at and datetime.fromisoformat(capture.retrieved_at) == row.get("retrieved_at"):
            return capture
    return None


def rebuilt_from_row(row: Mapping[str, Any]) -> Capture | None:
    """The text that a row itself holds, for when its capture is gone. A PDF's pages are found by their markers."""
    if not isinstance(text := row.get("text"), str):
        return None
    starts = tuple(found.start() for found in _PAGE_MARKER.finditer(text)) if row.get("kind") == "pdf" else ()
    document = Document(row.get("kind") or "markdown", text, title=row.get("title"), page_starts=starts)
    return Capture(url_text(row["url"]), document, retrieved_at=url_text(row.get("retrieved_at")) or None)
