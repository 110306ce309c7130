"""A page's text layer as lines with their positions."""

import ctypes
import re
from dataclasses import dataclass

import pypdfium2.raw as pdfium

from kin_notebook.core.extract.pdf.opening import Handle

BROKEN_WORD = "\ufffe"  # PDFium's stand-in for a hyphen at the end of a line

_FRAGMENT = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")


@dataclass(slots=True)
class Line:
    """Positions are in points, with y growing up the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


def read_lines(layer: Handle) -> list[Line]:
    count = pdfium.FPDFText_CountChars(layer)
    if count <= 0:
        return []
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    units = pdfium.FPDFText_GetText(layer, 0, count, buffer) - 1
    text = bytes(buffer)[: 2 * units].decode("utf-16-le", "replace")
    box = pdfium.FS_RECTF()
    lines = []
    for found in _FRAGMENT.finditer(text):
        words = found[0].rstrip()
        pdfium.FPDFText_GetLooseCharBox(layer, found.start(), box)
        left, bottom, size = box.left, box.bottom, box.top - box.bottom
        pdfium.FPDFText_GetLooseCharBox(layer, found.start() + len(words) - 1, box)
        lines.append(Line(words, left, box.right, bottom, size))
    return lines
