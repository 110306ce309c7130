"""`kin-notebook login`."""

import argparse

from kin_notebook.api.login import web_login


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", help="the gateway's address; by default, the gateway_url setting")


def run(arguments: argparse.Namespace) -> int:
    print(repr(web_login(arguments.url)))
    return 0
