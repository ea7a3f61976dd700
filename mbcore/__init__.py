"""Causal feature selection: Markov blankets, fast, with every step on show."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mbcore.errors import InputError
from mbcore.methods.registry import METHODS

if TYPE_CHECKING:
    from mbcore.api import ci_test, select, select_all
    from mbcore.data.dataset import Dataset
    from mbcore.data.knowledge import Knowledge
    from mbcore.direction.causes import Causes, find_causes
    from mbcore.kmap import k_map
    from mbcore.networks.bundled import load_network
    from mbcore.networks.editor import parse_network
    from mbcore.networks.graph_files import read_graph
    from mbcore.reading.knowledge import read_knowledge
    from mbcore.reading.table import read_table
    from mbcore.result import Result

__version__ = "0.2.0"
__all__ = [
    "METHODS",
    "Causes",
    "Dataset",
    "InputError",
    "Knowledge",
    "Result",
    "ci_test",
    "find_causes",
    "k_map",
    "load_network",
    "parse_network",
    "read_graph",
    "read_knowledge",
    "read_table",
    "select",
    "select_all",
]

# Imported on first use, so that the command's help needs neither pandas nor numba.
_HOMES = {
    "Causes": "direction.causes",
    "find_causes": "direction.causes",
    "Dataset": "data.dataset",
    "Knowledge": "data.knowledge",
    "read_knowledge": "reading.knowledge",
    "Result": "result",
    "ci_test": "api",
    "load_network": "networks.bundled",
    "read_table": "reading.table",
    "read_graph": "networks.graph_files",
    "parse_network": "networks.editor",
    "k_map": "kmap",
    "select": "api",
    "select_all": "api",
}


def __getattr__(name: str) -> Any:
    if name == "selectors":
        return import_module("mbcore.selectors")
    if name not in _HOMES:
        raise AttributeError(f"module 'mbcore' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"mbcore.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return [*__all__, "selectors"]
