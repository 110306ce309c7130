"""HTML to a document."""

import trafilatura

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.document import Document, Engine, Link, Payload
from kin_notebook.core.extract.html.tree import parse_html


def read_html(payload: Payload, engine: Engine) -> Document:
    text = trafilatura.extract(decode(payload), payload.url, output_format="markdown", include_links=True)
    title = parse_html(payload).select_one("title")
    if not text:
        return Document("markdown", status="no_text", error="the page holds no readable text")
    return Document("markdown", text, title=" ".join(title.text.split()) if title else None)


def html_links(payload: Payload) -> list[Link]:
    from urllib.parse import urljoin

    found = {urljoin(payload.url or "", a.attr("href") or ""): a.text for a in parse_html(payload).select("a[href]")}
    return [Link(url, text, False) for url, text in found.items() if url.startswith(("http://", "https://"))]


def html_author(payload: Payload) -> str | None:
    return trafilatura.extract_metadata(decode(payload)).author
