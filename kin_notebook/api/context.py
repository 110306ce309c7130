"""Passages that answer a question."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import pandas as pd

from kin_notebook.api.batch import Batch, captures_frame
from kin_notebook.api.frames import make_frame, plain_rows
from kin_notebook.api.inputs import as_url_frame, url_text
from kin_notebook.api.loop import run
from kin_notebook.api.mode import current_runtime
from kin_notebook.api.page import Page, capture_of
from kin_notebook.api.row_pages import capture_of_row, rebuilt_from_row, remember
from kin_notebook.core.checks import check_int, check_query
from kin_notebook.core.errors import UsageError
from kin_notebook.core.research.context import ranked_rows, require_a_readable_source, snippet_rows
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.arguments import TOKEN_RANGE
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.outcome import Json
from kin_notebook.display.places import passage_link

_COLUMNS = ("query", "url", "title", "text", "heading", "page", "provider", "retrieved_at")


def web_context(
    query: str | Iterable[str],
    *,
    sources: Any = None,
    count: int = 10,
    max_tokens: int = 8192,
    freshness: str | None = None,
    strategy: str = "auto",
    provider: str | None = None,
) -> pd.DataFrame:
    """Passages that answer a question: a row for each, grouped by source, from at most `count` sources.

    With `sources` (URLs, pages or a frame) they are ranked here, and no provider is asked. Otherwise the
    sources come from a search. `max_tokens` (1024 to 32768) bounds the passages in all. A list of questions
    gives one frame, and each has its own budget.

        %%web_context --sources pages --into quotes
        Which subsidies changed, and when?

        quotes = %web_context --freshness py how many heat pumps were sold in Norway?
    """
    one = isinstance(query, str) or not isinstance(query, Iterable) or hasattr(query, "columns")
    questions = [check_query("query", each) for each in ([query] if one else query)]
    max_tokens = check_int("max_tokens", max_tokens, *TOKEN_RANGE)
    runtime = current_runtime()
    if sources is None:
        search = {"count": count, "freshness": freshness, "strategy": strategy, "provider": provider}
        answer = partial(_from_search, runtime, max_tokens=max_tokens, search=search)
    else:
        if freshness is not None or provider is not None or strategy != "auto":
            raise UsageError("freshness, strategy and provider shape a search, and with sources there is none.")
        count = check_int("count", count, 1)
        captures = _captures_of(sources, runtime)
        if not captures:
            raise UsageError("sources is empty, so there is nothing to read.")
        require_a_readable_source(captures)
        answer = partial(ranked_rows, captures, count=count, max_tokens=max_tokens, found_by={})
    rows, notes = [], []
    for question in dict.fromkeys(questions):
        found, remarks = answer(question)
        rows += [row | {"query": question} for row in found]
        notes += remarks if found else [f"No passage matches “{question}”.", *remarks]
    labelled = ["page_label"] if any(row.get("page_label") for row in rows) else []
    return make_frame([*_COLUMNS, *labelled], rows, dict.fromkeys(notes))


def passage_links(passages: pd.DataFrame) -> "pd.Series[str]":
    """For each passage, a URL that opens at its place: a text fragment, or `#page=N` in a PDF."""
    if not isinstance(passages, pd.DataFrame) or "text" not in passages.columns:
        raise UsageError("passage_links takes the frame of web_context, or page.passages.")
    rows = [{**passages.attrs.get("source", {}), **row} for row in plain_rows(passages)]
    links = [
        passage_link(row["url"], row["text"] or "", int(row["page"]) if row.get("page") else None)
        if row.get("url")
        else None
        for row in rows
    ]
    return pd.Series(links, index=passages.index, name="link")


def _from_search(runtime: Runtime, query: str, max_tokens: int, search: Json) -> tuple[list[Json], list[str]]:
    from kin_notebook.core.search.operations import search_context

    answer = run(search_context(runtime, query, max_tokens=max_tokens, **search))
    snippets = [
        {
            "url": each.url,
            "title": each.title,
            "text": text,
            "provider": each.provider,
            "retrieved_at": answer.retrieved_at,
        }
        for each in answer.sources
        for text in each.snippets
    ]
    # Where only some providers have a context call, the others' pages get their share of the budget.
    to_read = {each.url: each.provider for each in answer.sources if not each.snippets}
    reserved = max_tokens * len(to_read) // max(1, len(answer.sources))
    rows, notes, left = snippet_rows(snippets, max_tokens - reserved)
    if to_read:
        captures = _fetch(list(to_read), runtime)
        if not rows:
            require_a_readable_source(captures)
        ranked, shortfalls = ranked_rows(captures, query, len(to_read), left + reserved, to_read)
        rows, notes = rows + ranked, notes + shortfalls
    return rows, [*answer.notes, *notes]


def _captures_of(sources: Any, runtime: Runtime) -> list[Capture]:
    """What is already at hand is not fetched again."""
    items: list[Capture | str] = []
    for part in sources if isinstance(sources, list | tuple) else [sources]:
        if isinstance(part, Page):
            items.append(capture_of(part))
        elif isinstance(part, str):
            items.append(part)
        else:
            frame = as_url_frame(part, "sources")
            if {"sha256", "status"} <= set(frame.columns):
                items += [_held(row, runtime) for row in plain_rows(frame)]
            else:
                items += [capture_of(each) if isinstance(each, Page) else url_text(each) for each in frame["url"]]
    fetched = iter(_fetch([item for item in items if isinstance(item, str)], runtime))
    return [next(fetched) if isinstance(item, str) else item for item in items]


def _held(row: Any, runtime: Runtime) -> Capture | str:
    """A row that was saved and loaded again still has its text."""
    return capture_of_row(row, runtime) or rebuilt_from_row(row) or url_text(row["url"])


def _fetch(urls: list[str], runtime: Runtime) -> list[Capture]:
    batch = Batch(urls)
    if urls:
        batch.run(runtime, lambda: captures_frame(batch.captures()))
    remember(captures := batch.captures())
    return captures
