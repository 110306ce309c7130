"""The one HTML parser."""

import turbohtml

from kin_notebook.core.extract.decoding import decode
from kin_notebook.core.extract.document import Payload


def parse_html(payload: Payload) -> turbohtml.Document:
    # Shadow roots stay in their <template>, where a walk over the tree can reach them.
    return turbohtml.parse(decode(payload), positions=False, allow_declarative_shadow_roots=False)
