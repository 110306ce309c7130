"""The queue for each search service, shared by every call in this process."""

from kin_notebook.core.net.pacing import Pacer

_queues: dict[str, Pacer] = {}


class TakenTurn(Pacer):
    """For a caller who has waited once already: its first request goes straight through."""

    def __init__(self, turns: Pacer) -> None:
        super().__init__()
        self.turns, self._unused = turns, True

    async def wait(self) -> None:
        unused, self._unused = self._unused, False
        if not unused:
            await self.turns.wait()

    def pause(self, seconds: float) -> None:
        self.turns.pause(seconds)


def turns_at(service: str, interval: float = 0.0) -> Pacer:
    """The one queue of this process for a service."""
    return _queues.setdefault(service, Pacer(interval))
