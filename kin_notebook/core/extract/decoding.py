"""Bytes to text."""

from w3lib.encoding import html_to_unicode

from kin_notebook.core.extract.document import Payload


def decode(payload: Payload) -> str:
    return html_to_unicode(payload.content_type, payload.body, auto_detect_fun=_detect)[1]


def _detect(body: bytes) -> str | None:
    from charset_normalizer import detect

    return detect(body)["encoding"]
