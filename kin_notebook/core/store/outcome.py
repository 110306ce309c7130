"""An operation and what came of it: the unit that is recorded and replayed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Call:
    kind: str  # lower-case letters: fetch, search, …
    request: Json  # all that decides the answer, and nothing secret or particular to this user's route
    label: str  # how a miss names it, such as "web_fetch of https://example.org/"
    present: bool = False  # it asks about now, so only an offline run replays it


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Json  # small; build what the user sees from this alone, so that a replay looks the same
    lasting: bool = True  # False for a failure that may pass: record mode tries it again
    blobs: Mapping[str, bytes] = field(default_factory=dict)  # large parts; a replay reads them on demand
