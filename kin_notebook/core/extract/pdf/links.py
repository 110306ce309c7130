"""The web addresses on a page: those that can be clicked, and those that are only printed."""

import ctypes
from collections.abc import Iterator
from urllib.parse import urljoin

import pypdfium2.raw as pdfium

from kin_notebook.core.extract.document import Link
from kin_notebook.core.extract.pdf.opening import Handle


def page_links(pdf: Handle, page: Handle, layer: Handle, base: str | None) -> list[Link]:
    found: dict[str, str] = {}
    for target, text in _clickable(pdf, page, layer):
        try:
            url = urljoin(base or "", "https://" + target if target.startswith("www.") else target)
        except ValueError:
            continue
        if url.lower().startswith(("http://", "https://")):
            found.setdefault(url, text)
    return [Link(url, text, True) for url, text in found.items()]


def _clickable(pdf: Handle, page: Handle, layer: Handle) -> Iterator[tuple[str, str]]:
    position, link, box = ctypes.c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        size = pdfium.FPDFAction_GetURIPath(pdf, action, None, 0)
        if size > 1:
            target = ctypes.create_string_buffer(size)
            pdfium.FPDFAction_GetURIPath(pdf, action, target, size)
            pdfium.FPDFLink_GetAnnotRect(link, box)
            yield target.value.decode("utf-8", "replace").strip(), ""
