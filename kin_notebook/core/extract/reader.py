"""The way in: sends a payload to the code for its format, which is imported only when needed."""

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.document import DEFAULT_ENGINE, Document, Engine, Link, Payload
from kin_notebook.core.extract.formats import describe_binary, format_of


def read_document(payload: Payload, engine: Engine = DEFAULT_ENGINE) -> Document:
    """A payload that can't be read gives a document with a status, never an exception."""
    match format_of(payload):
        case "html":
            from kin_notebook.core.extract.html.reader import read_html

            return read_html(payload, engine)
        case "pdf":
            from kin_notebook.core.extract.pdf.reader import read_pdf

            return read_pdf(payload)
        case "xlsx":
            from kin_notebook.core.extract.tables.workbook import read_workbook

            return read_workbook(payload)
        case "text":
            text = decode(payload)
            return Document("text", text) if text.strip() else Document("text", "", "no_text", "the body is empty")
        case "binary":
            reason = f"this is {describe_binary(payload)}; only HTML, PDF, XLSX and text can be read"
            return Document(status="unsupported", error=reason)


def read_links(payload: Payload) -> list[Link]:
    """Distinct links, in document order."""
    match format_of(payload):
        case "html":
            from kin_notebook.core.extract.html.reader import html_links

            return html_links(payload)
        case "pdf":
            from kin_notebook.core.extract.pdf.reader import pdf_links

            return pdf_links(payload)
        case _:
            return []


def read_link_targets(payload: Payload) -> list[str]:
    """Where a web page leads. Other formats lead nowhere."""
    from kin_notebook.core.extract.html.reader import html_link_targets

    return html_link_targets(payload) if format_of(payload) == "html" else []


def read_author(payload: Payload) -> str | None:
    match format_of(payload):
        case "html":
            from kin_notebook.core.extract.html.reader import html_author

            return html_author(payload)
        case "pdf":
            from kin_notebook.core.extract.pdf.reader import pdf_author

            return pdf_author(payload)
        case _:
            return None
