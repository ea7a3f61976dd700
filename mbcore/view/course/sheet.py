"""Tasks on paper: a sheet with room to write, or the same with its answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from mbcore.explain.wording import phrases
from mbcore.view.course.question import Graphs, Question
from mbcore.view.document import document
from mbcore.view.graph.svg import svg


class Task(NamedTuple):
    """Its sentences mark names as `explain.wording` does."""

    text: str
    answer: str
    picture: Graphs | None = None
    choices: Sequence[str] = ()


def on_paper(question: Question) -> Task:
    """Turn a question over a graph into a task, in which choices have letters."""
    assert isinstance(question.before, Graphs)
    right = ", ".join(question.choices[i] for i in question.right)
    if not isinstance(question.answer, int):
        return Task(question.text, f"{right}. {question.reveal}", question.before)
    answer = f"({ascii_lowercase[question.answer]}) {right}. {question.reveal}"
    return Task(question.text, answer, question.before, question.choices)


def html(seed: int, parts: Mapping[str, Sequence[Task]], answers: bool) -> str:
    title = f"Markov blankets: {'answers to ' * answers}sheet {seed}"
    body = [f"<header><h1>{title}</h1>{'<p>Name:</p>' * (not answers)}</header>"]
    for heading, tasks in parts.items():
        body += [f"<h2>{escape(heading)}</h2>", *(_task(task, answers) for task in tasks)]
    return document(title, Path(__file__).with_name("sheet.css").read_text("utf-8"), "".join(body))


def _task(task: Task, answered: bool) -> str:
    choices = "".join(f"<li>{phrases.html(choice)}</li>" for choice in task.choices)
    answer = f'<p class="answer">{phrases.html(task.answer)}</p>' if answered else "<aside></aside>"
    picture = svg(task.picture.panels, legend=False) if task.picture else ""
    return (
        f"<article><div><p>{phrases.html(task.text)}</p>{choices and f'<ol>{choices}</ol>'}"
        f"{answer}</div>{picture}</article>"
    )
