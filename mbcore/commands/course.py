"""Write the course as static pages, or write homework.

The pages need no server: put the folder on any web host or learning platform, or open its
index.html. With --homework, the folder gets a sheet and an answer key for each seed instead.

examples:
  mbcore course --out course
  mbcore course --out homework --homework 1-30
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from mbcore import progress
from mbcore.commands import output
from mbcore.errors import InputError

_MOST_EXERCISES, _MOST_SHEETS = 500, 1000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--exercises", type=int, default=100, metavar="N", help="of each kind (default: 100)")
    add("--homework", metavar="SEEDS", help="write sheets and keys for a seed, or a range as 1-30")
    add("--force", action="store_true", help="write into a folder that is not empty")
    add("-q", "--quiet", action="store_true", help="show no progress")


def run(args: argparse.Namespace) -> None:
    if not 1 <= args.exercises <= _MOST_EXERCISES:
        raise InputError(f"--exercises is {args.exercises}. Give 1 to {_MOST_EXERCISES}.")
    seeds = None if args.homework is None else _seeds(args.homework)
    if args.out.exists() and not args.out.is_dir():
        raise InputError(f"{args.out} is a file. Name a folder.")
    if args.out.exists() and any(args.out.iterdir()) and not args.force:
        raise InputError(f"{args.out} is not empty. Choose another folder, or use --force.")
    written = 0
    with output.showing_progress(args.quiet):
        for name, html in _homework(seeds) if seeds else _course(args.exercises):
            (args.out / name).parent.mkdir(parents=True, exist_ok=True)
            (args.out / name).write_text(html, "utf-8")
            written += 1
    advice = "Hand out sheets/, and keep keys/." if seeds else f"Open {args.out / 'index.html'}."
    print(output.printable(f"Wrote {written:,} pages to {args.out}. {advice}"))


def _seeds(text: str) -> range:
    found = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", text)
    seeds = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not 1 <= len(seeds) <= _MOST_SHEETS:
        raise InputError(
            f"--homework is {text!r}. Give one seed, or a range of up to {_MOST_SHEETS:,} as 1-30."
        )
    return seeds


def _course(exercises: int) -> Iterator[tuple[str, str]]:
    from mbcore.lessons.course import pages

    return pages(exercises)


def _homework(seeds: range) -> Iterator[tuple[str, str]]:
    from mbcore.lessons.homework import homework

    for seed in progress.steps(seeds, "Writing homework"):
        sheet, key = homework(seed)
        yield f"sheets/sheet-{seed}.html", sheet
        yield f"keys/key-{seed}.html", key
