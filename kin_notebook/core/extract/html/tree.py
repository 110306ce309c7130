"""The one HTML parser."""

import turbohtml

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.document import Payload


def parse_html(payload: Payload) -> turbohtml.Document:
    return turbohtml.parse(decode(payload), positions=False)
