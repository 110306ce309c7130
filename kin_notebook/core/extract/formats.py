"""Which format a payload is in. Its bytes count for more than its declared type, and that for more than its name."""

import re
from typing import Literal

from kin_notebook.core.extract.document import Payload

Format = Literal["html", "pdf", "xlsx", "text", "binary"]

UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")

_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_HTML_SUFFIXES = {"html", "htm", "xhtml"}
_HTML_PAGE = re.compile(rb"<(!doctype\s+html|html)[\s>]", re.I)
_HTML_TAG = re.compile(
    rb"<(!doctype\s+html|html|head|body|title|meta|link|script|style|main|article|section|header|nav|div|p|h[1-6]"
    rb"|table|ul|ol|pre|form|center|span|font|a|b|br)[\s>/]",
    re.I,
)
_PROLOGUE = re.compile(rb"(?:\xef\xbb\xbf|\s|<\?xml[^>]*+>|<!--.*?-->)*+", re.S)
_PDF_HEADER = re.compile(rb"%PDF-\d\.\d")
_PDF_OBJECT = re.compile(rb"[\r\n]\s{0,9}\d{1,9} \d obj\b")
_SIGNATURES = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(?:avif|hei[cx])",
    "audio or video": rb"ID3[\2-\4]|OggS\0|fLaC[\0\x80]|RIFF....(?:WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3",
    "a compressed file": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "a ZIP archive or an office file other than XLSX": rb"PK\x03\x04|PK\x05\x06",
    "an old or password-protected Office file": rb"\xd0\xcf\x11\xe0",
    "a PostScript or RTF document": rb"%!PS|\{\\rtf",
}
# Text has tabs, line ends, form feeds and escapes, and now and then a stray NUL.
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])


def media_type(payload: Payload) -> str:
    return (payload.content_type or "").partition(";")[0].strip().lower()


def suffix(payload: Payload) -> str:
    name = re.split("[?#]", payload.url or "", maxsplit=1)[0].split("://")[-1].partition("/")[2] or payload.url or ""
    return name.rpartition(".")[2].lower() if "." in name else ""


def type_is_vague(payload: Payload) -> bool:
    """Whether the declared type is missing, or one that servers give to any download."""
    declared = media_type(payload)
    return "/" not in declared or declared.endswith(("octet-stream", "unknown", "download", "*", "ms-excel", "/pdf"))


def format_of(payload: Payload) -> Format:
    start, declared = payload.body[:4096], media_type(payload)
    if start.startswith(b"PK\x03\x04"):
        return "xlsx" if _is_workbook(payload) else "binary"
    if _signature(start):
        return "binary"
    if _is_pdf(payload.body):
        return "pdf"
    if start.startswith(UTF16_MARKS) or "utf-16" in (payload.content_type or "").lower():
        start = start.lstrip(b"\xff\xfe").replace(b"\0", b"")
    elif len(start) - len(start.translate(None, _CONTROLS)) > 2 + len(start) // 20:
        return "binary"
    if declared.startswith(("image/", "audio/", "video/", "font/")) and not _HTML_PAGE.search(start):
        return "binary"
    return "html" if _is_html(payload, start) else "text"


def describe_binary(payload: Payload) -> str:
    declared = media_type(payload)
    return (_signature(payload.body[:16]) or "a binary file") + (f" ({declared})" if declared else "")


def _signature(start: bytes) -> str | None:
    return next((name for name, pattern in _SIGNATURES.items() if re.match(pattern, start, re.S)), None)


def _is_workbook(payload: Payload) -> bool:
    # A download that was cut may lack the names of its parts.
    return b"xl/workbook.xml" in payload.body or b"xl/worksheets/" in payload.body[:65536]


def _is_pdf(body: bytes) -> bool:
    header = _PDF_HEADER.search(body, 0, 8192)
    if not header:
        return False
    if not body[: header.start()].strip():
        return True
    # Scripts print warnings before the file that they serve; but a page about PDF may quote one whole.
    ending = body[-1024:].rstrip(b"\0\r\n\t ")
    is_binary = b"\0" in body[header.end() : header.end() + 65536]
    return bool(_PDF_OBJECT.search(body, header.end(), header.end() + 1024)) and (
        is_binary or ending.endswith(b"%%EOF")
    )


def _is_html(payload: Payload, start: bytes) -> bool:
    prologue = _PROLOGUE.match(start)
    first = prologue.end() if prologue else 0
    if media_type(payload) in _HTML_TYPES:
        # Scripts that serve data often leave their server's default type in place.
        is_data = re.match(rb'\{\s*"|\[\s*[\[{]', start[first:]) or suffix(payload) in {"csv", "tsv"}
        return not is_data or bool(_HTML_PAGE.search(start) or _HTML_TAG.match(start, first))
    if type_is_vague(payload):
        if suffix(payload) in {"md", "markdown", "txt"}:
            return bool(_HTML_PAGE.match(start, first))
        return bool(
            _HTML_TAG.match(start, first)
            or suffix(payload) in _HTML_SUFFIXES
            or (start.startswith(b"<!--", first) and _HTML_PAGE.search(payload.body, 0, 65536))
        )
    return media_type(payload).endswith("/xml") and bool(_HTML_PAGE.match(start, first))
