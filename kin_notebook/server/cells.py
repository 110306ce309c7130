"""The cell that fetches a search result. Only the URL goes in, and only as one inert word."""

from urllib.parse import quote

from kin_notebook.core.net.urls import is_plain_web_url

# What a URL needs for its structure. White space, quotes, braces and backslashes mean something to a magic.
_KEPT = "%/:?#[]@!$&()*+,;=~"


def fetch_cell(url: str) -> str | None:
    """None for anything but http(s), so the word can never start with a dash."""
    if not is_plain_web_url(url):
        return None
    scheme, _, rest = url.partition("://")
    # Letters and digits of other scripts stay readable, and a host could not be looked up without them.
    word = "".join(each if each.isalnum() else quote(each, safe=_KEPT, errors="replace") for each in rest)
    return f"%web_fetch {scheme.lower()}://{word}"
