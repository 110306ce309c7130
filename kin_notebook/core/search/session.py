"""What a provider's function gets besides the query: its keys, the filter, and a paced way to call its service."""

import time
from dataclasses import dataclass
from typing import Any, Literal

from kin_notebook.core.net.pacing import Pacer
from kin_notebook.core.net.service import ServiceError, ServiceReply, call_service
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.search.accounts import Account
from kin_notebook.core.search.descriptor import ProviderError, Values
from kin_notebook.core.search.freshness import Freshness
from kin_notebook.core.search.turns import TakenTurn

_QUOTED_CHARS = 200


@dataclass(frozen=True, slots=True)
class Session:
    account: Account
    runtime: Runtime
    freshness: Freshness | None
    turn: TakenTurn
    deadline: float  # on the monotonic clock

    @property
    def values(self) -> Values:
        return self.account.values

    @property
    def pacer(self) -> Pacer:
        """Shared by all calls to this provider. Set its `interval` when the service states its limit."""
        return self.turn.turns

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    async def request(self, method: Literal["GET", "POST"], url: str, **options: Any) -> ServiceReply:
        """Takes params, headers, json, form and retry. Any HTTP status is a reply."""
        try:
            return await call_service(
                method, url, timeout=self.seconds_left, pacer=self.turn, secrets=self.account.secrets, **options
            )
        except ServiceError as error:
            raise ProviderError(str(error)) from None

    def json_of(self, reply: ServiceReply, detail: object = None) -> dict[str, Any]:
        """The JSON object of a success. Anything else is raised, quoting `detail`, the service's own words."""
        if reply.status != 200:
            raise self.refusal(reply, detail)
        if not isinstance(body := reply.json(), dict):
            raise ProviderError("the reply is not the JSON that this service sends; a proxy may be in the way")
        return body

    def refusal(self, reply: ServiceReply, detail: object = None) -> ProviderError:
        status = reply.status
        if status == 401 and self.account.has_key:
            return self.bad_key()
        if status in (401, 403):
            return ProviderError(f"it refused access (HTTP {status})")  # its words might hold a part of the key
        said = f"HTTP {status}: {str(detail)[:_QUOTED_CHARS].rstrip('. ')}" if detail else f"HTTP {status}"
        if 300 <= status < 400:
            return ProviderError(f"it answered with a redirect (HTTP {status}), which a search never follows")
        if status == 429:
            return ProviderError(f"too many requests ({said}). Try again later")
        if status >= 500:
            return ProviderError(f"the service is failing ({said}). Try again later")
        return ProviderError(f"it refused the request ({said})", lasting=status in (400, 422))

    def bad_key(self) -> ProviderError:
        """Never quotes the service, which may echo a part of the key."""
        return ProviderError(f"the key was refused. {self.account.key_advice}")
