"""A result's trace as data for the browser.

A *run* is the main one, or one nested in a step; its *path* lists the steps that lead to it, as
in "12.3". The main run always travels. *Details* travel while they are cheap, and are otherwise
sent when asked for: "run:12", the single tests of a step as "tests:12.3", the question before a
step of the main run as "quiz:12", and "why:NAME".
"""

from __future__ import annotations

import uuid
from collections import deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from mbcore import progress
from mbcore.explain import wording
from mbcore.explain.quiz import may_ask, quiz
from mbcore.explain.single_tests import SingleTests
from mbcore.methods import registry
from mbcore.trace import Step
from mbcore.view import explanation, summary, vocabulary
from mbcore.view.player import walks
from mbcore.view.player.pictures import Pictures
from mbcore.view.player.run import Run

if TYPE_CHECKING:
    from mbcore.result import Result

Start = int | str | Callable[[Step], bool] | None

SMALL = 60
"""With up to this many variables, details travel with the page."""
_PAGE_BUDGET, _FILE_BUDGET = 8_000, 60_000
"""How much detail a page and a file carry, counted in single tests."""
_TESTS_PER_STEP = 5
_FEW_WHYS, _MOST_WHYS = 14, 300


class Playback:
    """The player's data for one result.

    `data` is what a page sends at first or, `offline`, all that a file can reasonably hold.
    """

    def __init__(self, result: Result, offline: bool = False) -> None:
        self.result = result
        self._tests = SingleTests(result)
        self._runs = {"": Run(result, result.trace, Pictures(result))}
        ci, method = result.problem.ci, registry.METHODS[result.method]
        self.data: dict[str, Any] = {
            "id": uuid.uuid4().hex,
            "title": method.title,
            "code": [
                [part.title, [line.text for line in part.lines]] for part in method.pseudocode
            ],
            "role": "neighbour" if result.neighbours else "selected",
            "marks": vocabulary.as_json(),
            "symbol": ci.encoding.test.symbol,
            "questions": wording.tests.QUESTIONS,
            "answers": wording.tests.answers(ci.alpha, not ci.encoding.test.reads_rows),
            "assumed": summary.arrows(result) if result.selection.graph else "",
            "map": walks.k_map(result),
            "main": self._runs[""].data(),
        }
        budget = _FILE_BUDGET if offline else _PAGE_BUDGET if ci.n_variables <= SMALL else 0
        whys = self._whys() if offline or (method.tests and ci.n_variables <= _FEW_WHYS) else {}
        self.data["details"] = self._gather(budget) | whys

    def place(self, start: Start) -> str:
        """Return the player's name for a step of the trace, or for the first that fits."""
        steps = self.result.trace.steps
        if callable(start):
            start = next((i for i, step in enumerate(steps) if start(step)), None)
        return "0" if start is None else start if isinstance(start, str) else str(start + 1)

    def detail(self, key: str) -> Any:
        """Return one detail, or None if there is none such. The key comes from a browser."""
        kind, _, rest = key.partition(":")
        if kind == "why":
            known = rest in self.result.problem.source.names or rest in self.result.data.roles.lags
            return explanation.html(self.result.why(rest)) if known else None
        found = self._step(rest)
        if kind == "quiz" and found and "." not in rest:
            return self._quiz(int(rest) - 1)
        if kind == "run" and found and found[1].nested:
            return self._run(rest).data()
        return self._tests.of(found[1]) if kind == "tests" and found and found[1].query else None

    def _quiz(self, index: int) -> dict[str, Any] | None:
        asked = quiz(self.result, self.result.trace, index)
        # With no true graph to reason from, the figures are part of the question.
        return asked and asked._asdict() | {"open": self.result.truth is None}

    def _step(self, path: str) -> tuple[Run, Step] | None:
        """Find a step. The player counts from an opening step of its own."""
        outer, _, last = path.rpartition(".")
        if outer and not ((parent := self._step(outer)) and parent[1].nested):
            return None
        run = self._run(outer)
        if not (last.isdecimal() and 0 < int(last) <= len(run.trace.steps)):
            return None
        return run, run.trace.steps[int(last) - 1]

    def _run(self, path: str) -> Run:
        if (run := self._runs.get(path)) is None:
            found = self._step(path)
            assert found
            run = found[0].inside(found[1])
            if self.result.problem.ci.n_variables <= SMALL:
                self._runs[path] = run
        return run

    def _gather(self, budget: int) -> dict[str, Any]:
        """Collect details breadth first, with corrections ahead of the other re-checks."""
        details: dict[str, Any] = {}
        waiting, width = deque([""]), self.result.problem.ci.n_variables
        while waiting and budget > 0:
            progress.tick()
            run = self._run(path := waiting.popleft())
            if path:
                details[f"run:{path}"] = run.data()
                budget -= _TESTS_PER_STEP * len(run.trace.steps) + width // 50
            for i, step in enumerate(run.trace.steps, 1):
                at = f"{path}.{i}".lstrip(".")
                if not path and may_ask(step) and budget > 0:
                    details[f"quiz:{at}"] = self._quiz(i - 1)
                    budget -= _TESTS_PER_STEP + width // 50
                if step.query and budget > 0:
                    details[f"tests:{at}"] = tests = self._tests.of(step)
                    budget -= len(tests["rows"])
                elif step.nested:
                    (waiting.appendleft if run.corrects(step) and not path else waiting.append)(at)
        return details

    def _whys(self) -> dict[str, Any]:
        first: Iterable[str] = (
            self.result.target,
            *self.result.features,
            *self.data["main"]["cast"],
        )
        names = list(dict.fromkeys(first))[:_MOST_WHYS]
        return {f"why:{name}": self.detail(f"why:{name}") for name in names}
