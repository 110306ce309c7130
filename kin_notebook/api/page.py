"""What `web_fetch`, `extract` and `page_of` return."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from kin_notebook.api.outputs import Bundle
from kin_notebook.api.provenance import sources_metadata
from kin_notebook.core.errors import PageError, UsageError
from kin_notebook.core.extract.document import Kind, Payload
from kin_notebook.core.extract.reader import read_author, read_links
from kin_notebook.core.extract.tables.table import TableOutline
from kin_notebook.core.extract.workers import ParserError, parse_now
from kin_notebook.core.net.urls import site_of
from kin_notebook.core.research.fetch import parse_seconds
from kin_notebook.core.research.passages import Excerpt
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.status import Status
from kin_notebook.core.store.capture import Capture
from kin_notebook.display.page import page_html, page_text
from kin_notebook.display.view import view_of

if TYPE_CHECKING:
    import pandas as pd

Result = TypeVar("Result")

DEFAULT_MAX_CHARS = 50_000
DEFAULT_LINK_LIMIT = 500


class Page:
    """One retrieval of one URL. What the web did to it is in `status`; nothing here raises for that but its content."""

    def __init__(self, capture: Capture, settings: Settings, focus: str | None, max_chars: int) -> None:
        self._capture, self._settings = capture, settings
        self._view = view_of(capture, focus, max_chars, settings)
        document = capture.document
        self.url: str | None = capture.url
        self.final_url: str | None = capture.final_url
        self.redirects: list[str] = list(capture.redirects)
        self.http_status: int | None = capture.http_status
        self.content_type: str | None = capture.content_type
        self.byte_count: int = capture.byte_count
        self.sha256: str | None = capture.sha256
        self.retrieved_at: datetime | None = _as_time(capture.retrieved_at)
        self.kind: Kind | None = document.kind
        self.status: Status = document.status
        self.error: str | None = document.error
        self.ok: bool = document.status == "ok"
        self.incomplete: bool = bool(capture.cut or document.gaps)
        self.title: str | None = document.title
        self.published: datetime | None = _as_time(document.published)
        self.spill_ref: str | None = self._view.spilled.ref if self._view.spilled else None

    @property
    def text(self) -> str:
        """The whole extracted text. On a page that is not ok it raises, so a failure can't pass as an empty page."""
        self._require_ok()
        return self._capture.document.text

    @property
    def inline(self) -> str:
        """The bounded view: the start of the text, or the passages for `focus`."""
        return self._view.inline

    @property
    def body(self) -> bytes:
        """The bytes as they came, for saving, or for `extract()` to read anew."""
        return self._capture.load_body()

    @cached_property
    def passages(self) -> "pd.DataFrame":
        """The passages for `focus`, in source order."""
        self._require_ok()
        if self._view.focus is None:
            raise UsageError("This page has no passages, since it was read without a focus. Pass focus=.")
        return passages_frame(self._capture, self._view.excerpts)

    @cached_property
    def author(self) -> str | None:
        return self._parse(read_author) if self.ok else None

    @cached_property
    def links(self) -> "pd.DataFrame":
        return links_frame(self, DEFAULT_LINK_LIMIT)

    @cached_property
    def tables(self) -> list["pd.DataFrame"]:
        """A frame for each table, with its caption and source in `attrs`."""
        from kin_notebook.api.tables import table_frames

        self._require_ok()
        return table_frames(self._capture.payload())

    def __repr__(self) -> str:
        return page_text(self._view, self._outlines)

    def _repr_html_(self) -> str:
        return page_html(self._view, self._outlines)

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}, page_metadata(self)

    @cached_property
    def _outlines(self) -> Sequence[TableOutline]:
        if not self.ok or self.kind == "pdf":
            return ()
        from kin_notebook.core.extract.tables.reader import outline_tables

        return outline_tables(self._capture.payload())

    def _parse(self, reader: Callable[[Payload], Result]) -> Result:
        try:
            return parse_now(reader, self._capture.payload(), seconds=parse_seconds(self._settings))
        except ParserError as error:
            raise PageError(f"{self.url or 'These bytes'}: {error}.") from None

    def _require_ok(self) -> None:
        if not self.ok:
            raise PageError(f"{self.error} [{self.status}{f': {self.url}' if self.url else ''}]")


def capture_of(page: Page) -> Capture:
    return page._capture


def whole_view_text(page: Page) -> str:
    """As the page's repr, but bounded only by the `max_chars` that was asked for."""
    return page_text(page._view, page._outlines, None)


def page_metadata(page: Page) -> dict[str, Any]:
    return sources_metadata([{"url": page.url, "status": page.status, "retrieved_at": page.retrieved_at}])


def passages_frame(capture: Capture, excerpts: Sequence[Excerpt]) -> "pd.DataFrame":
    from kin_notebook.api.frames import make_frame

    document = capture.document
    columns = ["start", "end", "text", "heading", "page", "score", *(["page_label"] if document.page_labels else [])]
    return make_frame(columns, map(asdict, excerpts), source=_source(capture))


def links_frame(page: Page, limit: int) -> "pd.DataFrame":
    from kin_notebook.api.frames import make_frame

    if page.status != "no_text":  # a page of nothing but links still has them
        page._require_ok()
    links, site = page._parse(read_links), site_of(page.final_url or "")
    rows = (asdict(link) | {"same_site": site_of(link.url) == site} for link in links[:limit])
    notes = list(page._capture.document.gaps) if page._capture.cut else []
    if len(links) > limit:
        notes.append(f"These are the first {limit:,} of {len(links):,} links. web_links takes a higher limit.")
    return make_frame(
        ["url", "text", "same_site", "in_content"], rows, notes, total=len(links), source=_source(page._capture)
    )


def _source(capture: Capture) -> dict[str, str | None]:
    """For the `attrs` of a frame whose rows all come from one page."""
    return {"url": capture.final_url, "title": capture.document.title, "retrieved_at": capture.retrieved_at}


def _as_time(text: str | None) -> datetime | None:
    try:
        time = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)
