"""The bodies behind a batch's rows, kept off the heap so that `page_of` needs no second fetch."""

import zlib
from contextlib import suppress
from dataclasses import replace
from functools import partial

from kin_notebook.core.errors import SpillError
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.scratch import CappedStore

_DISK_BYTES = 8_000_000_000
_MEMORY_BYTES = 400_000_000

_on_disk, _in_memory = CappedStore("body"), CappedStore("body")


def shelve_body(capture: Capture, settings: Settings) -> Capture:
    """The same capture, no longer holding its body. With spill off or the disk full, it is compressed instead."""
    if capture.sha256 is None:
        return capture
    body = capture.load_body()
    if not (settings.spill and _put_on_disk(capture.sha256, body)):
        _in_memory.put(capture.sha256, zlib.compress(body, 1), _MEMORY_BYTES, on_disk=False)
    return replace(capture, load_body=partial(_load, capture.sha256, capture.url))


def _put_on_disk(sha256: str, body: bytes) -> bool:
    with suppress(OSError):
        _on_disk.put(sha256, body, _DISK_BYTES)
        return True
    return False


def _load(sha256: str, url: str | None) -> bytes:
    if (body := _on_disk.get(sha256)) is not None:
        return body
    if (packed := _in_memory.get(sha256)) is not None:
        return zlib.decompress(packed)
    raise SpillError(f"The bytes of {url} were evicted to make room. Fetch it again.")
