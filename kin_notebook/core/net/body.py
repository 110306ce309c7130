"""Reading a body under the byte cap, which holds both on the wire and once decompressed."""

import re
from collections.abc import AsyncIterator
from contextlib import aclosing

import httpcore2
import httpx2

from kin_notebook.core.net.failure import FetchError

_READABLE_WHEN_CUT = re.compile(r"text/|json|xml|^$")


class _WireCapError(Exception):
    pass


class _CappedWire(httpx2.AsyncByteStream):
    def __init__(self, response: httpcore2.Response, cap: int) -> None:
        self._response, self._room = response, cap

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async with aclosing(self._response.aiter_stream()) as chunks:
            async for chunk in chunks:
                yield chunk[: self._room]
                self._room -= len(chunk)
                if self._room < 0:
                    raise _WireCapError


def refuse_oversized(headers: httpx2.Headers, cap: int) -> None:
    """The start of a long page is worth having. The start of a PDF or an archive is not."""
    length = headers.get("content-length", "")
    if (
        length.isdigit()
        and int(length) > cap
        and not _READABLE_WHEN_CUT.search(headers.get("content-type", "").lower())
    ):
        raise FetchError("too_large", f"the file has {int(length):,} bytes; the max_bytes setting allows {cap:,}")


async def read_body(response: httpcore2.Response, headers: httpx2.Headers, cap: int) -> tuple[bytes, bool]:
    """The body, and whether the cap cut it."""
    decoder = httpx2.Response(response.status, headers=headers, stream=_CappedWire(response, cap))
    parts, size = [], 0
    try:
        async with aclosing(decoder.aiter_bytes()) as chunks:
            async for chunk in chunks:
                parts.append(chunk[: cap - size])
                size += len(chunk)
                if size > cap:
                    return b"".join(parts), True
    except _WireCapError:
        return b"".join(parts), True
    except httpx2.DecodingError:
        raise FetchError(
            "unreachable", "the compressed body is damaged or cut short. Try again", "connection"
        ) from None
    encoding = headers.get("content-encoding", "").lower()
    if encoding in ("br", "zstd") and size == decoder.num_bytes_downloaded > 0:  # the library passed it on as it came
        advice = f"install {'brotli' if encoding == 'br' else 'zstandard'} to read it"
        raise FetchError("unsupported", f"the server sent {encoding} compression, which we did not ask for; {advice}")
    return b"".join(parts), False
