"""The steps of one run, as the player shows them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from mbcore.blame.mistakes import mistakes
from mbcore.explain import wording
from mbcore.explain.evidence import shared_children
from mbcore.explain.quiz import may_ask
from mbcore.explain.wording.templates import places
from mbcore.trace import INSIDE, Kind, Place, Step, Trace
from mbcore.view.graph.blanket import Blanket
from mbcore.view.player import walks
from mbcore.view.player.pictures import Pictures

if TYPE_CHECKING:
    from mbcore.result import Result

_WHOLE_CAST = 120
"""With more variables than this, most of those that only ever move in a crowd are just counted."""
_OF_A_CROWD = 8
_PLACES = list(Place)
_BADGES = {Kind.RECOVER: "recovered", Kind.REMOVE: "removed"}


class Run:
    """A trace between an opening and a closing step. `outer` is the run and step that hold it."""

    def __init__(
        self,
        result: Result,
        trace: Trace,
        pictures: Pictures,
        outer: tuple[Run, Step] | None = None,
    ) -> None:
        self.result, self.trace, self.pictures, self.outer = result, trace, pictures, outer
        self.target = result.name(trace.target) if outer else result.target
        self.features = result.problem.ci.features(trace.target) if trace.target >= 0 else []

    def inside(self, step: Step) -> Run:
        assert step.nested
        return Run(self.result, self.trace.open(step.nested), self.pictures, (self, step))

    @staticmethod
    def corrects(step: Step) -> bool:
        return step.kind in _BADGES

    def data(self) -> dict[str, Any]:
        picture = self.pictures.of(self.trace, nested=self.outer is not None)
        cast = self._cast([node[0] for node in picture["nodes"]])
        used = {Place.CANDIDATE, Place.MEMBER, Place.DISCARDED, *(s.to for s in self.trace.steps)}
        return {
            "target": self.target,
            "watched": self.outer and self.outer[0].target,
            "picture": picture,
            "cast": [name for x, name in cast.items() if x != self.trace.target],
            "trays": [
                [p, w.title, w.symbol] for p, w in places(self.result.method).items() if p in used
            ],
            "steps": self._steps(cast),
        }

    def _cast(self, drawn: Sequence[str]) -> dict[int, str]:
        """Name the variables that get a chip of their own."""
        chosen = self.features
        if len(chosen) > _WHOLE_CAST:
            numbers = map(
                self.result.problem.ci.encoding.variable, {*drawn} & {*self.result.data.names}
            )
            cast = {*numbers, *chosen[:_OF_A_CROWD]}
            for step in self.trace.steps:
                cast.update(step.variables if step.to in INSIDE else step.variables[:_OF_A_CROWD])
            if self.outer:
                cast.add(self.outer[0].trace.target)
            chosen = [x for x in chosen if x in cast]
        return {x: self.result.name(x) for x in (*chosen, self.trace.target) if x >= 0}

    def _steps(self, cast: dict[int, str]) -> list[dict[str, Any]]:
        result, trace = self.result, self.trace
        where = np.zeros(result.problem.ci.n_variables, np.intp)
        features, seen = np.array(self.features, np.intp), Counter[str]()
        wrong = mistakes(result, trace, whole=self.outer is None)
        steps = [self._opening()]
        for _, group in groupby(trace.steps, lambda step: step.phase):
            for step in (phase := list(group)):
                shown = self._step(step, cast)
                if step.to:
                    where[np.asarray(step.variables, np.intp)] = _PLACES.index(step.to)
                    sizes = np.bincount(where[features], minlength=len(_PLACES))
                    shown["sizes"] = dict(zip(_PLACES, sizes.tolist(), strict=True))
                # The same question keeps its key when a setting changes the answer.
                subject = "" if len(step.variables) != 1 else result.name(step.variables[0])
                question = f"{step.phase}|{'' if step.nested else step.line}|{subject}"
                seen[question] += 1
                shown |= {"key": f"{question}|{seen[question]}", **wrong.get(len(steps) - 1, {})}
                steps.append(shown)
            steps[-1]["summary"] = wording.runs.phase(result, phase)
        return [*steps, self._closing(cast)]

    def _step(self, step: Step, cast: dict[int, str]) -> dict[str, Any]:
        result, facts, name = self.result, step.facts, self.result.name
        lines = wording.decisions.lines(result.method)
        shown: dict[str, Any] = {
            "phase": step.phase,
            "line": lines[step.line],
            "text": wording.decisions.sentence(result, self.trace, step),
            "vars": [cast[x] for x in step.variables if x in cast],
            "to": step.to,
            "badge": _BADGES.get(step.kind),
            "nested": step.nested is not None,
            "quiz": self.outer is None and may_ask(step),
            "via": [name(x) for x in shared_children(step)],
            "walk": walks.move(step),
        }
        if query := step.query:
            alone = step.sets is not None and len(step.variables) == 1
            given = step.sets[step.variables[0]] if alone else (*query.given, *query.forced)  # type: ignore[index]
            shown |= {"against": name(query.target), "given": [name(z) for z in given]}
        if step.nested:  # While the run is open, the pseudocode waits at the question.
            shown["asks"] = lines.get(f"{step.line.partition('.')[0]}.check", lines[step.line])
        if step.kind is Kind.CUT:
            ranked = facts["ranked"]
            shown["order"] = [cast[x] for x in ranked if x in cast]
            shown["vars"] = [cast[x] for x in ranked[: facts["count"]] if x in cast]
        if "bits" in facts:
            shown["order"] = [cast[x] for x in facts["bits"] if x in cast]
        shown |= {
            "join": [name(x) for x in facts.get("nodes", ())],
            "cut": step.line == "pc.cut",
            "arcs": [[name(a), name(b)] for a, b in facts.get("arcs", ())],
        }
        return {field: value for field, value in shown.items() if value}

    def _opening(self) -> dict[str, Any]:
        step = {"key": "start", "phase": "Start", "sizes": {Place.CANDIDATE: len(self.features)}}
        if self.outer:
            outer, reason = self.outer
            return step | {"text": wording.runs.entering(reason, self.target, outer.target)}
        return step | {"text": wording.runs.opening(self.result)}

    def _closing(self, cast: dict[int, str]) -> dict[str, Any]:
        result, step = self.result, {"key": "end", "phase": "End"}
        if self.outer:
            outer, reason = self.outer
            found = [result.name(x) for x in self.trace.selected()]
            text = wording.runs.leaving(reason, self.target, outer.target, found)
            return step | {"text": text, "vars": [] if reason.kind is Kind.LOOK else [outer.target]}
        blanket = Blanket(result)
        return step | {
            "text": wording.runs.closing(result),
            "added": [*result.target_copies[:1], *result.kept],
            "marks": [[name, blanket.marks(name)] for name in blanket.concerned],
        }
