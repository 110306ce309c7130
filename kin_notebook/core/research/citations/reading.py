"""Reading a cited page, or its snapshot, for the quotations that lean on it."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from kin_notebook.core.net.download import Reply
from kin_notebook.core.research.citations.citation import Quote, QuoteVerdict
from kin_notebook.core.research.citations.quotes import judge_quotes
from kin_notebook.core.research.fetch import capture_of_bytes, read_capture
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import Capture

Verdicts = dict[Quote, QuoteVerdict]


async def read_whole(reply: Reply, settings: Settings) -> Capture:
    unread = capture_of_bytes(reply.body, reply.url, reply.headers.get("content-type"), "full")
    return await read_capture(replace(unread, cut=reply.cut), settings)


async def judge_in(capture: Capture, quotes: Sequence[Quote], settings: Settings) -> Verdicts:
    if capture.document.status != "ok":
        return unchecked(quotes, capture.document.error or capture.document.status)
    verdicts = await _judge(capture, quotes)
    absent = [quote for quote in quotes if verdicts[quote].quote_status != "found"]
    if absent and capture.document.kind == "markdown":
        # In the whole page, an advertisement or a caption may stand between two quoted paragraphs.
        story = await read_capture(replace(capture, engine="kin"), settings)
        again = await _judge(story, absent)
        verdicts |= {quote: verdict for quote, verdict in again.items() if verdict.quote_status == "found"}
    return verdicts


async def _judge(capture: Capture, quotes: Sequence[Quote]) -> Verdicts:
    verdicts = await asyncio.to_thread(judge_quotes, capture.document, quotes, cut=capture.cut)
    return dict(zip(quotes, verdicts, strict=True))


def unchecked(quotes: Sequence[Quote], reason: str) -> Verdicts:
    return dict.fromkeys(quotes, QuoteVerdict("unknown", reason))
