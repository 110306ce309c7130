"""`kin-notebook status`."""

import argparse

from kin_notebook.api.configuration import web_status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It reads local records alone, and says: hosted, local override, local or off."


def run(arguments: argparse.Namespace) -> int:
    print(repr(web_status()))
    return 0
