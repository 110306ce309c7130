"""Which format a payload is in, from its bytes, its declared type and its name."""

import re
from typing import Literal
from urllib.parse import urlsplit

from kin_notebook.core.extract.document import Payload

Format = Literal["html", "pdf", "xlsx", "text", "binary"]

_HTML_TYPES = {"text/html", "application/xhtml+xml"}
_VAGUE_TYPES = {"", "application/octet-stream", "binary/octet-stream", "application/unknown", "*/*"}
_HTML_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|div|p|h1|table)\b", re.I)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


def media_type(payload: Payload) -> str:
    return (payload.content_type or "").partition(";")[0].strip().lower()


def suffix(payload: Payload) -> str:
    return urlsplit(payload.url or "").path.rpartition(".")[2].lower()


def format_of(payload: Payload) -> Format:
    start, declared = payload.body[:1024], media_type(payload)
    if start.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if start.startswith(b"PK\x03\x04"):
        return "xlsx" if b"xl/workbook.xml" in payload.body else "binary"
    if declared in _HTML_TYPES or (declared in _VAGUE_TYPES and _HTML_START.match(start)):
        return "html"
    if b"\0" in start and not start.startswith(_UTF16_MARKS):
        return "binary"
    return "text"
