"""Python code that reproduces a result. A user's text enters it only as a literal."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from pprint import pformat
from textwrap import wrap
from typing import TYPE_CHECKING, Any, NamedTuple

import mbcore
from mbcore.independence.registry import is_oracle
from mbcore.options import function_name

if TYPE_CHECKING:
    from mbcore.result import Result


class Origin(NamedTuple):
    """Where the rows came from."""

    title: str
    code: str
    """An expression that gives the Dataset."""


def from_file(path: str, options: Mapping[str, Any] | None = None) -> Origin:
    """Describe a table that `read_table` read with these options."""
    given = "".join(f", {k}={v!r}" for k, v in (options or {}).items() if v is not None)
    return Origin(path, f"mbcore.read_table({path!r}{given})")


def from_network(
    source: str, rows: int, seed: int, title: str, typed: bool = False, hidden: Sequence[str] = ()
) -> Origin:
    """Describe a sample of a bundled network, of a BIF file, or of a network that was `typed`."""
    network = f"mbcore.{'parse' if typed else 'load'}_network({source!r})"
    unseen = f", hidden={list(hidden)!r}" if hidden else ""
    return Origin(f"a sample of {title}", f"{network}.sample({rows}, seed={seed}{unseen})")


def script(result: Result, origin: Origin | None = None) -> str:
    """Return a program that loads the data, selects, and says if either differs from `result`."""
    data, settings = result.problem.source, result.settings
    estimators = {type(value) for value in settings.values() if hasattr(value, "fit")}
    imports = ["import mbcore", *(f"from {e.__module__} import {e.__name__}" for e in estimators)]
    loading = [f"data = {(origin or from_file('table.csv')).code}"]
    if origin is None:
        loading[0] += "  # Put your own table here."
    if is_oracle(settings["test"]) and data.truth is not None and not data.sampled:
        imports.insert(0, "import networkx")
        children = {name: list(data.truth[name]) for name in data.truth}
        loading.append(f"data = data.with_truth(networkx.DiGraph({pformat(children)}))")
    arguments = {key: repr(value) for key, value in settings.items()}
    if callable(settings["test"]):
        arguments["test"] = "own_test"
        loading += ["", _own_test(settings["test"])]
    lines = [
        f"# Repeats a selection made with Markov Blanket Explorer {mbcore.__version__}.",
        *imports,
        "",
        *loading,
        f"if data.hash != {data.hash!r}:",
        "    print('This is not the table that the selection was made on.')",
        "",
        *(f"# {line}" for role in result.data.roles.sentences for line in _comment(role)),
        "result = mbcore.select(",
        "    data,",
        f"    {result.target!r},",
        *(f"    {key}={value}," for key, value in arguments.items()),
        ")",
        "print(result.selected)",
        "expected = " + pformat(result.selected, compact=True).replace("\n", "\n" + 11 * " "),
        "assert result.selected == expected, 'The selection has changed.'",
    ]
    return "\n".join(lines) + "\n"


def _own_test(function: Any) -> str:
    """Return a line that imports a user's function, or else asks for it."""
    name, module = function_name(function), getattr(function, "__module__", "__main__")
    if module != "__main__" and getattr(sys.modules.get(module), name, None) is function:
        return f"from {module} import {name} as own_test"
    return f"own_test = ...  # Put your function {name!r} here."


def _comment(sentence: str) -> list[str]:
    return wrap("".join(c if c.isprintable() else " " for c in sentence), 96)
