"""The seam that every operation passes through, which decides between the network and a recording."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from typing import Literal

from kin_notebook.core.errors import ReplayMissError
from kin_notebook.core.store.outcome import Call, Outcome
from kin_notebook.core.store.recording import Recording

Mode = Literal["live", "record", "replay"]


def forced_offline() -> bool:
    return os.environ.get("KIN_NOTEBOOK_OFFLINE", "").strip().lower() not in ("", "0", "false", "no", "off")


class Recorder:
    def __init__(self, mode: Mode = "live", recording: Recording | None = None, *, refresh: bool = False) -> None:
        self._mode: Mode = mode
        self.recording = recording
        self._refresh = refresh
        self._refreshed: set[str] = set()

    @property
    def mode(self) -> Mode:
        return "replay" if forced_offline() else self._mode

    async def run(self, call: Call, live: Callable[[], Awaitable[Outcome]]) -> Outcome:
        """Replays the call, or else makes it. An exception from `live` records nothing."""
        outcome = self.replayed(call)
        if outcome is None:
            outcome = await live()
            await self.keep(call, outcome)
        return outcome

    def replayed(self, call: Call) -> Outcome | None:
        """None means that the call should be made now."""
        mode = self.mode
        if mode == "replay":
            outcome = self.recording.find(call) if self.recording else None
            if outcome is None:
                raise self._miss(call)
            return outcome
        if mode == "live" or self.recording is None or call.present:
            return None
        # Each call is refreshed once, or two cells would show two captures and a replay only one.
        if self._refresh and _identity(call) not in self._refreshed:
            return None
        outcome = self.recording.find(call)
        return outcome if outcome and outcome.lasting else None

    async def keep(self, call: Call, outcome: Outcome) -> None:
        if self.mode == "record" and self.recording:
            await asyncio.to_thread(self.recording.add, call, outcome)
            if self._refresh and outcome.lasting:
                self._refreshed.add(_identity(call))

    def _miss(self, call: Call) -> ReplayMissError:
        unset = " with KIN_NOTEBOOK_OFFLINE unset" if forced_offline() else ""
        if self.recording is None:
            return ReplayMissError(
                f"{call.label} needs the network, but KIN_NOTEBOOK_OFFLINE is set and no recording is in use."
                f" Put `%web_record FOLDER` above it, and run it once{unset}."
            )
        folder = self.recording.root
        return ReplayMissError(
            f"{call.label} is not in the recording {folder}. To add it, run it once under"
            f" `%web_record {folder.name}`{unset}."
        )


def _identity(call: Call) -> str:
    return call.kind + json.dumps(call.request, sort_keys=True)
