"""Stage 1: take out of the tree what no reader sees, and put formulae and code into plain form."""

from turbohtml import Document, Element

from kin_notebook.core.extract.html.code import flatten_code
from kin_notebook.core.extract.html.formulae import write_formulae

_NEVER_TEXT = "script, style, template, iframe, noembed, noframes, title, datalist, video, audio, canvas, rp"
_CONTROLS = "svg, select, textarea, object"
HIDDEN = (
    '[hidden], [style*="display:none" i], [style*="display: none" i],'
    ' [style*="visibility:hidden" i], [style*="visibility: hidden" i]'
)


def visible_body(tree: Document, *, keep_controls: bool = False) -> Element:
    """The body, changed in place. Hidden containers stay: pages stream whole stories into them."""
    body = tree.find("body") or Element("body")
    write_formulae(body)
    body.remove(_NEVER_TEXT if keep_controls else f"{_NEVER_TEXT}, {_CONTROLS}")
    flatten_code(body)
    return body
