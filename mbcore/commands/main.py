"""The `mbcore` command. Exit codes: 0 done, 1 a system error, 2 bad input, 130 interrupted."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from mbcore import __version__
from mbcore.commands import app, causes, compare, course, reproduce, sample, select
from mbcore.commands.output import printable
from mbcore.errors import InputError, unknown

COMMANDS = {
    "app": (app, "open the app in a browser"),
    "select": (select, "select features for a target in a table"),
    "causes": (causes, "tell causes from effects, and find what is stable across environments"),
    "sample": (sample, "draw rows from a network"),
    "compare": (compare, "compare methods against a truth or by cross-validation"),
    "reproduce": (reproduce, "repeat the papers' experiments, as one HTML report"),
    "course": (course, "write the lessons and practice as static pages, or write homework"),
}
_BRIEF = (select.run, causes.run, sample.run)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mbcore",
        description="Learn and do causal feature selection.",
        epilog="Run `mbcore COMMAND --help` for a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"mbcore {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in COMMANDS.items():
        command = commands.add_parser(
            name,
            help=summary,
            description=module.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows gives a pipe an encoding that has no α.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        if words and words[0] not in COMMANDS and not words[0].startswith("-"):
            raise unknown("command", words[0], COMMANDS)
        args = build_parser().parse_args(words or ["--help"])
        if argv is None and args.run in _BRIEF:
            _collect_seldom()
        status = args.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"mbcore: {printable(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("mbcore: interrupted", file=sys.stderr)
        return 130


def _collect_seldom() -> None:
    """In a brief process, searching the libraries for garbage would take a third of the time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
