"""How a batch's time, open files and memory grow with its size; then replay and search of what it recorded.

    python benchmarks/scale.py 'https://h{host}.example.net/page/{number}'

The pattern must name a test web of your own.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import threading
import time

import psutil

HOSTS = 200
QUESTIONS = [
    "how do I choose a mortgage?",
    "best running shoes",
    "python list comprehension",
    "what is cloud computing",
]


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def measure_batch(urls):
    from kin_notebook import web_fetch_many

    process, peak, finished = psutil.Process(), {"files": 0, "bytes": 0}, threading.Event()

    def watch():
        while not finished.wait(0.25):
            peak["files"] = max(peak["files"], process.num_fds())
            family = [process, *process.children(recursive=True)]
            peak["bytes"] = max(peak["bytes"], sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch).start()
    pages, seconds = timed(lambda: web_fetch_many(urls))
    finished.set()
    text = sum(map(sys.getsizeof, pages["text"].dropna()))
    print(
        f"{len(urls):6,} URLs: {seconds:6.1f} s, {seconds / len(urls) * 1000:.1f} ms each, {peak['files']} open files,"
        f" {(peak['bytes'] - text) / 1e6:.0f} MB with workers beyond {text / 1e6:.0f} MB of text,"
        f" {(pages['status'] == 'ok').sum():,} ok"
    )


def measure_recording(urls):
    from kin_notebook import web_fetch_many, web_record, web_replay, web_search

    with tempfile.TemporaryDirectory() as folder:
        with web_record(folder):
            _, recording = timed(lambda: web_fetch_many(urls))
        with web_replay(folder):
            _, replaying = timed(lambda: web_fetch_many(urls))
            _, indexing = timed(lambda: web_search("first", provider="recording"))
            searches = [timed(lambda q=q: web_search(q, provider="recording"))[1] * 1000 for q in QUESTIONS]
    print(
        f"{len(urls):6,} URLs: recorded in {recording:.1f} s, replayed in {replaying:.2f} s"
        f" ({recording / replaying:.0f} times as fast), indexed in {indexing:.1f} s,"
        f" searched in {statistics.median(searches):.0f} ms (worst {max(searches):.0f})"
    )


MEASURES = {"batch": measure_batch, "recording": measure_recording}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", help="a URL with {host} and {number} in it")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--only", choices=MEASURES, help="run one measure, at the first size, in this process")
    arguments = parser.parse_args()
    urls = [arguments.pattern.format(host=number % HOSTS, number=number) for number in range(arguments.sizes[0])]
    if arguments.only:
        MEASURES[arguments.only](urls)
        return
    from kin_notebook import web_fetch_many

    web_fetch_many(urls[:HOSTS])  # warms the server
    for name in MEASURES:
        for size in arguments.sizes:
            subprocess.run(
                [sys.executable, sys.argv[0], arguments.pattern, "--sizes", str(size), "--only", name], check=True
            )


if __name__ == "__main__":
    main()
