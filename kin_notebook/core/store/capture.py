"""One retrieval of one URL, and its form in a recording."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import get_args

from kin_notebook.core.errors import RecordingError
from kin_notebook.core.extract.document import DEFAULT_ENGINE, Document, Engine, Payload
from kin_notebook.core.status import Status
from kin_notebook.core.store.outcome import Call, Json, Outcome
from kin_notebook.core.store.recording import Recording

FETCH = "fetch"


@dataclass(frozen=True, slots=True)
class Capture:
    url: str | None
    document: Document  # its status is the capture's
    final_url: str | None = None
    redirects: tuple[str, ...] = ()
    http_status: int | None = None
    content_type: str | None = None
    byte_count: int = 0
    sha256: str | None = None
    retrieved_at: str | None = None
    cut: bool = False
    engine: Engine = DEFAULT_ENGINE
    lasting: bool = True
    load_body: Callable[[], bytes] = field(default=bytes, compare=False, repr=False)

    def payload(self) -> Payload:
        return Payload(self.load_body(), self.final_url, self.content_type, self.cut, self.retrieved_at)

    def as_json(self) -> Json:
        """All but the bytes. The text is None unless the status is ok."""
        values = {name: getattr(self, name) for name in _STORED}
        values |= {name: getattr(self.document, name) for name in _STORED_OF_DOCUMENT}
        text = self.document.text if self.document.status == "ok" else None
        return {name: list(each) if isinstance(each, tuple) else each for name, each in values.items()} | {"text": text}

    def to_outcome(self) -> Outcome:
        extracted = document_to_outcome(self.document)
        result = {name: getattr(self, name) for name in _STORED} | extracted.result
        return Outcome(result, self.lasting, {**extracted.blobs, **({"body": self.load_body()} if self.sha256 else {})})

    @classmethod
    def from_outcome(cls, outcome: Outcome) -> "Capture":
        return cls(
            **_typed(outcome.result, _STORED),
            document=document_from_outcome(outcome),
            lasting=outcome.lasting,
            load_body=partial(outcome.blobs.__getitem__, "body") if "body" in outcome.blobs else bytes,
        )


def fetch_call(url: str) -> Call:
    return Call(FETCH, {"url": url}, f"web_fetch of {url}")


def recorded_captures(recording: Recording) -> Iterator[Capture]:
    """The capture that replays, for each recorded URL."""
    for key in recording.keys(FETCH):
        if outcome := recording.replay(FETCH, key):
            yield Capture.from_outcome(outcome)


def document_to_outcome(document: Document) -> Outcome:
    blobs = {"text": document.text.encode(errors="surrogatepass")} if document.text else {}
    return Outcome({name: getattr(document, name) for name in _STORED_OF_DOCUMENT}, blobs=blobs)


def document_from_outcome(outcome: Outcome) -> Document:
    try:
        text = outcome.blobs["text"].decode(errors="surrogatepass") if "text" in outcome.blobs else ""
    except UnicodeDecodeError:
        raise _damaged(outcome.result, "text") from None
    document = Document(text=text, **_typed(outcome.result, _STORED_OF_DOCUMENT))
    if document.status not in _STATUSES:
        raise _damaged(outcome.result, "status")
    return document


_STATUSES = frozenset(get_args(Status))
_TEXT, _NUMBER = (str, type(None)), (int, type(None))
# A list in brackets stands for a list of that type.
_STORED: dict[str, object] = {
    "url": str,
    "final_url": _TEXT,
    "redirects": [str],
    "http_status": _NUMBER,
    "content_type": _TEXT,
    "byte_count": int,
    "sha256": _TEXT,
    "retrieved_at": _TEXT,
    "cut": bool,
    "engine": str,
}
_STORED_OF_DOCUMENT: dict[str, object] = {
    "kind": _TEXT,
    "status": str,
    "error": _TEXT,
    "title": _TEXT,
    "published": _TEXT,
    "gaps": [str],
    "page_starts": [int],
    "page_labels": [str],
}


def _typed(result: Json, shape: Json) -> Json:
    """A record may be anyone's work, so its values are checked before they are trusted to be what they say."""
    values = {}
    for name, kind in shape.items():
        value = result.get(name)
        if isinstance(kind, list):
            if not isinstance(value, list | tuple) or not all(isinstance(item, kind[0]) for item in value):
                raise _damaged(result, name)
            value = tuple(value)
        elif not isinstance(value, kind):
            raise _damaged(result, name)
        values[name] = value
    return values


def _damaged(result: Json, part: str) -> RecordingError:
    return RecordingError(f"The recording is damaged: the record of {result.get('url')!r:.200} has a bad {part}.")
