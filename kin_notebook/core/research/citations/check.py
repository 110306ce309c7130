"""Many citations: each URL asked about once, politely, through the recording."""

import asyncio
import hashlib
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kin_notebook.core.errors import RecordingError
from kin_notebook.core.net.politeness import for_each_url, run_all
from kin_notebook.core.research.citations.citation import Citation, Claim, Row
from kin_notebook.core.research.fetch import request_url
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.store.outcome import Call, Outcome

if TYPE_CHECKING:
    from kin_notebook.core.research.citations.live import Visit

_SNAPSHOTS_AT_ONCE = 4
_PENDING: Row = {"status": "pending", "reason": "not checked: the call was interrupted"}


class CitationCheck:
    def __init__(self, citations: Sequence[Citation], *, archive: bool) -> None:
        self._archive = archive
        self._asked = [(request_url(each.url), Claim(each.quote, each.accessed)) for each in citations]
        self._claims: dict[str, list[Claim]] = {}
        for url, claim in dict.fromkeys(self._asked):
            self._claims.setdefault(url, []).append(claim)
        self._done: dict[str, list[Row]] = {}

    def progress(self) -> tuple[int, int]:
        return len(self._done), len(self._claims)

    def rows(self) -> list[Row]:
        """One for each citation, in order."""
        done = {
            (url, claim): row
            for url, rows in list(self._done.items())
            for claim, row in zip(self._claims[url], rows, strict=True)
        }
        return [done.get(asked, _PENDING) for asked in self._asked]

    async def run(self, runtime: Runtime) -> None:
        recorder = runtime.recorder
        if recorder.mode == "replay":
            await self._replay(runtime)
            return
        await self._ask_the_web(runtime)
        if recorder.mode == "record":
            await recorder.keep(self._whole_call(), Outcome({url: self._done[url] for url in self._claims}))

    async def _ask_the_web(self, runtime: Runtime) -> None:
        from kin_notebook.core.research.citations.live import LiveCheck  # a replay is spared the HTTP library

        live, dead = LiveCheck(runtime.settings), list[tuple[str, "Visit"]]()

        async def keep(url: str, rows: list[Row]) -> None:
            self._done[url] = rows
            await runtime.recorder.keep(self._call(url), Outcome({url: rows}))

        async def visit(url: str) -> None:
            seen = await live.visit(url, self._claims[url])
            if seen.link.status == "dead" and self._archive and runtime.settings.archive_lookup:
                dead.append((url, seen))
            else:
                await keep(url, [seen.row(claim) for claim in self._claims[url]])

        async def ask_the_archive() -> None:
            while dead:
                url, seen = dead.pop()
                await keep(url, await live.rows_from_archive(url, self._claims[url], seen))

        await for_each_url(self._claims, visit, runtime.settings)
        # The Archive's pace is far slower than the web's, so it gets no lane of the batch.
        await run_all(ask_the_archive() for _ in range(_SNAPSHOTS_AT_ONCE))

    async def _replay(self, runtime: Runtime) -> None:
        """Two cells may check one link at two times, so this very list's record comes before each link's newest."""
        recording = runtime.recorder.recording
        whole = recording.find(self._whole_call()) if recording else None
        for url, claims in self._claims.items():
            outcome = whole or runtime.recorder.replayed(self._call(url))
            rows = outcome.result.get(url) if outcome else None
            if not (isinstance(rows, list) and len(rows) == len(claims) and all(map(_is_row, rows))):
                raise RecordingError(f"The recording is damaged: the check of {url!r:.200} has a bad result.")
            self._done[url] = rows
            await asyncio.sleep(0)  # a long replay must let an interrupt in

    def _call(self, url: str) -> Call:
        request = {"url": url, "claims": self._claims[url], "archive": self._archive}
        return Call("link", request, f"cite_check of {url}", present=True)

    def _whole_call(self) -> Call:
        digest = hashlib.sha256(json.dumps(self._claims).encode()).hexdigest()
        return Call("citations", {"sha256": digest, "archive": self._archive}, "cite_check", present=True)


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and "status" in row and all(isinstance(value, str | None) for value in row.values())
