"""Waiting as long as a service asks."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz


class Pacer:
    """Lets callers through at most once in each interval, and not during a pause."""

    def __init__(self, interval: float = 0.0) -> None:
        self.interval = interval
        self._next = 0.0

    async def wait(self) -> None:
        # No turn is booked ahead, so callers that are cancelled leave no gap behind them.
        while (delay := self._next - time.monotonic()) > 0:
            await asyncio.sleep(delay)
        self._next = time.monotonic() + self.interval

    def pause(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)


def retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, in either of its forms."""
    text = (header or "").strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return float(text)
    try:
        date = parsedate_tz(text)
        return max(0.0, mktime_tz(date) - time.time()) if date else None
    except (ValueError, OverflowError):
        return None
