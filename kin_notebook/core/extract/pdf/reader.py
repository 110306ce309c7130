"""A PDF to a document, its links and its author."""

from itertools import accumulate

import pypdfium2.raw as pdfium

from kin_notebook.core.extract.document import Document, Link, Payload
from kin_notebook.core.extract.pdf.lines import read_lines
from kin_notebook.core.extract.pdf.links import page_links
from kin_notebook.core.extract.pdf.metadata import declared_author, declared_date, declared_labels, declared_title
from kin_notebook.core.extract.pdf.opening import UnreadablePdfError, open_page, open_pdf
from kin_notebook.core.extract.pdf.paragraphs import join_lines


def read_pdf(payload: Payload) -> Document:
    texts = []
    try:
        with open_pdf(payload) as pdf:
            title, declared = declared_title(pdf), declared_labels(pdf)
            for index in range(len(declared)):
                with open_page(pdf, index) as (_, layer):
                    texts.append(join_lines(read_lines(layer)))
    except UnreadablePdfError as problem:
        return Document("pdf", status=problem.status, error=str(problem))
    if not any(texts):
        return Document("pdf", status="no_text", error="the PDF has no text layer, as in a scan; run OCR on it")
    labels = [label or str(number) for number, label in enumerate(declared, 1)]
    pages = [f"{_marker(n, labels[n - 1])}\n\n{text}".rstrip() for n, text in enumerate(texts, 1)]
    return Document(
        "pdf",
        "\n\n".join(pages),
        title=title,
        published=declared_date(payload),
        gaps=tuple(f"Page {n} has no text." for n, text in enumerate(texts, 1) if not text),
        page_starts=tuple(accumulate((len(page) + 2 for page in pages[:-1]), initial=0)),
        page_labels=tuple(labels) if any(label != str(n) for n, label in enumerate(labels, 1)) else (),
    )


def pdf_links(payload: Payload) -> list[Link]:
    """Distinct links, in document order."""
    first: dict[str, Link] = {}
    for _, link in _numbered_links(payload):
        first.setdefault(link.url, link)
    return list(first.values())


def pdf_links_by_page(payload: Payload) -> list[tuple[int, str]]:
    """Each page's distinct URLs, with the page's one-based position."""
    return [(number, link.url) for number, link in _numbered_links(payload)]


def pdf_author(payload: Payload) -> str | None:
    try:
        with open_pdf(payload) as pdf:
            return declared_author(pdf)
    except UnreadablePdfError:
        return None


def _numbered_links(payload: Payload) -> list[tuple[int, Link]]:
    found = []
    try:
        with open_pdf(payload) as pdf:
            for index in range(pdfium.FPDF_GetPageCount(pdf)):
                with open_page(pdf, index) as (page, layer):
                    found += [(index + 1, link) for link in page_links(pdf, page, layer, payload.url)]
    except UnreadablePdfError:
        return []  # read_pdf gives the reason
    return found


def _marker(number: int, label: str) -> str:
    return f"[page {number}]" if label == str(number) else f"[page {number}, printed as {label}]"
