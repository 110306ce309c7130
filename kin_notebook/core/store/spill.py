"""Whole texts whose view left something out, kept for `read_spill` while this kernel lives."""

import hashlib
from dataclasses import dataclass

from kin_notebook.core.errors import SpillError
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.scratch import CappedStore


@dataclass(frozen=True, slots=True)
class Spilled:
    ref: str | None
    url: str | None
    total_chars: int
    kept_chars: int = 0
    why_not: str | None = None  # set when there is no ref


_texts = CappedStore("text")
_known: dict[str, Spilled] = {}
_refusals: list[str] = []


def refuse(reason: str) -> None:
    """For a process whose refs nobody could read."""
    _refusals[:] = [reason]


def spill(text: str, url: str | None, settings: Settings) -> Spilled:
    """The ref comes from the content, so that a re-run prints the same one."""
    if _refusals or not settings.spill:
        return Spilled(None, url, len(text), why_not=_refusals[0] if _refusals else "the spill setting is off")
    data = text[: settings.spill_entry_chars].encode(errors="replace")[: settings.spill_total_bytes]
    kept_chars = len(data.decode(errors="ignore"))
    ref = "spill-" + hashlib.sha256(f"{url}\n{len(text)}\n".encode(errors="replace") + data).hexdigest()[:12]
    try:
        _texts.put(ref, data, settings.spill_total_bytes)
    except OSError as error:
        return Spilled(None, url, len(text), why_not=f"the temporary folder refused it: {error.strerror}")
    _known[ref] = Spilled(ref, url, len(text), kept_chars)
    return _known[ref]


def read_spilled(ref: str) -> tuple[Spilled, str]:
    if ref not in _known:
        raise SpillError(
            f"Unknown spill ref {ref!r:.60}. Refs last only as long as their kernel: fetch the page again."
        )
    data = _texts.get(ref)
    if data is None:
        raise SpillError(f"{ref} was evicted to make room. Fetch the page again, or raise spill_total_bytes.")
    return _known[ref], data.decode(errors="ignore")
