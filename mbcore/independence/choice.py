"""Turns a table and the common options into a Tester."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from mbcore.data.dataset import Dataset, in_use
from mbcore.errors import InputError
from mbcore.independence.encoding import Encoding, encode, names_only
from mbcore.independence.g2 import g2
from mbcore.independence.pooling import FOR_COUNTING, MANY_LEVELS
from mbcore.independence.tester import Tester
from mbcore.independence.treatments import mostly_missing
from mbcore.words import listed


def make_tester(
    data: Dataset,
    *,
    test: str = "auto",
    alpha: float = 0.01,
    max_conditioning: int | None = 3,
    keep: Sequence[str] = (),
    bins: int | None = None,
    curves: str = "auto",
    missing: str = "omit",
    merge: bool = True,
) -> Tester:
    """Encode the rows of `data` for a test, and bind the test to them."""
    if test == "oracle":
        from mbcore.independence.oracle import oracle

        if data.truth is None:
            raise InputError("The oracle needs the true graph. Load one, or choose another test.")
        encoding = names_only(data)
        statistic = oracle(data.truth, encoding.names)
    elif (encoding := _encoding(data, test, bins, missing, merge)).test == "g2":
        statistic = g2(encoding.columns)
    else:
        from mbcore.independence.regression import regression

        statistic = regression(encoding, None if curves == "auto" else curves == "yes")
    kept = {x for name in keep if (x := encoding.variable(name)) is not None}
    return Tester(encoding, statistic, alpha, max_conditioning, sorted(kept))


def _encoding(data: Dataset, test: str, bins: int | None, missing: str, merge: bool) -> Encoding:
    """Encode for a test. The default is G² if it suits the table, or if bins were asked for."""
    encoded = partial(encode, data, bins=bins, missing=missing, merge=merge)
    if test == "fisher-z":
        return _checked_for_fisher(encoded(test=test))
    if test != "auto":
        return encoded(test=test)
    if len(data.numbers) and data.numeric[in_use(data)].any():
        return encoded(test="g2" if bins else "lr")
    counted = encoded(test="g2")
    if data.sampled or _suits_counting(counted):
        return counted
    del counted  # On a long table it is large.
    return encoded(test="lr")


def _suits_counting(encoding: Encoding) -> bool:
    """Say whether every column has few levels, and values in enough rows."""
    widest, complete = encoding.columns.levels.max(initial=0), encoding.columns.complete.all()
    few = not encoding.pools and widest <= min(
        MANY_LEVELS, FOR_COUNTING.allowed(encoding.data.n_rows)
    )
    return bool(few and (complete or not len(mostly_missing(encoding))))


def _checked_for_fisher(encoding: Encoding) -> Encoding:
    if len(unfit := np.flatnonzero(~encoding.as_number & (encoding.fine.levels > 2))):
        raise InputError(
            "Fisher's z takes numbers and two-level columns, but there are more levels in "
            f"{listed([encoding.names[x] for x in unfit])}. Choose the test 'lr', which takes "
            "both kinds, or make these columns numeric."
        )
    return encoding
