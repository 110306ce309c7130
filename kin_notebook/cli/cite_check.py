"""`kin-notebook cite-check`: a gate for a report's citations."""

import argparse
import sys

from kin_notebook.api.citations import cite_check, file_or_link
from kin_notebook.cli.printing import print_frame
from kin_notebook.cli.recording_options import add_recording_options, apply_recording_options
from kin_notebook.display.text import counted

_FAILURES = ("dead", "changed", "missing")
_DOUBTS = ("unknown", "blocked")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="FILE", help="a document, a URL or a DOI")
    parser.add_argument("--quotes", action="store_true", help="also check the quotations beside the links")
    parser.add_argument("--no-archive", action="store_true", help="do not ask the Wayback Machine about dead links")
    parser.add_argument("--strict", action="store_true", help="also fail on what could not be checked")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_recording_options(parser)
    parser.epilog = "Exits with 1 on a dead link or a changed or missing quote, and with 2 on an error."


def run(arguments: argparse.Namespace) -> int:
    apply_recording_options(arguments)
    sources = [file_or_link(word) for word in arguments.sources]
    frame = cite_check(sources, quotes=arguments.quotes, archive=not arguments.no_archive)
    print_frame(frame, arguments.json)
    statuses = frame.filter(["status", "quote_status"])
    failed = statuses.isin(_FAILURES).any(axis="columns")
    doubtful = statuses.isin(_DOUBTS).any(axis="columns") & ~failed
    summary = f"{counted(len(frame), 'citation')}: {failed.sum():,} failed, {doubtful.sum():,} could not be checked"
    print(f"kin-notebook: {summary}", file=sys.stderr)
    return int(failed.any() or (arguments.strict and doubtful.any()))
