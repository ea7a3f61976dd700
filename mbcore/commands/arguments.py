"""Flags that several commands share. Those of methods are made from the registry."""

from __future__ import annotations

import argparse
import textwrap
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from mbcore.methods.registry import COMMON, METHODS, Option

if TYPE_CHECKING:
    from mbcore.data.dataset import Dataset

TABLE = (
    "delimited text (also zipped or gzipped), a workbook, or a Parquet, Stata, SPSS, SAS, ARFF or "
    "MATLAB file"
)
_READING = ("header", "sep", "decimal", "thousands", "sheet", "skip", "encoding", "dates")


def add_reading(parser: argparse.ArgumentParser) -> None:
    """Add the overrides of `read_table`."""
    group = parser.add_argument_group("reading the file (found from the file unless given)")
    add = group.add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="the first row holds the names")
    add("--sep", metavar="CHAR", help="the separator: a character, 'tab' or 'space'")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--thousands", metavar="CHAR", help="the mark that groups digits")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--skip", type=int, metavar="N", help="lines above the table")
    add("--encoding", metavar="NAME", help="if not UTF-8, UTF-16 or Windows-1252")
    add("--dates", choices=("dmy", "mdy", "ymd"), help="how to read 01/02/24")
    add("--transpose", action="store_true", help="each row is a variable, as with genes in rows")
    add("--keep-case", action="store_true", help="treat 'yes' and 'Yes' as different levels")
    _add_list(group, "--missing-marks", "TEXT", "what stands for a missing value, if not ? * NA …")
    _add_list(group, "--category", "NAME", "read these columns as categories")
    _add_list(group, "--numeric", "NAME", "read these columns as numbers")


def read(path: str, args: argparse.Namespace) -> Dataset:
    """Read a table with the flags of `add_reading`."""
    from mbcore.reading.table import read_table

    return read_table(path, **reading(args))


def reading(args: argparse.Namespace) -> dict[str, Any]:
    """Return the flags of `add_reading` that were given, as keywords for `read_table`."""
    options = {name: getattr(args, name) for name in _READING}
    options["merge_case"] = False if args.keep_case else None
    options["transpose"] = args.transpose or None
    if args.missing_marks:
        options["missing"] = args.missing_marks
    types = dict.fromkeys(args.category, "category") | dict.fromkeys(args.numeric, "numeric")
    options["types"] = types or None
    return {name: value for name, value in options.items() if value is not None}


def add_options(parser: argparse.ArgumentParser, own: bool = True) -> None:
    """Add the common options, `--exclude` and `--keep` and, if `own`, those of every method."""
    group = parser.add_argument_group("options of every method")
    for option in COMMON:
        _add_option(group, option, _meaning(option))
    _add_list(group, "--exclude", "NAME", "leave these columns out")
    _add_list(group, "--keep", "NAME", "always select these columns, and condition on them")
    if own:
        group = parser.add_argument_group("options of some methods")
        for name, option in _own_options().items():
            _add_option(group, option, _meanings(name))


def options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the options of `add_options` that were given, as keywords for `select`."""
    names = [*(option.name for option in COMMON), *_own_options()]
    given = {name: getattr(args, name) for name in names if hasattr(args, name)}
    return given | {
        name: getattr(args, name) for name in ("exclude", "keep") if getattr(args, name)
    }


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def method_list() -> str:
    """Describe the methods, for the end of a help page."""
    lines = (
        textwrap.fill(m.summary, 79, initial_indent=f"  {m.name:<12}", subsequent_indent=" " * 14)
        for m in METHODS.values()
    )
    return "\n".join(["methods:", *lines]).replace("%", "%%")


def _own_options() -> dict[str, Option]:
    found: dict[str, Option] = {}
    for option in (o for method in METHODS.values() for o in method.options if o not in COMMON):
        found.setdefault(option.name, option)
    return found


def _add_list(group: Any, flag: str, metavar: str, text: str) -> None:
    group.add_argument(flag, nargs="+", action="extend", default=[], metavar=metavar, help=text)


def _meaning(option: Option) -> str:
    default = option.none if option.default is None else option.default
    also = f"; 'none' for {option.none}" if option.none and option.default is not None else ""
    return f"{option.help} (default: {default}{also})"


def _meanings(name: str) -> str:
    """Give each meaning that a flag has, after the methods for which it holds."""
    users: dict[str, list[str]] = {}
    for method in METHODS.values():
        for option in (option for option in method.options if option.name == name):
            users.setdefault(_meaning(option), []).append(method.name)
    return " ".join(f"[{', '.join(names)}] {meaning}" for meaning, names in users.items())


def _add_option(group: Any, option: Option, text: str) -> None:
    how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
    if option.type is not bool:
        metavar = _braces(option.choices) or ("N" if option.type is int else "X")
        how = {"type": _reader(option), "metavar": metavar}
    flag = "--" + option.name.replace("_", "-")
    group.add_argument(flag, default=argparse.SUPPRESS, help=text.replace("%", "%%"), **how)


def _braces(choices: Iterable[str]) -> str:
    return "{" + ",".join(choices) + "}" if choices else ""


def _reader(option: Option) -> Callable[[str], Any]:
    def value(text: str) -> Any:
        if option.none and text.lower() in ("none", "auto"):
            return None
        try:
            return option.type(text)
        except ValueError:
            raise argparse.ArgumentTypeError(f"give {option.allowed()}, not {text!r}") from None

    return value
