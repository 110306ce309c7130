"""`kin-notebook gateway`: the service, and what its console does, from a shell."""

import argparse
import getpass
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from kin_notebook.core.checks import check_int
from kin_notebook.core.errors import ConfigError
from kin_notebook.gateway.limits import Limits
from kin_notebook.gateway.store import Store

Action = Callable[[Store, argparse.Namespace], str]


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, action: Action, summary: str, *, creates: bool = False) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.add_argument("--data", type=Path, required=True, metavar="DIR", help="the gateway's own folder")
        command.set_defaults(action=action, creates=creates)
        return command

    serve = add("serve", _serve, "run the service and its console", creates=True)
    serve.add_argument("--port", type=int, default=8750, metavar="N", help="default %(default)s; 0 picks a free one")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default %(default)s)")
    serve.add_argument("--certfile", type=Path, metavar="PEM", help="serve https with this certificate chain")
    serve.add_argument("--keyfile", type=Path, metavar="PEM", help="its private key, if that is another file")
    for name, default, unit in (
        ("rate-limit", Limits().per_minute, "minute"),
        ("daily-quota", Limits().per_day, "day"),
    ):
        serve.add_argument(
            f"--{name}", type=int, default=default, metavar="N", help=f"a device's calls a {unit} ({default})"
        )

    add("set-password", _set_password, "open the console, with a password from standard input", creates=True)
    set_key = add("set-key", _set_key, "add or replace a provider's key, from standard input", creates=True)
    set_key.add_argument("provider")
    set_key.add_argument("--field", metavar="NAME", help="for a provider with more than a key, such as engine_id")
    add("remove-key", _remove_key, "remove a provider's key").add_argument("provider")
    approve = add("approve", _approve, "approve the code that a colleague's login shows")
    approve.add_argument("code")
    approve.add_argument("--no-web-scope", dest="web_scope", action="store_false", help="let it log in, but not search")
    add("revoke", _revoke, "revoke a device, or deny a code").add_argument("device", help="its code, or its name")
    add("list", _list, "show the providers, and the devices with their use")


def run(arguments: argparse.Namespace) -> int:
    with closing(Store(arguments.data.expanduser(), create=arguments.creates)) as store:
        print(arguments.action(store, arguments))
    return 0


def _serve(store: Store, arguments: argparse.Namespace) -> str:
    try:
        from kin_notebook.gateway.serving import serve
    except ModuleNotFoundError as error:
        raise ConfigError(
            f'The gateway needs {error.name}. In a clone of the project: pip install ".[gateway]".'
        ) from None
    limits = Limits(
        check_int("--rate-limit", arguments.rate_limit, 1), check_int("--daily-quota", arguments.daily_quota, 1)
    )
    port = check_int("--port", arguments.port, 0, 65535)
    serve(store, limits, arguments.host, port, arguments.certfile, arguments.keyfile)
    return "The gateway has stopped."


def _set_password(store: Store, arguments: argparse.Namespace) -> str:
    store.operator.set_password(_read_secret("New console password: "))
    return "The console's password is set, and everyone is signed out of it."


def _set_key(store: Store, arguments: argparse.Namespace) -> str:
    provider = store.keys.provider(arguments.provider)
    field = store.keys.field(provider, arguments.field)
    return store.keys.save(provider, {field.name: _read_secret(f"{provider.label} {field.label}: ")})


def _remove_key(store: Store, arguments: argparse.Namespace) -> str:
    return store.keys.remove(store.keys.provider(arguments.provider))


def _approve(store: Store, arguments: argparse.Namespace) -> str:
    return store.devices.approve(arguments.code, web_scope=arguments.web_scope)


def _revoke(store: Store, arguments: argparse.Namespace) -> str:
    return store.devices.revoke(arguments.device)


def _list(store: Store, arguments: argparse.Namespace) -> str:
    providers = [
        f"  {row.provider.id:<12}{row.state:<12}{f'changed {row.changed_at[:10]}' if row.changed_at else ''}".rstrip()
        for row in store.keys.rows()
    ]
    devices = [
        f"  {each.code}  {each.state:<13}{each.today:>6,} today {each.total:>8,} in all  {each.name}"
        for each in store.devices.listed()
    ]
    return "\n".join(["Search providers", *providers, "Devices", *(devices or ["  none"])])


def _read_secret(prompt: str) -> str:
    """Never an argument, which other users of the machine could see."""
    if sys.stdin.isatty():
        return getpass.getpass(prompt)
    return sys.stdin.buffer.read(100_000).decode("utf-8-sig", errors="replace").rstrip("\r\n")
