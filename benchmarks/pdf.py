"""PDF text: recall and CPU time, beside bare pypdfium2.

python benchmarks/pdf.py CORPUS/pdf
"""

import argparse
import json
import re
import time
from collections import Counter
from itertools import chain
from pathlib import Path
from statistics import mean, median

import psutil
import pypdfium2
from rapidfuzz.distance import Indel

from kin_notebook import extract

ROUNDS = 9


def ours(body):
    return extract(body).text


def bare(body):
    with pypdfium2.PdfDocument(body) as document:
        return "\n".join(page.get_textpage().get_text_range() for page in document)


def workers_cpu():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def seconds(body):
    """Each reader's median wall time, then its mean CPU time, which counts our worker processes."""
    wall, cpu, before = {ours: [], bare: []}, Counter(), workers_cpu()
    for round_number in range(ROUNDS):
        fresh = body + b"\n" * (round_number + 1)  # so that no cache can answer
        for read in wall:
            started, used = time.perf_counter(), time.process_time()
            read(fresh)
            wall[read].append(time.perf_counter() - started)
            cpu[read] += time.process_time() - used
    cpu[ours] += workers_cpu() - before
    return median(wall[ours]), median(wall[bare]), cpu[ours] / ROUNDS, cpu[bare] / ROUNDS


def runs_of_four(text):
    words = re.findall(r"\w+", text.lower())
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def recall(text, reference):
    wanted = sum(map(runs_of_four, reference.splitlines()), Counter())
    return (wanted & runs_of_four(text)).total() / wanted.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    times, recalls = {}, []
    for entry in json.loads((folder / "index.json").read_text("utf-8")):
        body = (folder / entry["file"]).read_bytes()
        texts = ours(body), bare(body).replace("\ufffe", "").replace("\r", "")
        times.setdefault(entry["file"].partition(".")[0], []).append(seconds(body))
        if entry.get("ground_truth"):
            reference = (folder / entry["ground_truth"]).read_text("utf-8")
            if entry["file"].startswith("jose"):
                recalls.append([recall(text, reference) for text in texts])
            else:
                ratios = (Indel.normalized_similarity(text, reference) for text in texts)
                print("{}: Levenshtein ratio {:.3f}, pypdfium2 {:.3f}".format(entry["file"], *ratios))
    print("4-gram recall {:.4f}, pypdfium2 {:.4f}".format(*map(mean, zip(*recalls, strict=True))))
    print(f"{'files':12}{'our CPU ms':>12}{'pypdfium2':>11}{'CPU ratio':>11}{'wall ratio':>12}{'worst file':>12}")
    for name, rows in [*times.items(), ("all", list(chain(*times.values())))]:
        our_wall, bare_wall, our_cpu, bare_cpu = map(mean, zip(*rows, strict=True))
        print(
            f"{f'{name} ({len(rows)})':12}{1000 * our_cpu:12.1f}{1000 * bare_cpu:11.1f}{our_cpu / bare_cpu:11.2f}"
            f"{our_wall / bare_wall:12.2f}{max(row[0] / row[1] for row in rows):12.2f}"
        )


if __name__ == "__main__":
    main()
