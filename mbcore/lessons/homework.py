"""A sheet of homework for each seed, and its answer key."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from mbcore import progress
from mbcore.lessons.assignments import ASSIGNMENTS
from mbcore.lessons.exercises import EXERCISES
from mbcore.view.course import sheet

_ON_PAPER = ("blanket", "blanket", "separation", "separation", "wrong-test", "repair")


class Homework(NamedTuple):
    """Two HTML pages that print well."""

    sheet: str
    key: str


def tasks(seed: int) -> dict[str, list[sheet.Task]]:
    """Return one sheet's tasks under their headings. They are not among those of Practice."""
    drawn = (EXERCISES[kind].question(f"sheet {seed} {i}") for i, kind in enumerate(_ON_PAPER))
    numbered = progress.steps(list(enumerate(ASSIGNMENTS)), "Working out the answers")
    return {
        "On paper": list(map(sheet.on_paper, drawn)),
        "In the app": [assign(Random(f"sheet {seed} {i}")) for i, assign in numbered],
    }


def homework(seed: int) -> Homework:
    parts = tasks(seed)
    return Homework(sheet.html(seed, parts, answers=False), sheet.html(seed, parts, answers=True))
