"""How a download ends when there is no reply to give."""

from typing import Literal

from kin_notebook.core.status import Status

Fault = Literal["dns", "tls", "connection", "deadline", "redirects"]


class FetchError(Exception):
    """Never reaches a user: the operations turn it into a status."""

    def __init__(self, status: Status, message: str, fault: Fault | None = None) -> None:
        super().__init__(message)
        self.status: Status = status
        self.fault = fault
        self.url: str | None = None  # the hop that failed, without any password
        self.redirects: tuple[str, ...] = ()


def blocked(reason: str) -> FetchError:
    return FetchError("blocked", f"blocked for safety: {reason}")
