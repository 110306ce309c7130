"""A batch of URLs to Markdown, beside the best that can be assembled: aiohttp, and trafilatura on every core.

    python benchmarks/batch.py URLS.txt

Run it against a test web of your own. Each run is a new process, timed with its imports and its workers' start.
"""

import argparse
import asyncio
import multiprocessing
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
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
    import trafilatura  # noqa: F401 (once, before the fork)

    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        texts = asyncio.run(download_all(urls, lambda *job: asyncio.wrap_future(pool.submit(to_markdown, *job))))
    return sum(isinstance(text, str) for text in texts)


def downloading_alone(urls):
    return sum(each is None for each in asyncio.run(download_all(urls, lambda *_: asyncio.sleep(0))))


TOOLS = {tool.__name__: tool for tool in (downloading_alone, peer, ours)}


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
        print(TOOLS[arguments.only](urls))
        return
    downloading_alone(urls)  # warms the server
    seconds = {name: [] for name in TOOLS}
    for _ in range(arguments.rounds):
        for name in TOOLS:
            began = time.perf_counter()
            done = subprocess.check_output([sys.executable, *sys.argv, "--only", name], text=True).strip()
            seconds[name].append(time.perf_counter() - began)
            print(f"{name:18} {seconds[name][-1]:6.2f} s  {done} of {len(urls)}", flush=True)
    print(f"{statistics.median(seconds['peer']) / statistics.median(seconds['ours']):.2f} times the peer's speed")


if __name__ == "__main__":
    main()
