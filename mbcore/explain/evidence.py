"""The single test on which a decision rests, and the counts behind it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from mbcore.independence.encoding import tested_numbers
from mbcore.independence.g2 import ROWS_PER_DF
from mbcore.independence.gaps import hides
from mbcore.independence.oracle import oracle
from mbcore.independence.outcomes import CITest, Outcome, Query
from mbcore.independence.tester import Tester
from mbcore.kernels import uncompiled
from mbcore.networks.d_separation import Path, witness
from mbcore.trace import INSIDE, Kind, Step, Trace

if TYPE_CHECKING:
    from mbcore.result import Result

_LARGEST_TABLE = 10_000


class Stratum(NamedTuple):
    """The rows that share one value of every given variable: levels of x by levels of y."""

    values: tuple[str, ...]
    observed: np.ndarray

    @property
    def expected(self) -> np.ndarray:
        """The counts that independence would give."""
        return np.outer(self.observed.sum(1), self.observed.sum(0)) / self.observed.sum()

    @property
    def g2(self) -> float:
        from scipy.special import xlogy

        terms = xlogy(self.observed, self.observed) - xlogy(self.observed, self.expected)
        return max(0.0, 2 * float(terms.sum()))


@dataclass(frozen=True, eq=False)
class Evidence:
    """One test of `x` against `y`, by variable numbers. Kept columns join `given` unlisted."""

    result: Result
    x: int
    y: int
    given: tuple[int, ...]

    @cached_property
    def test(self) -> CITest:
        return self.result.problem.ci.test(self.y, self.x, self.given)

    @property
    def conditions(self) -> tuple[int, ...]:
        return (*self.result.problem.ci.kept, *self.given)

    @property
    def names(self) -> tuple[str, str, list[str]]:
        """The names of x, of y, and of all that is given."""
        name = self.result.name
        return name(self.x), name(self.y), [name(z) for z in self.conditions]

    def same(self, other: Evidence) -> bool:
        return {self.x, self.y} == {other.x, other.y} and {*self.given} == {*other.given}

    @cached_property
    def path(self) -> Path | None:
        """An open path between the two in the true graph, or else a blocked one, if any."""
        truth = self.result.truth
        return None if truth is None else witness(truth, *self.names)

    def contradicts(self, test: CITest) -> bool:
        """Say whether a test of these variables was decided, and d-separation says otherwise."""
        if self.result.truth is None or test.outcome is Outcome.UNDECIDED:
            return False
        return perfect(self.result).outcome(self.y, self.x, self.given) is not test.outcome

    @property
    def wrong(self) -> bool:
        return self.contradicts(self.test)

    @property
    def counted(self) -> bool:
        """Whether the test reads rows, and all its variables as levels."""
        ci = self.result.problem.ci
        numbers = ci.encoding.as_number[[self.x, self.y, *self.conditions]]
        return ci.encoding.test.reads_rows and not numbers.any()

    @property
    def hidden(self) -> bool:
        """Whether gaps hide a level of x or y, so that the test cannot find independence."""
        gaps = self.result.problem.ci.workspace().scratch.gaps
        return uncompiled(hides)(gaps, self.x, self.y, np.array(self.conditions, np.int32))

    @property
    def rows_needed(self) -> int:
        """The fewest complete rows with which a test of counts is decided."""
        levels = self.result.problem.ci.encoding.columns.levels
        nominal = math.prod(int(levels[z]) for z in self.conditions)
        return ROWS_PER_DF * nominal * (int(levels[self.x]) - 1) * (int(levels[self.y]) - 1)

    @cached_property
    def _rows(self) -> tuple[np.ndarray, np.ndarray]:
        """The codes of x, y and the conditions in complete rows, and each row's stratum."""
        codes = self.result.problem.ci.encoding.columns.codes[[self.x, self.y, *self.conditions]]
        codes = codes[:, (codes >= 0).all(axis=0)].astype(np.intp)
        stratum = np.zeros(codes.shape[1], np.intp)
        for values in codes[2:]:
            stratum = pd.factorize(stratum * (values.max(initial=0) + 1) + values, sort=True)[0]
        return codes, stratum

    @property
    def n_rows(self) -> int:
        return len(self._rows[1])

    @property
    def n_strata(self) -> int:
        return int(self._rows[1].max(initial=-1)) + 1

    def strata(self, most: int | None = None) -> list[Stratum]:
        """Return the tables of a test of counts, or those of its `most` largest strata."""
        encoding = self.result.problem.ci.encoding
        shape = int(encoding.columns.levels[self.x]), int(encoding.columns.levels[self.y])
        if math.prod(shape) > _LARGEST_TABLE:
            return []
        codes, stratum = self._rows
        labels = [encoding.labels(z) for z in self.conditions]
        found = []
        for s in np.sort(np.argsort(-np.bincount(stratum), kind="stable")[:most]):
            x, y, *given = codes[:, stratum == s]
            counts = np.bincount(x * shape[1] + y, minlength=math.prod(shape))
            values = tuple(words[z[0]] for words, z in zip(labels, given, strict=True))
            found.append(Stratum(values, counts.reshape(shape)))
        return found

    def residuals(self) -> tuple[np.ndarray, np.ndarray]:
        """Return x and y, less what a linear fit to the given variables explains of each.

        A category of more than two levels has no order to fit, and is returned as its codes.
        A censored time is replaced by its martingale residual.
        """
        from scipy import sparse

        encoding = self.result.problem.ci.encoding
        data, variables = encoding.data, (self.x, self.y, *self.conditions)
        numbers = tested_numbers(data)
        complete = (encoding.columns.codes[list(variables)] >= 0).all(axis=0)
        x, y, *given = (
            numbers[data.slot[encoding.place[v]], complete]
            if encoding.as_number[v]
            else encoding.columns.codes[v, complete]
            for v in variables
        )
        terms = [sparse.coo_array(np.ones((len(x), 1)))]  # A category may have thousands of levels.
        for v, values in zip(self.conditions, given, strict=True):
            if encoding.as_number[v]:
                terms.append(
                    sparse.coo_array((values - values.mean())[:, None] / (values.std() or 1))
                )
            else:
                terms.append(sparse.coo_array((np.ones(len(x)), (np.arange(len(x)), values))))
        design = sparse.hstack(terms, format="csr")
        a, b = (
            values - design @ sparse.linalg.lsqr(design, values, 0, 1e-12, 1e-12)[0]
            if self.fitted(v)
            else values
            for v, values in ((self.x, x), (self.y, y))
        )
        return a, b

    def fitted(self, v: int) -> bool:
        """Say whether `residuals` takes the given variables out of `v`."""
        encoding = self.result.problem.ci.encoding
        return bool(self.conditions) and (encoding.as_number[v] or encoding.columns.levels[v] == 2)

    def determined(self) -> int | None:
        """Return x or y if, in these rows, the given variables fix its value."""
        if not self.counted or not self.conditions:
            return None
        codes, stratum = self._rows
        for variable, values in zip((self.x, self.y), codes, strict=False):
            if len(np.unique(stratum * (values.max(initial=0) + 1) + values)) == self.n_strata:
                return variable
        return None


def perfect(result: Result) -> Tester:
    """Return the oracle, with no cap, over the variables of a result whose true graph is known."""
    ci = result.problem.ci
    if (found := ci.memo.get("oracle")) is None:
        assert result.data.truth is not None
        statistic = oracle(result.data.truth, ci.encoding.names)
        found = Tester(ci.encoding, statistic, max_conditioning=None, kept=ci.kept)
        ci.memo.put("oracle", found)
    return found


def history(trace: Trace, x: int) -> list[Step]:
    """List the steps that decide on `x` in relation to the trace's target."""
    return [
        step
        for step in trace.steps
        if step.kind is not Kind.LOOK
        and (step.to or step.nested or (step.query and step.query.target == trace.target))
        and x in step.variables
    ]


def last_move(steps: Sequence[Step]) -> Step | None:
    """Return the step of a history that put its variable where it ends."""
    moves = [step for step in steps if step.to and step.kind is not Kind.STAY_OUT]
    return moves[-1] if moves else None


def shared_children(step: Step) -> list[int]:
    """List the neighbours through which a step seeks or finds a spouse."""
    return np.ravel(step.facts.get("via", [])).tolist()


def of_step(result: Result, step: Step, x: int) -> Evidence | None:
    """Return the test that decided `x` in a step: for a survivor, its narrowest escape."""
    if step.query is None:
        return None
    if step.sets is not None:
        return Evidence(result, x, step.query.target, tuple(step.sets[x]))
    return weakest(result, step.query, x)


def weakest(result: Result, query: Query, x: int) -> Evidence | None:
    """Return the test of a search that comes nearest to separating `x`, if it makes any."""
    tried = result.problem.ci.tests(query, x)
    decided = [pair for pair in tried if pair[1].outcome is not Outcome.UNDECIDED]
    if not tried:
        return None
    given, _ = max(decided, key=lambda pair: pair[1].log_p) if decided else tried[0]
    return Evidence(result, x, query.target, given)


def deciding(result: Result, trace: Trace, x: int) -> Evidence | None:
    """Return the test that settled `x`, from inside a re-check if that is what settled it."""
    steps = history(trace, x)
    move = last_move(steps)
    if move is None:
        return of_step(result, steps[-1], x) if steps else None
    if move.nested:
        return deciding(result, trace.open(move.nested), trace.target)
    since = steps[next(i for i, step in enumerate(steps) if step is move) :]
    challenges = [s for s in since[1:] if s.kind is Kind.SURVIVE and move.to in INSIDE]
    found = [e for step in (move, *challenges) if (e := of_step(result, step, x))]
    decided = [e for e in found if e.test.outcome is not Outcome.UNDECIDED]
    return max(decided, key=lambda e: e.test.log_p) if decided else next(iter(found), None)


def given_the_rest(result: Result, trace: Trace, x: int) -> Evidence:
    """Return the test of `x` given everything else that a run selected."""
    return Evidence(result, x, trace.target, tuple(z for z in trace.selected() if z != x))
