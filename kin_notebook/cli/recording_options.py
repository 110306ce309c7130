"""--record and --replay, for the commands that use the web."""

import argparse

from kin_notebook.api.mode import web_record, web_replay


def add_recording_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--record", metavar="FOLDER", help="replay what the folder holds, and add what it lacks")
    group.add_argument("--replay", metavar="FOLDER", help="answer only from the folder")


def apply_recording_options(arguments: argparse.Namespace) -> None:
    if arguments.record is not None:
        web_record(arguments.record)
    if arguments.replay is not None:
        web_replay(arguments.replay)
