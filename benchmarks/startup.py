"""Loading the extension beside importing pandas, and a first fetch beside trafilatura's, each in a fresh kernel.

    python benchmarks/startup.py URLS.txt

Run it against a test web of your own. Our time includes loading the extension and rendering the page's block.
"""

import argparse
import statistics
from pathlib import Path

from kernels import fresh_kernel

PEER = """import trafilatura
trafilatura.extract(trafilatura.fetch_url({url!r}), {url!r}, output_format="markdown", include_links=True)"""


def first(*cells):
    with fresh_kernel() as seconds_for:
        return [seconds_for(cell) * 1000 for cell in cells]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urls", type=Path, help="a file with one URL on each line")
    parser.add_argument("--count", type=int, default=15)
    arguments = parser.parse_args()
    listed = arguments.urls.read_text().splitlines()
    loads, imports, ours, theirs = [], [], [], []
    for url in listed[7 :: len(listed) // arguments.count][: arguments.count]:
        first(PEER.format(url=url))  # warms the server
        load, fetch = first("%load_ext kin_notebook", f"%web_fetch {url}")
        loads.append(load)
        ours.append(load + fetch)
        imports += first("import pandas")
        theirs += first(PEER.format(url=url))
    for name, peer, mine, other in (
        ("%load_ext", "import pandas", loads, imports),
        ("first fetch", "trafilatura", ours, theirs),
    ):
        mine, other = statistics.median(mine), statistics.median(other)
        print(f"{name}: {mine:.0f} ms; {peer}: {other:.0f} ms; ratio {mine / other:.2f}")


if __name__ == "__main__":
    main()
