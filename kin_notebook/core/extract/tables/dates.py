"""Reads a column as dates, if all of it has one reading."""

import re
from collections.abc import Sequence
from datetime import datetime

from kin_notebook.core.extract.tables.numbers import MISSING, NoSingleReadingError

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 9)} | {"sept": 9}
_DAY, _MONTH, _YEAR, _NAME = r"(?P<d>\d\d?)", r"(?P<m>\d\d?)", r"(?P<y>\d{4})", r"(?P<m>[A-Za-z]{3,9})\.?"
_TIME = r"(?:[T ](?P<time>\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?))?"
_FORMS = [
    re.compile(form + _TIME, re.ASCII)
    for form in (
        f"{_YEAR}[-/]{_MONTH}[-/]{_DAY}",
        f"{_DAY}[-/.]{_MONTH}[-/.]{_YEAR}",
        f"{_MONTH}[-/.]{_DAY}[-/.]{_YEAR}",
        f"{_DAY}[- ]{_NAME}[- ]{_YEAR}",
        f"{_NAME} {_DAY},? {_YEAR}",
    )
]


def is_date(cell: str) -> bool:
    return len(cell) < 30 and any(_read(form, cell) for form in _FORMS)


def read_dates(cells: Sequence[str]) -> list[datetime | None]:
    distinct = [cell for cell in dict.fromkeys(cells) if cell.lower() not in MISSING]
    readings, furthest = [], 0
    for form in _FORMS:
        reading: dict[str, datetime] = {}
        for cell in distinct:
            if not (moment := _read(form, cell)):
                furthest = max(furthest, len(reading))
                break
            reading[cell] = moment
        else:
            readings.append(reading)
    if not readings:
        odd = distinct[furthest]
        raise NoSingleReadingError(f"{odd[:40]!r} in row {cells.index(odd)} is not a date in the form of the others")
    for cell in distinct if len(readings) > 1 else ():
        if readings[0][cell] != readings[1][cell]:
            raise NoSingleReadingError(
                f"{cell!r} in row {cells.index(cell)} may have the day or the month first, "
                "and no other value settles it"
            )
    return list(map(readings[0].get, cells))


def _read(form: re.Pattern[str], cell: str) -> datetime | None:
    if not (found := form.fullmatch(cell)):
        return None
    year, month, day, time = found.group("y", "m", "d", "time")
    try:
        return datetime.fromisoformat(f"{year}-{_MONTHS.get(month.lower(), month):0>2}-{day:0>2}T{time or '00'}")
    except ValueError:
        return None
