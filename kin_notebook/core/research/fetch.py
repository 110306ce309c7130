"""One URL to one capture, through the recording."""

import hashlib
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING

from kin_notebook.core import clock
from kin_notebook.core.extract.document import DEFAULT_ENGINE, Document, Engine, Payload
from kin_notebook.core.extract.formats import format_of
from kin_notebook.core.extract.reader import read_document
from kin_notebook.core.extract.workers import ParserError, parse, parse_now, warm_up
from kin_notebook.core.imports import import_quickly
from kin_notebook.core.net.failure import FetchError
from kin_notebook.core.net.politeness import Manners
from kin_notebook.core.net.urls import redact, shown_url, without_fragment
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import Capture, document_from_outcome, document_to_outcome, fetch_call
from kin_notebook.core.store.outcome import Call

if TYPE_CHECKING:
    from kin_notebook.core.net.download import HopCheck, Reply

_WORKER_START_SECONDS = 10
_PASSING_CODES = (408, 425, 429)
_ADVICE = {
    401: "It needs a login, which a fetch never makes; give a saved copy to extract()",
    403: "The site refuses programs or wants a login; give a saved copy to extract()",
    404: "Check the URL; cite_check looks for an archived copy",
    410: "It was removed; cite_check looks for an archived copy",
    429: "The site asks us to slow down; try again later",
}


def request_url(written: str) -> str:
    """What is requested and recorded for a URL as someone wrote it. The guard still refuses a hidden password."""
    return without_fragment(shown_url(written))


async def fetch(written: str, runtime: Runtime, engine: Engine | None = None) -> Capture:
    url = request_url(written)
    capture = await replayed(url, runtime, engine)
    if capture is None:
        capture = await keep(await fetch_live(url, runtime.settings, engine), runtime)
    return replace(capture, url=shown_url(written))


async def replayed(url: str, runtime: Runtime, engine: Engine | None) -> Capture | None:
    """The recorded capture. Asking for another engine reads its bytes again, and needs no new fetch."""
    if (outcome := runtime.recorder.replayed(fetch_call(url))) is None:
        return None
    capture, engine = Capture.from_outcome(outcome), engine or DEFAULT_ENGINE
    if capture.engine == engine or capture.document.kind != "markdown":
        return capture
    call = Call("extract", {"url": url, "sha256": capture.sha256, "engine": engine}, f"the {engine} text of {url}")
    recording = runtime.recorder.recording
    if recording and (outcome := recording.find(call)):
        return replace(capture, engine=engine, document=document_from_outcome(outcome))
    capture = await read_capture(replace(capture, engine=engine), runtime.settings)
    if capture.lasting:
        await runtime.recorder.keep(call, document_to_outcome(capture.document))
    return capture


async def keep(capture: Capture, runtime: Runtime) -> Capture:
    """Gives the capture to show. A failure that only repeats the recorded one gives that, so outputs hold still."""
    recording = runtime.recorder.recording
    if runtime.recorder.mode != "record" or recording is None or capture.url is None:
        return capture
    call = fetch_call(capture.url)
    if not capture.lasting and (outcome := recording.find(call)) and not outcome.lasting:
        earlier = Capture.from_outcome(outcome)
        if (earlier.document.status, earlier.document.error) == (capture.document.status, capture.document.error):
            return earlier
    await runtime.recorder.keep(call, capture.to_outcome())
    return capture


async def fetch_live(
    url: str,
    settings: Settings,
    engine: Engine | None = None,
    *,
    manners: Manners | None = None,
    check_hop: "HopCheck | None" = None,
    on_every_core: bool = False,
) -> Capture:
    """Asks the web now, and neither reads nor writes the recording."""
    import_quickly("kin_notebook.core.net.download")  # only now, so that a replay is spared the HTTP library
    from kin_notebook.core.net.download import download

    if not on_every_core:
        warm_up(url)
    try:
        reply = await download(url, settings, manners=manners, check_hop=check_hop)
    except FetchError as failure:
        document = Document(status=failure.status, error=str(failure))
        return Capture(redact(url), document, failure.url, failure.redirects, retrieved_at=clock.now(), lasting=False)
    capture = replace(
        capture_of_bytes(reply.body, url, reply.headers.get("content-type"), engine),
        final_url=reply.url,
        redirects=tuple(hop.url for hop in reply.hops),
        http_status=reply.http_status,
        retrieved_at=clock.now(),
        cut=reply.cut,
    )
    succeeded = 200 <= reply.http_status < 300
    if succeeded or format_of(capture.payload()) == "html":
        capture = await read_capture(capture, settings, on_every_core=on_every_core)
    return capture if succeeded else _as_http_failure(capture, reply)


def capture_of_bytes(body: bytes, url: str | None, content_type: str | None, engine: Engine | None) -> Capture:
    """A capture that is yet to be read."""
    return Capture(
        url,
        Document(status="pending"),
        final_url=url,
        content_type=content_type,
        byte_count=len(body),
        sha256=hashlib.sha256(body).hexdigest(),
        engine=engine or DEFAULT_ENGINE,
        load_body=partial(bytes, body),
    )


async def read_capture(capture: Capture, settings: Settings, *, on_every_core: bool = False) -> Capture:
    try:
        document = await parse(
            read_document,
            capture.payload(),
            capture.engine,
            seconds=parse_seconds(settings),
            on_every_core=on_every_core,
        )
    except ParserError as error:
        return _unread(capture, error)
    if capture.cut:
        document = _marked_as_cut(document, capture.payload(), settings)
    # A challenge may be lifted and a cap may be raised, so record mode tries those again.
    return replace(capture, document=document, lasting=document.status not in ("challenge", "too_large"))


def read_bytes(
    body: bytes, url: str | None, content_type: str | None, engine: Engine | None, settings: Settings
) -> Capture:
    """Bytes that the caller already has, read on the caller's thread."""
    if len(body) > settings.max_bytes:
        refusal = f"this has {len(body):,} bytes; the max_bytes setting allows {settings.max_bytes:,}"
        return Capture(url, Document(status="too_large", error=refusal), url, byte_count=len(body))
    capture = capture_of_bytes(body, url, content_type, engine)
    try:
        document = parse_now(read_document, capture.payload(), capture.engine, seconds=parse_seconds(settings))
    except ParserError as error:
        return _unread(capture, error)
    return replace(capture, document=document)


def _unread(capture: Capture, error: ParserError) -> Capture:
    return replace(capture, document=Document(status="unsupported", error=str(error)), lasting=False)


def parse_seconds(settings: Settings) -> float:
    return settings.timeout + _WORKER_START_SECONDS


def _marked_as_cut(document: Document, payload: Payload, settings: Settings) -> Document:
    cause = f"The download stopped at {settings.max_bytes:,} bytes; raise the max_bytes setting to get the rest."
    if document.status == "ok":
        return replace(document, gaps=(cause, *document.gaps))
    if document.status in ("challenge", "too_large") or format_of(payload) == "binary":
        return document
    return Document(document.kind, status="too_large", error=cause)


def _as_http_failure(capture: Capture, reply: "Reply") -> Capture:
    if capture.document.status == "challenge":
        return capture
    if reply.headers.get("cf-mitigated") == "challenge":
        error = "the site answered with a bot challenge. Open it in a browser and give a saved copy to extract()"
        return replace(capture, document=Document(status="challenge", error=error), lasting=False)
    code = reply.http_status
    advice = _ADVICE.get(code, "Try again later" if code >= 500 else "Check the URL in a browser")
    document = Document(status="http_error", error=f"{describe_code(code)}. {advice}")
    return replace(capture, document=document, cut=False, lasting=not is_passing(code))


def is_passing(code: int) -> bool:
    return code >= 500 or code in _PASSING_CODES


def describe_code(code: int) -> str:
    try:
        return f"HTTP {code} {HTTPStatus(code).phrase}"
    except ValueError:
        return f"HTTP {code}"
