"""Markdown reduced to the words that a reader sees."""

import re

_LINK = re.compile(r"!?\[((?:[^\[\]\\]|\\.)*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)")
_LINE_MARK = re.compile(r"^[ \t]*(?:[#>]+ |[-*+] |\d+[.)] )+|^(?:```.*|[|:\- ]+)$", re.M)
_INLINE_MARK = re.compile(r"\\(.)|[*`]+|(?<!\w)_+|(?<!_)_+(?!\w)")


def without_link_targets(markdown: str) -> str:
    return _LINK.sub(r"\1", markdown)


def plain_text(markdown: str) -> str:
    """Good enough for a preview or an anchor. A table's cells keep the bars between them."""
    return _INLINE_MARK.sub(lambda found: found[1] or "", _LINE_MARK.sub("", without_link_targets(markdown)))
