"""The lessons, the replays and the practice as static pages, which need no server."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, product
from typing import Any

from mbcore import progress
from mbcore.lessons import LESSONS
from mbcore.lessons.exercises import EXERCISES
from mbcore.lessons.kit import Lab, example
from mbcore.methods.k_grid import KGrid
from mbcore.methods.registry import METHODS
from mbcore.view.course import site
from mbcore.view.course.question import Play, Question
from mbcore.view.course.site import Link, Slider
from mbcore.view.player import plays

REPLAYED = example("lucas", 1000, 64, "Lung_cancer", k_or=0.5, k_and=0.5)
"""The sample of the replays: OR recovers Fatigue, and AND removes Car_Accident."""
_LABELS = {"k_or": "Discards that OR re-checks, k_or", "k_and": "Members that AND re-checks, k_and"}


def pages(exercises: int) -> Iterator[tuple[str, str]]:
    """Yield each file's name and HTML, with this many `exercises` of each kind."""
    lessons = {
        Link(f"lesson-{lesson.key}.html", f"{i}. {lesson.title}", lesson.summary): lesson
        for i, lesson in enumerate(LESSONS.values(), 1)
    }
    practice = {Link(f"practice-{e.key}.html", e.title, e.summary): e for e in EXERCISES.values()}
    replays = {
        Link(f"replay-{name}.html", METHODS[name].title): name for name in filter(plays, METHODS)
    }
    headings = ("Lessons", "Practice", "Replays: watch a method, or choose Practice and be it")
    links = map(list, (lessons, practice, replays))
    yield site.INDEX, site.index(dict(zip(headings, links, strict=True)))

    following = dict(pairwise(lessons))
    for link, lesson in progress.steps(list(lessons.items()), "Writing the lessons"):
        yield (
            link.file,
            _page(link, lesson.example, lesson.ask, lesson.follows_k, following.get(link)),
        )
    for link, exercise in progress.steps(list(practice.items()), "Drawing exercises"):
        questions = [exercise.question(number) for number in range(1, exercises + 1)]
        yield link.file, site.page(link, "", questions)
    for link, method in progress.steps(list(replays.items()), "Recording the replays"):
        yield link.file, _page(link, REPLAYED, _replay_of(method), method == "dcmb")


def _replay_of(method: str) -> Callable[[Lab], Question]:
    return lambda lab: Question("", Play(lab.result if method == "dcmb" else lab.run(method)))


def _page(
    link: Link,
    settings: Mapping[str, Any],
    ask: Callable[[Lab], Question],
    follows_k: bool,
    following: Link | None = None,
) -> str:
    """Ask at the example's own k or, if that matters, at every setting that DCMB tells apart."""
    lab = Lab.of(settings)
    assert lab.network
    title = "A small network" if settings["data"] == "typed" else lab.network.title
    about = f"{title}, {lab.rows:,} rows, seed {lab.seed}"
    if not follows_k:
        return site.page(link, about, [ask(lab)], (), following)
    grid = KGrid(lab.problem.ci, lab.problem.variable(lab.target))
    start = grid.cell(**lab.k)
    sliders = []
    for axis, (name, k) in enumerate(lab.k.items()):
        cells = ((i, 0) if axis == 0 else (0, i) for i in range(grid.shape[axis]))
        stops = [grid.round_k(cell)[axis] for cell in cells]
        stops[start[axis]] = k
        sliders.append(Slider(name, _LABELS[name], stops, start[axis]))
    ks = product(*(slider.stops for slider in sliders))
    questions = [ask(Lab(lab.problem, lab.network, lab.target, *k)) for k in ks]
    return site.page(link, about, questions, sliders, following)
