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
# Sort keys, tooltips and hints for screen readers, which would turn up in the middle of a sentence.
_UNSEEN_NOTES = f"span:is(.sr-only, .visually-hidden, .screen-reader-text, .mw-editsection, {HIDDEN})"
_LONGEST_NOTE = 200


def visible_body(tree: Document, *, whole: bool = False) -> Element:
    """The body, changed in place. Hidden containers stay: pages stream whole stories into them."""
    body = tree.find("body") or Element("body")
    write_formulae(body)
    body.remove(_NEVER_TEXT if whole else f"{_NEVER_TEXT}, {_CONTROLS}")
    if not whole:
        for note in body.select(_UNSEEN_NOTES):
            if len(note.text) < _LONGEST_NOTE and not note.closest("pre"):
                note.clear()
    flatten_code(body)
    return body
