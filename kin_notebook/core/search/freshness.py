"""The date filter: a period up to today, or a range of dates."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from kin_notebook.core.errors import UsageError

_PERIODS = {"pd": ("day", 1), "pw": ("week", 7), "pm": ("month", 31), "py": ("year", 365)}
_RANGE = re.compile(r"(\d{4}-\d\d-\d\d)to(\d{4}-\d\d-\d\d)", re.ASCII)


@dataclass(frozen=True, slots=True)
class Freshness:
    text: str  # as the caller wrote it
    period: str | None  # day, week, month or year; None for a range
    start: datetime
    end: datetime


def read_freshness(text: object) -> Freshness | None:
    if text is None:
        return None
    if isinstance(text, str) and text in _PERIODS:
        period, days = _PERIODS[text]
        now = datetime.now(UTC).replace(microsecond=0)
        return Freshness(text, period, now - timedelta(days), now)
    if isinstance(text, str) and (match := _RANGE.fullmatch(text)):
        with suppress(ValueError):
            first, last = (
                datetime.combine(date.fromisoformat(day), datetime.min.time(), UTC) for day in match.groups()
            )
            if first <= last:
                return Freshness(text, None, first, last.replace(hour=23, minute=59, second=59))
        raise UsageError(f"freshness needs two real dates, the earlier one first, not {text}.")
    raise UsageError(f"freshness must be pd, pw, pm, py or YYYY-MM-DDtoYYYY-MM-DD, not {text!r:.60}.")
