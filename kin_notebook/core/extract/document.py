"""What extraction takes and what it gives."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal

from kin_notebook.core.status import Status

Kind = Literal["markdown", "pdf", "text"]
Engine = Literal["kin", "trafilatura", "full"]
DEFAULT_ENGINE: Engine = "kin"


@dataclass(frozen=True, slots=True)
class Payload:
    """Bytes, with what is known of where they came from."""

    body: bytes
    url: str | None = None
    content_type: str | None = None
    cut: bool = False  # the download stopped at the byte cap
    retrieved_at: str | None = None  # ISO 8601; no page was published after it


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a payload. Recordings store every field, so the fields are part of their format."""

    kind: Kind | None = None
    text: str = ""
    status: Status = "ok"
    error: str | None = None  # the cause and the next step
    title: str | None = None
    published: str | None = None  # ISO 8601, as declared
    gaps: tuple[str, ...] = ()  # a sentence for each part of the source that the text lacks
    page_starts: tuple[int, ...] = ()  # PDF: where each page begins in the text
    page_labels: tuple[str, ...] = ()  # PDF: printed page numbers, if any differs from its position

    def page_at(self, offset: int) -> int | None:
        """The one-based position of the PDF page that holds this offset."""
        return max(1, bisect_right(self.page_starts, offset)) if self.page_starts else None

    def label_of(self, page: int) -> str:
        return self.page_labels[page - 1] if self.page_labels else str(page)


@dataclass(frozen=True, slots=True)
class Link:
    url: str  # absolute, http or https
    text: str
    in_content: bool
