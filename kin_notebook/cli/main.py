"""The `kin-notebook` command. Each subcommand is a module beside this one, imported only when it is chosen."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence

from kin_notebook.core.errors import KinError
from kin_notebook.core.imports import import_quickly
from kin_notebook.core.version import __version__

_COMMANDS = {
    "demo": "copy the example notebooks to a folder and open the tour",
    "fetch": "read one URL, or several",
    "search": "search the web",
    "cite-check": "check the links and quotes in documents",
    "changes": "compare a recording with the live web",
    "export": "write a recording as a WARC file",
    "status": "say where searches go",
    "login": "sign in to a team's gateway",
    "logout": "sign out of the gateway",
    "mcp": "serve the tools to a model over stdio",
    "gateway": "run or manage a team's gateway",
}
_USAGE_ERROR, _INTERRUPTED, _CLOSED_PIPE = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # or Python spends longer collecting at exit than a short command took
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="kin-notebook", description="Web research that can be re-run and checked.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    try:
        for name, summary in _COMMANDS.items():
            command = commands.add_parser(name, help=summary, description=summary)
            if words[:1] == [name]:
                module = import_quickly(f"kin_notebook.cli.{name.replace('-', '_')}")
                module.configure(command)
        arguments = parser.parse_args(words)
        status: int = module.run(arguments)
        sys.stdout.flush()
    except KinError as error:
        print(f"kin-notebook: {error}", file=sys.stderr)
        return _USAGE_ERROR
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains
        return _CLOSED_PIPE
    return status
