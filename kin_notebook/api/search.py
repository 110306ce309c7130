"""Searching, for one query or for many."""

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from kin_notebook.api.frames import make_frame
from kin_notebook.api.inputs import in_order
from kin_notebook.api.loop import run
from kin_notebook.api.mode import current_runtime
from kin_notebook.api.progress import run_with_progress
from kin_notebook.core.errors import SearchError, UsageError
from kin_notebook.core.net.politeness import run_all
from kin_notebook.core.net.urls import site_of
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.answers import SearchAnswer
from kin_notebook.core.search.arguments import check_arguments
from kin_notebook.core.search.operations import search
from kin_notebook.display.text import one_line

COLUMNS = ("query", "position", "title", "url", "site", "snippet", "published", "provider", "retrieved_at")
MAX_QUERIES = 10_000

_AT_ONCE = 4
_NAMED_QUERIES = 10


def web_search(
    query: "str | Iterable[str] | pd.Series[Any]",
    *,
    count: int = 10,
    freshness: str | None = None,
    strategy: str = "auto",
    provider: str | None = None,
    pages: int = 1,
    cursor: str | None = None,
) -> pd.DataFrame:
    """Search the web: one row for each hit, with the provider that it came from.

    `count` is 1 to 20 hits a page. `freshness` is pd, pw, pm or py (the past day, week, month or year), or
    2026-01-01to2026-06-30. `strategy` is auto, semantic or diverse. `pages` follows `attrs["next_cursor"]` for
    you; `cursor` continues from it. A list or a Series of queries gives one frame, in which a failed query is a
    row with an `error`.

        hits = %web_search --freshness py how many heat pumps were sold in Norway?
        %web_search --provider wikipedia --count 5 Haber process
        %web_search --into hits {queries}
    """
    runtime = current_runtime()
    options: dict[str, Any] = {"count": count, "freshness": freshness, "strategy": strategy, "provider": provider}
    options |= {"pages": pages, "cursor": cursor}

    def ask(text: str) -> Coroutine[Any, Any, SearchAnswer]:
        return search(runtime, text, **options)

    if isinstance(query, str):
        answer = run(ask(query))
        notes = answer.notes if answer.hits else ("Nothing was found.", *answer.notes)
        return make_frame(COLUMNS, _rows(query.strip(), answer), notes, next_cursor=answer.next_cursor)
    if cursor is not None:
        raise UsageError("A cursor continues one query. For several, use pages.")
    check_arguments("search", "any", **options, max_results=runtime.settings.bounds.max_results)
    batch = _Batch(_as_queries(query))
    work = batch.run(ask, _at_once(runtime, provider))
    run_with_progress(work, noun="queries", progress=batch.progress, so_far=batch.frame)
    return batch.frame()


class _Batch:
    """A query that is listed twice is asked, and shown, once."""

    def __init__(self, queries: list[str]) -> None:
        self._queries = list(dict.fromkeys(queries))
        self._done: dict[str, SearchAnswer | str] = {}

    def progress(self) -> tuple[int, int]:
        return len(self._done), len(self._queries)

    async def run(self, ask: Callable[[str], Awaitable[SearchAnswer]], at_once: int) -> None:
        waiting = deque(self._queries)

        async def work() -> None:
            while waiting:
                query = waiting.popleft()
                self._done[query] = await _answer_or_error(query, ask)

        await run_all(work() for _ in range(at_once))

    def frame(self) -> pd.DataFrame:
        rows: list[dict[str, Any]] = []
        answers: dict[str, SearchAnswer] = {}
        for query in self._queries:
            outcome = self._done.get(query, "not searched: the call was interrupted")
            if isinstance(outcome, str):
                rows.append({"query": query, "error": outcome})
            else:
                answers[query] = outcome
                rows += _rows(query, outcome)
        return make_frame((*COLUMNS, "error"), rows, self._notes(answers), next_cursor=None)

    def _notes(self, answers: dict[str, SearchAnswer]) -> Iterator[str]:
        if failed := len(self._queries) - len(answers):
            yield f"{failed:,} of {len(self._queries):,} queries did not succeed: see the error column."
        remarks: dict[str, list[str]] = {}
        for query, answer in answers.items():
            for note in answer.notes if answer.hits else ("Nothing was found.", *answer.notes):
                remarks.setdefault(note, []).append(f'"{one_line(query, 60)}"')
        for note, queries in remarks.items():
            others = f" and {len(queries) - _NAMED_QUERIES:,} more" if queries[_NAMED_QUERIES:] else ""
            yield f"For {', '.join(queries[:_NAMED_QUERIES])}{others}: {note}"


async def _answer_or_error(query: str, ask: Callable[[str], Awaitable[SearchAnswer]]) -> SearchAnswer | str:
    """What would fail for every query, such as a missing key, is raised instead."""
    try:
        check_arguments("search", query, count=1, max_results=1)
    except UsageError as error:
        return str(error)
    try:
        return await ask(query)
    except SearchError as error:
        return str(error)


def _at_once(runtime: Runtime, provider: str | None) -> int:
    """With a slow provider, queries would only spend their deadlines in its queue."""
    if runtime.recorder.mode == "replay":
        return _AT_ONCE
    from kin_notebook.core.search.route import current_route

    with suppress(UsageError):  # a provider that is not installed here may be in the recording
        if any(account.provider.pace >= 1 for account in current_route(runtime.settings, provider).accounts):
            return 1
    return _AT_ONCE


def _as_queries(given: object) -> list[str]:
    if not isinstance(given, Iterable) or isinstance(given, bytes | Mapping | pd.DataFrame):
        raise UsageError(f"query must be some text, or a list or Series of texts, not {type(given).__name__}.")
    items = in_order(given)
    if len(items) > MAX_QUERIES:
        raise UsageError(f"That is {len(items):,} queries; the most is {MAX_QUERIES:,}.")
    if not all(pd.api.types.is_scalar(item) for item in items):
        raise UsageError("Each query in a list must be some text.")
    return ["" if pd.isna(item) else str(item) for item in items]


def _rows(query: str, answer: SearchAnswer) -> Iterator[dict[str, Any]]:
    for position, hit in enumerate(answer.hits, answer.first_position):
        yield {
            "query": query,
            "position": position,
            "title": hit.title,
            "url": hit.url,
            "site": site_of(hit.url),
            "snippet": hit.snippet,
            "published": hit.published,
            "provider": hit.provider,
            "retrieved_at": answer.retrieved_at,
        }
