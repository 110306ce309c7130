"""`kin-notebook logout`."""

import argparse

from kin_notebook.api.login import web_logout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The gateway revokes this device's key. Your own provider keys stay."


def run(arguments: argparse.Namespace) -> int:
    print(repr(web_logout()))
    return 0
