"""What the gateway adds to a search: the same calls made straight to a stand-in for Brave, and through it.

    python benchmarks/gateway.py [--clients 100] [--calls 10] [--delay 500]

Each client has its own device key and connection, and searches again as soon as it is answered. Brave's pace of
50 calls a second is lifted, or that is all one would measure.
"""

import argparse
import asyncio
import multiprocessing
import os
import socket
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import aiohttp
import psutil
from aiohttp import web

from kin_notebook.core.search.providers import brave
from kin_notebook.gateway.limits import Limits
from kin_notebook.gateway.serving import listen, serve
from kin_notebook.gateway.store import Store

ROUNDS = 3
RESULTS = [
    {"url": f"https://example.org/{n}", "title": f"Result {n}", "description": "Words of a snippet. " * 15}
    for n in range(20)
]


def run_provider(listener: socket.socket) -> None:
    async def search(request: web.Request) -> web.Response:
        await asyncio.sleep(float(request.query["q"]))
        return web.json_response({"web": {"results": RESULTS}})

    app = web.Application()
    app.router.add_get("/web/search", search)
    web.run_app(app, sock=listener, print=None, backlog=1024)


def run_gateway(folder: Path, port: int, provider: str) -> None:
    sys.stdout = sys.stderr = (folder / "log").open("w")
    brave.ENDPOINT, brave.PROVIDER = provider, replace(brave.PROVIDER, pace=0)
    serve(Store(folder), Limits(per_minute=10**6, per_day=10**6), "127.0.0.1", port, None, None)


def stock(folder: Path, clients: int) -> list[str]:
    store, keys = Store(folder), []
    store.keys.save(store.keys.provider("brave"), {"api_key": os.urandom(16).hex()})
    for number in range(clients):
        code, secret = store.devices.begin_login(f"client-{number}", "127.0.0.1")
        store.devices.approve(code, web_scope=True)
        keys.append(store.devices.redeem(secret)[0])
    store.close()
    return keys


async def load(url: str, keys: list[str], calls: int, delay: float, *, direct: bool) -> tuple[list[float], int]:
    """Every call's milliseconds, and the number of errors."""
    times, errors = [], 0

    async def client(number: int, key: str) -> None:
        nonlocal errors
        await asyncio.sleep(delay * number / len(keys))  # people don't all press Enter in the same millisecond
        async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {key}"}) as session:
            for _ in range(calls):
                started = time.perf_counter()
                if direct:
                    request = session.get(f"{url}/web/search", params={"q": str(delay)})
                else:
                    request = session.post(f"{url}/v1/web/search", json={"query": str(delay)})
                try:
                    async with request as reply:
                        body = await reply.json()
                    errors += len(body["web"]["results"] if direct else body["hits"]) < 10
                except (aiohttp.ClientError, KeyError):
                    errors += 1
                times.append((time.perf_counter() - started) * 1000)

    await asyncio.gather(*(client(*each) for each in enumerate(keys)))
    return times, errors


def compare(provider: str, gateway: str, server: psutil.Process, keys: list[str], calls: int, delay: float) -> None:
    direct, through, errors = [], [], 0
    cpu = sum(server.cpu_times()[:2])
    for _ in range(ROUNDS):
        for url, times in ((provider, direct), (gateway, through)):
            taken, failed = asyncio.run(load(url, keys, calls, delay, direct=times is direct))
            times.extend(taken)
            errors += failed
    cpu = (sum(server.cpu_times()[:2]) - cpu) * 1000 / len(through)
    print(f"{len(keys)} clients, provider takes {delay * 1000:.0f} ms: {len(through):,} calls, {errors} errors")
    for name, at in (("median", 49), ("95th", 94), ("99th", 98)):
        theirs, ours = (statistics.quantiles(times, n=100)[at] for times in (direct, through))
        print(f"  {name:<7} direct {theirs:6.1f} ms, gateway {ours:6.1f} ms: {ours - theirs:+.1f} ms")
    print(f"  the gateway's CPU time: {cpu:.2f} ms a call")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--calls", type=int, default=10, help="of each client, in each round")
    parser.add_argument("--delay", type=float, default=500, help="the provider's own milliseconds")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, listen("127.0.0.1", 0) as upstream:
        folder, provider = Path(name), f"http://127.0.0.1:{upstream.getsockname()[1]}"
        keys = stock(folder, arguments.clients)
        with listen("127.0.0.1", 0) as spare:
            port = spare.getsockname()[1]
        context = multiprocessing.get_context("spawn")
        servers = [
            context.Process(target=run_provider, args=(upstream,), daemon=True),
            context.Process(target=run_gateway, args=(folder, port, provider), daemon=True),
        ]
        for server in servers:
            server.start()
        gateway = f"http://127.0.0.1:{port}"
        while not (folder / "log").exists() or "gateway is at" not in (folder / "log").read_text():
            if not servers[1].is_alive():
                raise SystemExit("The gateway did not start.")
            time.sleep(0.1)
        asyncio.run(load(gateway, keys, 1, 0, direct=False))  # warms both servers
        process = psutil.Process(servers[1].pid)
        compare(provider, gateway, process, keys[:1], 100, 0)
        compare(provider, gateway, process, keys, arguments.calls, arguments.delay / 1000)
        compare(provider, gateway, process, keys, arguments.calls, 0)
        for server in servers:
            server.terminate()
            server.join()


if __name__ == "__main__":
    main()
