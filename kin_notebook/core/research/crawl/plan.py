"""What a crawl is asked to do, and what it reports."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from urllib.parse import unquote, urlsplit

from kin_notebook.core.errors import UsageError
from kin_notebook.core.store.capture import Capture

_EXAMPLES_OF_A_SKIP = 50
_UNREADABLE = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|js|woff2?|ttf|mp[34]|m4[av]|mov|avi|webm|wav|ogg"
    r"|zip|gz|tgz|bz2|xz|7z|rar|tar|exe|msi|dmg|iso|whl|deb|rpm|epub|docx?|pptx?)$"
)
_NOT_A_PAGE = re.compile(r"\.(pdf|txt|csv|tsv|json|jsonl|xlsx?|xml|md|rst|py)$")


@dataclass(frozen=True, slots=True)
class Plan:
    url: str
    max_pages: int
    max_depth: int
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def wants(self, url: str) -> bool:
        return not self.include or _matches(url, self.include)

    def reason_to_skip(self, url: str, depth: int) -> str | None:
        path = urlsplit(url).path.lower()
        if _matches(url, self.exclude):
            return "excluded"
        if self.include and self.wants(url):
            return None
        if _UNREADABLE.search(path):
            return "not a readable kind of file"
        # A page that is not wanted is still walked, if it may lead to one that is.
        return "not included" if self.include and (depth >= self.max_depth or _NOT_A_PAGE.search(path)) else None


@dataclass(frozen=True, slots=True)
class Visit:
    capture: Capture
    depth: int
    found_on: str | None


@dataclass(slots=True)
class Report:
    """Filled in as the crawl goes, so that an interrupt loses nothing."""

    visits: list[Visit] = field(default_factory=list)
    requested: int = 0
    expected: int = 1  # how many requests there will be, as far as is known yet
    ended_by: str | None = None  # the bound, or None if the site ran out
    skipped: dict[str, int] = field(default_factory=dict)
    skipped_urls: dict[str, list[str]] = field(default_factory=dict)

    def skip(self, reason: str, url: str) -> None:
        self.skipped[reason] = self.skipped.get(reason, 0) + 1
        if self.skipped[reason] <= _EXAMPLES_OF_A_SKIP:
            self.skipped_urls.setdefault(reason, []).append(url)


def globs(name: str, given: str | Iterable[str] | None) -> tuple[str, ...]:
    patterns = [] if given is None else [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    checked = tuple(patterns)
    if not all(isinstance(pattern, str) and pattern for pattern in checked):
        raise UsageError(f'{name} must be a glob such as "*.pdf", or a list of them.')
    return checked


def _matches(url: str, patterns: tuple[str, ...]) -> bool:
    """A glob may describe the whole URL or its path, so `*.pdf` takes `report.PDF?download=1`."""
    parts = urlsplit(url.lower())
    path = unquote(parts.path)
    forms = (url.lower(), path, path.lstrip("/"), f"{path}?{parts.query}" if parts.query else path)
    return any(fnmatchcase(form, pattern.lower()) for pattern in patterns for form in forms)
