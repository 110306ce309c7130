"""The walk itself: a level at a time, fetched at once but taken in order, so that timing changes nothing."""

import asyncio
from dataclasses import dataclass, field

from kin_notebook.core.extract.document import Document
from kin_notebook.core.extract.reader import read_link_targets
from kin_notebook.core.extract.workers import ParserError, parse
from kin_notebook.core.net.failure import FetchError
from kin_notebook.core.net.guard import judge_url
from kin_notebook.core.net.politeness import for_each_url, new_manners
from kin_notebook.core.net.urls import is_plain_web_url, page_key, redact
from kin_notebook.core.research.batch import WORTH_EVERY_CORE
from kin_notebook.core.research.crawl.plan import Plan, Report, Visit
from kin_notebook.core.research.crawl.robots import Robots
from kin_notebook.core.research.crawl.sitemap import Sitemap, read_sitemap
from kin_notebook.core.research.fetch import fetch_live, keep, parse_seconds, replayed, request_url
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.shelf import shelve_body

_MAX_SITEMAPS = 50
_OFF_SITE, _REPEAT = "on another site", "another address of a page already seen"


@dataclass(slots=True)
class _Stop:
    """A URL to visit, and then what was found there."""

    url: str
    depth: int
    found_on: str | None
    capture: Capture | None = None
    links: list[str] = field(default_factory=list)
    sitemap: Sitemap | None = None
    skipped_as: str | None = None


class _DetourError(Exception):
    """A redirect that leads where the crawl does not go."""


class Walk:
    def __init__(self, plan: Plan, runtime: Runtime, report: Report) -> None:
        self._plan, self._runtime, self._report = plan, runtime, report
        self._manners = new_manners()
        self._robots = Robots(runtime, self._manners)
        self._site: str | None = None  # known once the start has answered, as it may redirect
        self._seen = {page_key(plan.url)}
        self._asked: set[str] = set()
        self._reached: set[str] = set()
        self._downloaded = self._taken_bytes = self._sitemaps = 0
        self._refused: list[Visit] = []
        self._lasting = True

    async def run(self) -> bool:
        """Whether the result will last, with nothing in it that a second try might mend."""
        waiting = [_Stop(self._plan.url, 0, None)]
        under_way: list[_Stop] = []
        try:
            async with asyncio.timeout(self._runtime.settings.crawl_timeout):
                while waiting and not self._report.ended_by:
                    under_way, waiting = await self._choose(waiting)
                    await self._visit_all(under_way)
                    done, under_way = under_way, []
                    waiting += self._take_all(done)
                    if waiting and self._report.requested >= self._plan.max_pages:
                        self._report.ended_by = self._report.ended_by or "max_pages"
        except TimeoutError:
            self._report.ended_by, self._lasting = "crawl_timeout", False
        finally:
            waiting += self._take_all(under_way)
        for stop in waiting:
            self._report.skip("not reached", stop.url)
        if not self._report.ended_by and "too deep" in self._report.skipped:
            self._report.ended_by = "max_depth"
        self._report.visits += self._refused[: max(0, self._plan.max_pages - len(self._report.visits))]
        return self._lasting and self._robots.lasting

    async def _choose(self, waiting: list[_Stop]) -> tuple[list[_Stop], list[_Stop]]:
        """The shallowest stops that robots.txt and the page budget allow, wanted ones first; and the rest."""
        waiting.sort(key=lambda stop: (stop.depth, not self._plan.wants(stop.url)))
        chosen: list[_Stop] = []
        for at, stop in enumerate(waiting):
            if stop.depth > waiting[0].depth or self._report.requested + len(chosen) >= self._plan.max_pages:
                return chosen, waiting[at:]
            if page_key(stop.url) in self._reached:
                self._report.skip(_REPEAT, stop.url)
            elif await self._allowed(stop):
                chosen.append(stop)
        return chosen, []

    async def _allowed(self, stop: _Stop) -> bool:
        try:
            judge_url(stop.url, self._runtime.settings.allowed_ranges)
        except FetchError:
            return True  # the fetch refuses it too, and says why, unless a recording holds it
        try:
            await self._robots.check(stop.url)
        except FetchError as refusal:
            capture = Capture(stop.url, Document(status=refusal.status, error=str(refusal)))
            self._report.skip("forbidden by robots.txt" if refusal.status == "robots" else "not readable", stop.url)
            if stop.found_on is None or self._plan.wants(stop.url):
                self._refused.append(Visit(capture, stop.depth, stop.found_on))
            return False
        return True

    async def _visit_all(self, stops: list[_Stop]) -> None:
        by_url = {stop.url: stop for stop in stops}
        self._asked.update(map(page_key, by_url))
        self._report.expected = self._report.requested + len(stops)

        async def visit(url: str) -> None:
            if self._downloaded < self._runtime.settings.crawl_max_bytes:
                try:
                    await self._visit(by_url[url])
                except _DetourError as detour:
                    by_url[url].skipped_as = str(detour)
                self._report.requested += 1

        await for_each_url(by_url, visit, self._runtime.settings)

    async def _visit(self, stop: _Stop) -> None:
        async def check_hop(url: str) -> None:
            self._refuse_detour(stop, url)
            await self._robots.check(url)

        settings, many = self._runtime.settings, self._report.expected >= WORTH_EVERY_CORE
        capture = recorded = await replayed(stop.url, self._runtime, None)
        if capture is None:
            capture = await fetch_live(
                stop.url, settings, manners=self._manners, check_hop=check_hop, on_every_core=many
            )
            capture = await keep(capture, self._runtime)
        elif capture.redirects and capture.final_url:
            self._refuse_detour(stop, capture.final_url)
        self._downloaded += capture.byte_count
        if capture.http_status == 200 and capture.document.kind != "pdf":
            if stop.depth == 0 and self._sitemaps < _MAX_SITEMAPS:
                stop.sitemap = await asyncio.to_thread(read_sitemap, capture.load_body())
            if not stop.sitemap and capture.document.status in ("ok", "no_text", "needs_javascript"):
                try:
                    stop.links = await parse(
                        read_link_targets, capture.payload(), seconds=parse_seconds(settings), on_every_core=many
                    )
                except ParserError:
                    self._report.skip("its links could not be read", stop.url)
        stop.capture = recorded or shelve_body(capture, settings)

    def _refuse_detour(self, stop: _Stop, url: str) -> None:
        if self._site is None:
            return
        if _site_key(url) != self._site:
            raise _DetourError(_OFF_SITE)
        if page_key(url) != page_key(stop.url) and page_key(url) in self._asked:
            raise _DetourError(_REPEAT)
        if self._plan.reason_to_skip(url, 0) == "excluded":
            raise _DetourError("excluded")

    def _take_all(self, stops: list[_Stop]) -> list[_Stop]:
        """Adds the visited stops to the report. Gives those that they lead to, and those that were not visited."""
        onward = []
        for stop in stops:
            if self._taken_bytes >= self._runtime.settings.crawl_max_bytes:
                self._report.ended_by = "crawl_max_bytes"
                onward.append(stop)
            elif stop.skipped_as:
                self._report.skip(stop.skipped_as, stop.url)
            elif stop.capture is None:
                onward.append(stop)
            else:
                onward += self._take(stop, stop.capture)
        return onward

    def _take(self, stop: _Stop, capture: Capture) -> list[_Stop]:
        reached = capture.final_url or stop.url
        self._site = self._site or _site_key(reached)
        self._taken_bytes += capture.byte_count
        self._lasting &= capture.lasting
        if page_key(reached) in self._reached:
            self._report.skip(_REPEAT, stop.url)
            return []
        self._reached.add(page_key(reached))
        self._seen.add(page_key(reached))
        if stop.sitemap:
            self._sitemaps += 1
            self._report.requested -= 1  # it is not a page
            return self._follow(stop.sitemap.urls, 0, reached, filtered=not stop.sitemap.is_index)
        failed = capture.document.status != "ok"
        if self._plan.wants(stop.url) or self._plan.wants(reached) or (failed and stop.found_on is None):
            self._report.visits.append(Visit(capture, stop.depth, stop.found_on))
        elif failed and not stop.links:
            self._report.skip("not readable", stop.url)
        return self._follow(stop.links, stop.depth + 1, reached)

    def _follow(self, links: list[str], depth: int, found_on: str, *, filtered: bool = True) -> list[_Stop]:
        onward = []
        for link in links:
            if link in self._seen:  # most links are a menu's, met before in this very spelling
                continue
            is_new = page_key(link) not in self._seen
            self._seen |= {link, page_key(link)}
            if not is_new:
                continue
            if not is_plain_web_url(link) or _site_key(link) != self._site:
                reason: str | None = _OFF_SITE
            else:
                reason = self._plan.reason_to_skip(link, depth) if filtered else None
            if reason or depth > self._plan.max_depth:
                self._report.skip(reason or "too deep", redact(link))
            else:
                onward.append(_Stop(request_url(link), depth, found_on))
        return onward


def _site_key(url: str) -> str:
    return page_key(url).partition("/")[0]
