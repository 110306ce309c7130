"""Markdown from the web as inert HTML: no raw HTML, no images, and only http(s) links."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from kin_notebook.display import html
from kin_notebook.display.text import clean

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_HEADING_SIZES = {"h1": 1.35, "h2": 1.2, "h3": 1.08}
_CELL = f"text-align:left;vertical-align:top;padding:3px 10px;border-bottom:{html.RULE}"
_FIXED_TAGS = {
    "heading_close": "</div>",
    "paragraph_open": '<div dir="auto" style="margin:6px 0">',
    "paragraph_close": "</div>",
    "table_open": '<table style="margin:6px 0;border-collapse:collapse;table-layout:auto;font-size:.95em">',
    "th_open": f'<th style="{_CELL}">',
    "td_open": f'<td style="{_CELL}">',
}


def render_markdown(text: str) -> str:
    # Cleaning comes last, as a character reference can spell an invisible character.
    return clean(_parser().render(text))


def render_verbatim(text: str, *, monospace: bool) -> str:
    if monospace:
        return f'<pre style="margin:6px 0;white-space:pre-wrap;background:none">{html.text(text)}</pre>'
    return f'<div dir="auto" style="margin:6px 0;white-space:pre-wrap">{html.text(text)}</div>'


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    # `html.opening_link` does this, at a fraction of the cost.
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    for kind in _FIXED_TAGS:
        parser.add_render_rule(kind, _fixed_tag)
    for rule in (heading_open, link_open, link_close, image, fence):
        parser.add_render_rule(rule.__name__, rule)
    parser.add_render_rule("code_block", fence)
    return parser


def _fixed_tag(_: Any, tokens: Sequence["Token"], at: int, _options: Any, _env: Any) -> str:
    return "" if tokens[at].hidden else _FIXED_TAGS[tokens[at].type]


def heading_open(_: Any, tokens: Sequence["Token"], at: int, _options: Any, _env: Any) -> str:
    """Not a real heading, or a web page would write the notebook's table of contents."""
    size = _HEADING_SIZES.get(tokens[at].tag, 1)
    return f'<div dir="auto" style="font-weight:600;font-size:{size}em;margin:12px 0 4px">'


def link_open(_: Any, tokens: Sequence["Token"], at: int, _options: Any, env: Any) -> str:
    opening = html.opening_link(tokens[at].attrGet("href"))
    env.setdefault("closers", []).append("</a>" if opening else "")
    return opening or ""


def link_close(_: Any, _tokens: Sequence["Token"], _at: int, _options: Any, env: Any) -> str:
    return str(env["closers"].pop())


def image(_: Any, tokens: Sequence["Token"], at: int, _options: Any, _env: Any) -> str:
    return html.quiet(html.text(f"[image: {tokens[at].content}]")) if tokens[at].content else ""


def fence(_: Any, tokens: Sequence["Token"], at: int, _options: Any, _env: Any) -> str:
    style = f"margin:6px 0;padding:6px 10px;background:{html.FILL};overflow:auto;white-space:pre"
    return f'<pre style="{style}">{html.text(tokens[at].content)}</pre>'
