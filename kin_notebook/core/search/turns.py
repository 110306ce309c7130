"""Taking turns at a service, first come first served, so that no query of many is left waiting past its deadline."""

import asyncio
import math
import time

from kin_notebook.core.net.pacing import Pacer

_queues: dict[str, "Turns"] = {}


class Turns(Pacer):
    """A change of `interval` counts from the last turn, as services state their limit in their replies."""

    def __init__(self, interval: float) -> None:
        super().__init__(interval)
        self._last = -math.inf
        self._lines: dict[asyncio.AbstractEventLoop, asyncio.Lock] = {}

    async def wait(self) -> None:
        async with self._lines.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
            while (delay := max(self._next, self._last + self.interval) - time.monotonic()) > 0:
                await asyncio.sleep(delay)
            self._last = time.monotonic()


class TakenTurn(Pacer):
    """For a caller who has waited once already: its first request goes straight through."""

    def __init__(self, turns: Turns) -> None:
        super().__init__()
        self.turns, self._unused = turns, True

    async def wait(self) -> None:
        unused, self._unused = self._unused, False
        if not unused:
            await self.turns.wait()

    def pause(self, seconds: float) -> None:
        self.turns.pause(seconds)


def turns_at(service: str, interval: float = 0.0) -> Turns:
    """The one queue of this process for a service."""
    return _queues.setdefault(service, Turns(interval))
