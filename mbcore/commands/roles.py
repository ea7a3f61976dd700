"""Flags for the roles of rows: groups, time and censoring."""

import argparse
from typing import Any


def add_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("rows that are not independent cases")
    add = group.add_argument
    add("--groups", metavar="NAME", help="rows with the same value belong together, as a patient's")
    add("--time", metavar="NAME", help="the rows are a series along this column")
    add("--in-order", dest="time", action="store_const", const=True, help="a series, in file order")
    add("--lags", type=int, metavar="N", help="in a series, also try the N earlier values")
    add("--event", metavar="NAME[=VALUE]", help="the target is the time until this, if it came")
    for role in ("groups", "time"):
        add(
            f"--no-{role}",
            dest=role,
            action="store_const",
            const=False,
            help=f"do not look for {role} unasked",
        )


def options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the flags that were given, as keywords for `select`."""
    given = {name: getattr(args, name) for name in ("groups", "time", "lags", "event")}
    return {name: value for name, value in given.items() if value is not None}
