"""What a provider declares, what it is called with, and the one shape in which it answers."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from kin_notebook.core.errors import SearchError
from kin_notebook.core.settings import values

if TYPE_CHECKING:
    from kin_notebook.core.search.session import Session

Lane = Literal["general", "semantic"]
Values = Mapping[str, str]  # a provider's fields that are set, by their short names


@dataclass(frozen=True, slots=True)
class Hit:
    """Text is plain, not HTML. `published` is ISO 8601. The dispatcher fills in `provider`."""

    url: str
    title: str = ""
    snippet: str = ""
    published: str | None = None
    provider: str = ""


@dataclass(frozen=True, slots=True)
class Source:
    """A page and its passages. With no snippets, the caller fetches the page and ranks its own."""

    url: str
    title: str = ""
    snippets: Sequence[str] = ()
    provider: str = ""


@dataclass(frozen=True, slots=True)
class Results:
    """The hits from the offset on. There may be more or fewer than were asked for."""

    hits: Sequence[Hit]
    more: bool = False
    next_offset: int | None = None  # where the next call starts, if not just after these hits
    notes: Sequence[str] = ()


class ProviderError(SearchError):
    """A provider's failure, in words that follow its label. `lasting` if the same query would always meet it."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


@dataclass(frozen=True, slots=True)
class Field:
    """A key or a setting. Users know it as namespace_name, such as brave_api_key."""

    name: str
    label: str
    secret: bool = True
    required: bool = True
    help: str = ""
    read: values.Reader = values.header_text


# (query, count, offset, session). A plain function runs on a thread.
SearchFunction = Callable[[str, int, int, "Session"], Awaitable[Results] | Results]
# (query, count, max_tokens, session). None means that the plan lacks this call.
ContextFunction = Callable[[str, int, int, "Session"], Awaitable[Sequence[Source] | None] | Sequence[Source] | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    id: str
    label: str
    search: SearchFunction
    configured: Callable[[Values], bool] | None = None  # by default: every required field is set
    context: ContextFunction | None = None
    icon: str = "🔎"
    description: str = ""
    namespace: str | None = None  # by default, the id
    fields: Sequence[Field] = ()
    max_results: int = 20  # in one call of `search`
    max_context_results: int = 20
    order: int = 100
    lane: Lane | None = "general"  # None for a specialist, which is never another's fallback
    freshness: bool = False  # pd, pw, pm and py
    ranges: bool = False  # YYYY-MM-DDtoYYYY-MM-DD
    pace: float = 0.0  # seconds between requests
    storable: bool = True
    default: bool = False
    local: bool = False  # it uses no network, so it has no pace or deadline and may run offline

    def name_of(self, field: Field) -> str:
        return f"{self.namespace or self.id}_{field.name}"
