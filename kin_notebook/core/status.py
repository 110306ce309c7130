"""The outcomes of a fetch."""

from typing import Literal

Status = Literal[
    "ok",
    "blocked",
    "http_error",
    "unreachable",
    "challenge",
    "needs_javascript",
    "soft_404",
    "no_text",
    "unsupported",
    "too_large",
    "invalid_url",
    "robots",
    "pending",
]
