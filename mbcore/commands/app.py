"""Serve the app. By default only this machine can reach it.

examples:
  mbcore app
  mbcore app --host                                  serve a class on the local network
  mbcore app --allow-host mb.example.org             serve through a proxy on this machine
"""

import argparse
import socket
import sys
from urllib.parse import urlsplit

_LOOPBACK = ("localhost", "127.0.0.1")
_EVERY_INTERFACE = ("0.0.0.0", "::")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, metavar="N", help="(default: the first free port from 8501)")
    add(
        "--host",
        nargs="?",
        const=_EVERY_INTERFACE[0],
        default=_LOOPBACK[1],
        metavar="ADDRESS",
        help="serve other machines, with no login, on this address or on all",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        type=host_name,
        metavar="NAME",
        help="a further name under which visitors reach this machine",
    )
    add("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    from mbcore.ui.shell.server import serve

    names = own_names(args.host)
    hosts = list(dict.fromkeys([*_LOOPBACK, *names, *args.allow_host]))
    if args.host not in (*_LOOPBACK, "::1"):
        print(
            "There is no login and no encryption: anyone who can reach this machine can use the "
            f"app.\nIt answers under these names: {', '.join(hosts)}. Add one with --allow-host.",
            file=sys.stderr,
            flush=True,
        )
    serve(args.host, hosts, next(iter(names), None), args.port, args.no_browser)


def host_name(address: str) -> str:
    """Take the name out of an address such as https://blanket.example.org:8443/."""
    if address.count(":") > 1 and "/" not in address and "[" not in address:  # Bare IPv6.
        return address
    return urlsplit(address if "//" in address else f"//{address}").hostname or address


def own_names(address: str) -> list[str]:
    """List what other machines may call this one when it listens on `address`."""
    if address in _LOOPBACK:
        return []
    if address not in _EVERY_INTERFACE:
        return [address]
    import psutil

    addresses = [
        entry.address
        for entries in psutil.net_if_addrs().values()
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]
    name = socket.gethostname().lower()
    return [*addresses, name, name.removesuffix(".local") + ".local"]
