"""The single tests behind a step, recomputed, and checked against the true graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mbcore.explain import wording
from mbcore.explain.evidence import Evidence
from mbcore.independence.outcomes import CITest, Outcome, Query
from mbcore.trace import Step

if TYPE_CHECKING:
    from mbcore.result import Result

_EACH, _IN_ALL = 40, 160
"""The most tests listed for one variable, and about the most for one step."""


class SingleTests:
    """Lists tests as rows: variable, given, statistic, df, p, outcome, the truth's objection."""

    def __init__(self, result: Result) -> None:
        self.result, self.ci = result, result.problem.ci

    def of(self, step: Step) -> dict[str, Any]:
        """Return a step's rows, each deciding test after the others, and whether that is all."""
        assert step.query
        rows: list[list[Any]] = []
        whole = True
        for x in step.variables:
            if len(rows) >= _IN_ALL:
                return {"rows": rows, "whole": False}
            deciding = None if step.sets is None else tuple(step.sets[x])
            key = ("single tests", step.query, x, deciding)
            if (found := self.ci.memo.get(key)) is None:
                found = self._rows(step.query, x, deciding)
                self.ci.memo.put(key, found, size=512 * len(found))
            rows += found
            whole &= len(found) < _EACH
        return {"rows": rows, "whole": whole}

    def _rows(self, query: Query, x: int, deciding: tuple[int, ...] | None) -> list[list[Any]]:
        searched = deciding is None or (query.pool and query.largest)
        tried = self.ci.tests(query, x, _EACH) if searched else []
        if deciding is not None:
            others = [pair for pair in tried if {*pair[0]} != {*deciding}]
            same = [pair for pair in tried if {*pair[0]} == {*deciding}]
            tried = others + (same or [(deciding, self.ci.test(query.target, x, deciding))])
        return [self._row(Evidence(self.result, x, query.target, z), test) for z, test in tried]

    def _row(self, evidence: Evidence, test: CITest) -> list[Any]:
        x, _, given = evidence.names
        figures = ["", "", ""]
        if test.outcome is not Outcome.UNDECIDED and self.ci.encoding.test.reads_rows:
            figures = [f"{test.statistic:,.1f}", f"{test.df:,}", wording.p_value(test.log_p)]
        objection = wording.tests.verdict(evidence) if evidence.contradicts(test) else ""
        return [x, given, *figures, test.outcome, objection]
