"""Connections for fetches. The name stays in the URL, so Host, SNI and the certificate check are the name's."""

import asyncio
import os
import ssl
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache

import httpcore2
import httpx2

from kin_notebook.core.errors import ConfigError
from kin_notebook.core.net.dialer import Dialer
from kin_notebook.core.settings.schema import Settings

_IDLE_POOLS = 64
_KEEP_ALIVE_SECONDS = 15


@dataclass(slots=True)
class _Pool:
    connections: httpcore2.AsyncConnectionPool
    users: int = 0


class Transport:
    """A pool for each origin: one shared pool spends most of its time searching itself."""

    def __init__(self, settings: Settings) -> None:
        self._dialer = Dialer(settings)
        self._per_host = settings.connections_per_host
        self._busy: dict[tuple[str, bytes], _Pool] = {}
        self._idle: OrderedDict[tuple[str, bytes], _Pool] = OrderedDict()
        self._idle_limit = _IDLE_POOLS

    @asynccontextmanager
    async def send(
        self, method: str, url: httpx2.URL, headers: list[tuple[bytes, bytes]]
    ) -> AsyncIterator[httpcore2.Response]:
        origin = (url.scheme, url.netloc)
        pool = self._busy[origin] = self._busy.get(origin) or self._idle.pop(origin, None) or self._new_pool(url)
        pool.users += 1
        target = httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        request = httpcore2.Request(method, target, headers=[(b"Host", url.netloc), *headers])
        try:
            reused = any(connection.is_idle() for connection in pool.connections.connections)
            try:
                response = await pool.connections.handle_async_request(request)
            except (httpcore2.ReadError, httpcore2.RemoteProtocolError):
                if not reused:
                    raise
                # The server closed a kept connection just as we used it.
                response = await pool.connections.handle_async_request(request)
            try:
                yield response
            finally:
                await response.aclose()
        finally:
            pool.users -= 1
            if not pool.users:
                self._idle[origin] = self._busy.pop(origin)
                await self._close_surplus()

    async def retire(self) -> None:
        """Closes the idle connections now, and the others as they finish."""
        self._idle_limit = 0
        await self._close_surplus()

    async def _close_surplus(self) -> None:
        while len(self._idle) > self._idle_limit:
            await self._idle.popitem(last=False)[1].connections.aclose()

    def _new_pool(self, url: httpx2.URL) -> _Pool:
        return _Pool(
            httpcore2.AsyncConnectionPool(
                ssl_context=tls_context() if url.scheme == "https" else None,
                max_connections=self._per_host,
                keepalive_expiry=_KEEP_ALIVE_SECONDS,
                network_backend=self._dialer,
            )
        )


_transports: dict[asyncio.AbstractEventLoop, tuple[object, Transport]] = {}


async def transport_for(settings: Settings) -> Transport:
    """Connections outlive a call, but never the policy under which they were judged."""
    loop = asyncio.get_running_loop()
    policy = (settings.allowed_ranges, settings.nameservers, settings.fetch_proxy, settings.connections_per_host)
    known, transport = _transports.get(loop, (None, None))
    if transport is None or known != policy:
        outdated, transport = transport, Transport(settings)
        _transports[loop] = (policy, transport)
        if outdated:
            await outdated.retire()
    return transport


async def close_connections() -> None:
    """For a loop that is about to end."""
    if entry := _transports.pop(asyncio.get_running_loop(), None):
        await entry[1].retire()
        await asyncio.sleep(0)  # sockets close on the loop's next turn


def tls_context() -> ssl.SSLContext:
    return _tls_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


@cache
def _tls_context(file: str | None, _folder: str | None) -> ssl.SSLContext:
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise ConfigError(f"The certificates in SSL_CERT_FILE ({file}) can't be loaded: {error.strerror}.") from None
