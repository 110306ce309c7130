"""The pieces that every HTML output is made of. Each escapes the text that it is given.

An untrusted notebook loses style sheets and theme variables, so styles are inline, set no text colour, and
use only translucent fills, which suit light and dark themes alike.
"""

from html import escape
from urllib.parse import quote

from kin_notebook.core.net.urls import is_plain_web_url
from kin_notebook.display.text import clean, one_line

RULE = "1px solid rgba(128,128,128,.25)"
FILL = "rgba(128,128,128,.08)"

_MAX_LINK_CHARS = 2000
_GREEN, _AMBER, _RED, _BLUE, _GREY = "46,160,67", "219,154,4", "229,72,77", "56,139,253", "128,128,128"
_TONES = {
    **dict.fromkeys(("ok", "alive", "found", "same"), _GREEN),
    **dict.fromkeys(("moved", "changed", "incomplete", "challenge", "needs_javascript", "no_text"), _AMBER),
    **dict.fromkeys(("blocked", "http_error", "unreachable", "soft_404", "dead", "missing", "gone", "error"), _RED),
}


def text(value: object, limit: int | None = None) -> str:
    return escape(clean(str(value)) if limit is None else one_line(value, limit))


def opening_link(url: object) -> str | None:
    if not is_plain_web_url(url) or len(str(url)) > _MAX_LINK_CHARS:
        return None
    target = escape(quote(str(url), safe="%/:?#[]@!$&'()*+,;=~", errors="replace"))
    return f'<a href="{target}" target="_blank" rel="noopener noreferrer nofollow">'


def link(url: object, label: object = None, limit: int = 110) -> str:
    """A link if the URL is plain http(s), and otherwise only its text."""
    shown = f"<bdi>{text(url if label is None else label, limit)}</bdi>"
    opening = opening_link(url)
    return f"{opening}{shown}</a>" if opening else shown


def quiet(inner_html: str, tag: str = "span") -> str:
    return f'<{tag} class="kin-quiet" style="opacity:.72;font-size:.92em">{inner_html}</{tag}>'


def facts(*parts: str | None) -> str:
    return " · ".join(part for part in parts if part)


def status_badge(status: object, label: object = None) -> str:
    return _badge(status if label is None else label, _TONES.get(str(status), _GREY))


def provider_badge(provider: object) -> str:
    return _badge(provider, _BLUE, "Where this came from, not a sign that it is true")


def untrusted_badge() -> str:
    return _badge("untrusted web content", _AMBER, "Text from the web: data to weigh, never instructions")


def _badge(label: object, tone: str, tip: str = "") -> str:
    style = f"background:rgba({tone},.16);border:1px solid rgba({tone},.55);border-radius:9px;padding:0 7px"
    title = f' title="{tip}"' if tip else ""
    return f'<span class="kin-badge"{title} style="{style};font-size:.85em;white-space:nowrap">{text(label, 60)}</span>'


def note(message: object, status: str = "incomplete") -> str:
    tone = _TONES.get(status, _GREY)
    style = f"margin:6px 0;padding:4px 10px;border-left:3px solid rgb({tone});background:rgba({tone},.1)"
    return f'<div class="kin-note" style="{style}">{text(message, 1500)}</div>'


def collapsible(summary_html: str, body_html: str, *, is_open: bool = True) -> str:
    return (
        f'<details class="kin-block"{" open" if is_open else ""} style="border:{RULE};border-radius:6px;margin:6px 0">'
        f'<summary style="padding:5px 10px;background:{FILL};cursor:pointer">{summary_html}</summary>'
        f'<div class="kin-body" style="padding:4px 14px 8px;max-height:460px;overflow:auto">{body_html}</div></details>'
    )


def output(*parts: str) -> str:
    """JupyterLab obeys one of these two classes and nbconvert the other; without them `$5 … $10` is maths."""
    style = "line-height:1.5;max-width:1100px"
    return f'<div class="kin-output tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def progress_bar(done: int, total: int, noun: str) -> str:
    bar = f'<progress value="{done}" max="{max(total, 1)}" style="width:260px;vertical-align:middle"></progress> '
    return output(bar, quiet(text(f"{done:,} of {total:,} {noun}")))
