"""Many URLs: each fetched once, politely, on this machine or on an executor's."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Executor

from kin_notebook.core import clock
from kin_notebook.core.extract.document import Document, Engine
from kin_notebook.core.net.politeness import by_host, for_each_url, new_manners, run_all
from kin_notebook.core.research.fetch import fetch_live, keep, replayed
from kin_notebook.core.runtime import Runtime
from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.capture import Capture
from kin_notebook.core.store.shelf import shelve_body

WORTH_EVERY_CORE = 40  # with fewer pages, starting the workers takes longer than it saves

_SHARDS = 32
_URLS_IN_A_TASK = 64

_Accept = Callable[[str, Capture], Awaitable[None]]


async def fetch_many(
    urls: Iterable[str],
    runtime: Runtime,
    on_capture: Callable[[str, Capture], None],
    *,
    engine: Engine | None = None,
    executor: Executor | None = None,
) -> None:
    """Hands over each capture as it comes, so that an interrupt loses none. The URLs are from `request_url`."""
    missing = []
    for number, url in enumerate(dict.fromkeys(urls)):
        if not url:
            on_capture(url, Capture(url, Document(status="invalid_url", error="not a URL: it is blank")))
        elif capture := await replayed(url, runtime, engine):
            on_capture(url, capture)
        else:
            missing.append(url)
        if number % 50 == 0:
            await asyncio.sleep(0)  # a long replay must let an interrupt in

    async def accept(url: str, capture: Capture) -> None:
        on_capture(url, shelve_body(await keep(capture, runtime), runtime.settings))

    if executor is None:
        await _fetch_here(missing, runtime.settings, engine, accept, on_every_core=len(missing) >= WORTH_EVERY_CORE)
    else:
        await run_all(_fetch_shard(executor, shard, runtime.settings, engine, accept) for shard in _shards(missing))


async def _fetch_here(
    urls: list[str], settings: Settings, engine: Engine | None, accept: _Accept, *, on_every_core: bool = False
) -> None:
    manners = new_manners()

    async def fetch_one(url: str) -> None:
        await accept(url, await fetch_live(url, settings, engine, manners=manners, on_every_core=on_every_core))

    await for_each_url(urls, fetch_one, settings)


async def _fetch_shard(
    executor: Executor, shard: list[str], settings: Settings, engine: Engine | None, accept: _Accept
) -> None:
    for start in range(0, len(shard), _URLS_IN_A_TASK):
        part = shard[start : start + _URLS_IN_A_TASK]
        for url, capture in zip(part, await _on_executor(executor, part, settings, engine), strict=True):
            await accept(url, capture)


def _shards(urls: Sequence[str]) -> list[list[str]]:
    """A host is in one shard, and a shard has one task under way, so no host hears from two workers at once."""
    shards: list[list[str]] = [[] for _ in range(_SHARDS)]
    for queue in by_host(urls):
        min(shards, key=len).extend(queue)
    return [shard for shard in shards if shard]


async def _on_executor(executor: Executor, urls: list[str], settings: Settings, engine: Engine | None) -> list[Capture]:
    try:
        # Dask answers a repeated call from memory unless an argument differs.
        return await asyncio.wrap_future(executor.submit(_fetch_in_worker, urls, settings, engine, os.urandom(8)))
    except Exception as error:
        failed = Document(status="unreachable", error=f"the executor failed ({type(error).__name__}: {error!s:.200})")
        return [Capture(url, failed, retrieved_at=clock.now(), lasting=False) for url in urls]


def _fetch_in_worker(urls: list[str], settings: Settings, engine: Engine | None, _unique: bytes) -> list[Capture]:
    from kin_notebook.core.net.transport import close_connections

    captures: dict[str, Capture] = {}

    async def accept(url: str, capture: Capture) -> None:
        captures[url] = capture

    async def fetch_all() -> None:
        try:
            await _fetch_here(urls, settings, engine, accept)
        finally:
            await close_connections()

    asyncio.run(fetch_all())
    return [captures[url] for url in urls]
