"""The fence: this process may reach loopback and nothing else, so even a broken guard harms no one.

The tests put this folder on PYTHONPATH, so kernels, workers and commands that they start are fenced too.
Every name under example.org resolves to 127.0.0.1, but for those that start with `nx`; no lookup is sent.
"""

import ipaddress
import socket
import sys

breaches = []
_real_getaddrinfo = socket.getaddrinfo


class FenceError(BaseException):
    """Not an Exception, so that no handler turns it into a status."""


def _address(host):
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _getaddrinfo(host, *arguments, **options):
    name = (host.decode() if isinstance(host, bytes) else host or "").rstrip(".")
    if name == "localhost" or (f".{name}".endswith(".example.org") and not name.startswith("nx")):
        host = "127.0.0.1"
    elif name and _address(name) is None:
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    return _real_getaddrinfo(host, *arguments, **options)


def _audit(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
        address = _address(host)
        if host != "localhost" and not (address and address.is_loopback):
            breaches.append(arguments[1])
            raise FenceError(f"the tests may reach only loopback, not {arguments[1]}")


socket.getaddrinfo = _getaddrinfo
sys.addaudithook(_audit)
