"""Makes a test of a plain Python function, `f(x, y, given) -> p`.

`x` and `y` are Series and `given` is a DataFrame, perhaps of no columns. They hold the rows that
have all of these values: floats for numbers, and categoricals for the rest. The function returns a
p-value, anything with a `pvalue` as SciPy's results have, or None or NaN if it cannot decide.

Under independence −2 ln p is χ² with two degrees of freedom, and that is what the walk is given.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from functools import cache, partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from mbcore import progress
from mbcore.errors import InputError
from mbcore.independence.interpreted import UNDECIDED, Figures, interpreted
from mbcore.independence.statistic import Statistic

if TYPE_CHECKING:
    from mbcore.independence.encoding import Encoding


def from_function(encoding: Encoding, function: Callable[..., Any]) -> Statistic:
    """Bind a function to the rows."""
    column = cache(partial(_column, encoding))

    def test(x: int, y: int, given: tuple[int, ...]) -> Figures:
        progress.tick()
        variables = [x, y, *given]
        table = pd.concat(map(column, variables), axis=1)
        if not (complete := (encoding.fine.codes[variables] >= 0).all(axis=0)).all():
            table = table[complete].reset_index(drop=True)
            if min(table.iloc[:, 0].nunique(), table.iloc[:, 1].nunique()) < 2:
                return UNDECIDED
        answer = function(table.iloc[:, 0], table.iloc[:, 1], table.iloc[:, 2:])
        p = _checked(answer, encoding.test.name)
        return UNDECIDED if math.isnan(p) else (abs(2 * math.log(max(p, sys.float_info.min))), 2)

    weight = np.full(len(encoding.names), 2.0)
    return interpreted(lambda y, given, xs: [test(x, y, given) for x in xs], weight)


def _column(encoding: Encoding, x: int) -> pd.Series:
    name = encoding.names[x]
    if encoding.data.is_numeric(name) and not encoding.as_number[x]:
        bins = range(encoding.fine.levels[x])
        return pd.Series(pd.Categorical.from_codes(encoding.fine.codes[x], bins), name=name)
    values = encoding.data.to_frame([name])[name]
    if encoding.as_number[x]:
        return values
    if name in encoding.gap_levels:
        values = values.astype(object).fillna("(missing)").astype("category")
    return values.cat.remove_unused_categories()


def _checked(answer: Any, name: str) -> float:
    p = math.nan if answer is None else getattr(answer, "pvalue", answer)
    if isinstance(p, bool) or not isinstance(p, Real) or float(p) < 0 or float(p) > 1:
        raise InputError(
            f"The test {name} returned {answer!r}. It must return a p-value from 0 to 1, or None "
            "if it cannot decide."
        )
    return float(p)
