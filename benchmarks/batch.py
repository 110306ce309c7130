"""A batch of URLs to Markdown, beside the best that can be assembled: aiohttp, and trafilatura on every core.

    python benchmarks/batch.py URLS.txt

Run it against a test web of your own. Each run is a new process. The time of the call includes starting the
workers; that of the process includes imports and exit too.
"""

import argparse
import asyncio
import multiprocessing
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path


def ours(urls):
    from kin_notebook import web_fetch_many

    return int((web_fetch_many(urls)["status"] == "ok").sum())


def to_markdown(body, url):
    import trafilatura

    return trafilatura.extract(body, url, output_format="markdown", include_links=True)


async def download_all(urls, then):
    import aiohttp

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=64), max_field_size=65536) as session:

        async def read(url):
            async with session.get(url) as reply:
                body = await reply.read()
            return await then(body, url)

        return await asyncio.gather(*map(read, urls), return_exceptions=True)


def peer(urls):
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        texts = asyncio.run(download_all(urls, lambda *job: asyncio.wrap_future(pool.submit(to_markdown, *job))))
    return sum(isinstance(text, str) for text in texts)


def downloading_alone(urls):
    return sum(each is None for each in asyncio.run(download_all(urls, lambda *_: asyncio.sleep(0))))


TOOLS = {tool.__name__: tool for tool in (downloading_alone, peer, ours)}
IMPORTS = {
    "downloading_alone": ["aiohttp"],
    "peer": ["aiohttp", "trafilatura"],
    "ours": ["kin_notebook.api.batch", "httpx2", "httpcore2"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", type=Path, help="a file with one URL on each line")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=TOOLS, help="run one tool in this process")
    arguments = parser.parse_args()
    listed = arguments.urls.read_text().splitlines()
    urls = [listed[at * len(listed) // arguments.count] for at in range(arguments.count)]
    if arguments.only:
        for module in IMPORTS[arguments.only]:
            import_module(module)
        began = time.perf_counter()
        print(TOOLS[arguments.only](urls), time.perf_counter() - began)
        return
    downloading_alone(urls)  # warms the server
    calls, processes = {name: [] for name in TOOLS}, {name: [] for name in TOOLS}
    for _ in range(arguments.rounds):
        for name in TOOLS:
            began = time.perf_counter()
            done, seconds = subprocess.check_output([sys.executable, *sys.argv, "--only", name], text=True).split()
            processes[name].append(time.perf_counter() - began)
            calls[name].append(float(seconds))
            print(
                f"{name:18} call {calls[name][-1]:5.2f} s, process {processes[name][-1]:5.2f} s, {done} read",
                flush=True,
            )
    for what, seconds in (("call", calls), ("process", processes)):
        ratio = statistics.median(seconds["peer"]) / statistics.median(seconds["ours"])
        print(f"{what}: {ratio:.2f} times the peer's speed")


if __name__ == "__main__":
    main()
