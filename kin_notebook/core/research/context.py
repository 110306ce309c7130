"""Passages that answer a question, from a provider's snippets or from pages that we read and rank."""

from collections.abc import Mapping, Sequence

from kin_notebook.core.errors import PageError
from kin_notebook.core.rank.budget import estimate_tokens, within_tokens
from kin_notebook.core.research.passages import find_excerpts
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.outcome import Json

LOCAL = "local"  # the provider of a passage that we chose ourselves

_MOST_CHARS_IN_A_TOKEN = 4


def snippet_rows(rows: Sequence[Json], max_tokens: int) -> tuple[list[Json], list[str], int]:
    """The leading rows that fit, since a provider's own count is loose; notes; and the tokens left."""
    texts = within_tokens([row["text"] for row in rows], max_tokens)
    kept = [row | {"text": text} for row, text in zip(rows, texts, strict=False)]
    if kept != list(rows):
        return kept, [f"The provider sent more than max_tokens ({max_tokens:,}), so the end was cut."], 0
    return kept, [], max_tokens - sum(map(estimate_tokens, texts))


def ranked_rows(
    captures: Sequence[Capture], query: str, count: int, max_tokens: int, found_by: Mapping[str, str]
) -> tuple[list[Json], list[str]]:
    """Rows, and notes that name each source that could not be read, or not all of it."""
    readable = list({each.document.text: each for each in reversed(captures) if each.document.status == "ok"}.values())
    readable.reverse()  # one page under two addresses counts once, under the first
    notes = list(dict.fromkeys(note for each in captures if (note := _shortfall(each))))
    documents = [each.document for each in readable]
    rows = []
    for found in find_excerpts(
        documents, query, max_tokens * _MOST_CHARS_IN_A_TOKEN, max_sources=count, max_tokens=max_tokens
    ):
        capture = readable[found.source]
        finder = found_by.get(capture.url or "")
        rows.append(
            {
                "url": capture.url,
                "title": capture.document.title,
                "text": found.text,
                "heading": found.heading,
                "page": found.page,
                "page_label": found.page_label,
                "provider": f"{finder}+{LOCAL}" if finder else LOCAL,
                "retrieved_at": capture.retrieved_at,
            }
        )
    return rows, notes


def require_a_readable_source(captures: Sequence[Capture]) -> None:
    if captures and all(each.document.status != "ok" for each in captures):
        causes = "".join(f"\n  {_shortfall(each)}" for each in captures[:5])
        raise PageError(f"None of the sources ({len(captures):,}) could be read.{causes}")


def _shortfall(capture: Capture) -> str | None:
    document = capture.document
    if document.status != "ok":
        return f"Not read ({document.status}): {capture.url} — {document.error}"
    return f"Read in part: {capture.url} — {' '.join(document.gaps)}" if document.gaps else None
