"""Turns a table and the common options into a Tester."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from mbcore.data.dataset import Dataset, in_use
from mbcore.independence import registry
from mbcore.independence.custom import from_function
from mbcore.independence.encoding import Encoding, encode
from mbcore.independence.pooling import FOR_COUNTING, MANY_LEVELS
from mbcore.independence.registry import G2, LIKELIHOOD_RATIO
from mbcore.independence.regression.curves import curved
from mbcore.independence.rows.honour import honouring_roles
from mbcore.independence.statistic import Statistic
from mbcore.independence.telling import telling_gaps
from mbcore.independence.tester import Tester
from mbcore.independence.treatments import mostly_missing


def make_tester(
    data: Dataset,
    *,
    targets: Sequence[str] = (),
    test: registry.Choice = registry.AUTO,
    alpha: float = 0.01,
    max_conditioning: int | None = 3,
    keep: Sequence[str] = (),
    bins: int | None = None,
    curves: str = "auto",
    missing: str = "omit",
    merge: bool = True,
    misfit: bool = True,
) -> Tester:
    """Encode the rows of `data` for a test, and bind the test to them.

    Gaps that tell about a target count as values. Of two `targets`, as in a single test, only their
    own gaps can. With `misfit` off, a regression's statistic measures the whole of an effect.
    """
    shaping = {"test": test, "alpha": alpha, "bins": bins, "curves": curves, "missing": missing}
    telling = {name for y in targets for name in gaps_that_tell(data, y, **shaping)}
    telling &= set(targets) if len(targets) > 1 else telling
    encoded = partial(encode, data, bins=bins, missing=missing, merge=merge, telling=telling)
    chosen = registry.find(test)
    encoding = encoded(test=chosen) if chosen else _by_default(data, encoded, bool(bins))
    kept = {x for name in keep if (x := encoding.variable(name)) is not None}
    statistic = _bind(encoding, curves=curves, misfit=misfit)
    return Tester(encoding, statistic, alpha, max_conditioning, sorted(kept))


def gaps_that_tell(data: Dataset, target: str, **settings: Any) -> list[str]:
    """Name the columns that `make_tester`, with these settings, encodes for this target alone."""
    chosen = registry.find(settings["test"])
    if settings["missing"] == "category" or (chosen and not chosen.gaps_tell):
        return []
    return telling_gaps(data, target, partial(make_tester, merge=False, **settings))


def _bind(encoding: Encoding, **options: Any) -> Statistic:
    test = encoding.test
    options, roles = {name: options[name] for name in test.options}, encoding.data.roles
    statistic = (
        test.load()(encoding, **options) if test.compiled else from_function(encoding, test.load())
    )
    if test.reads_rows and (roles.groups is not None or roles.event is not None):
        return honouring_roles(encoding, statistic, curved(encoding, options.get("curves", "no")))
    return statistic


def _by_default(data: Dataset, encoded: Callable[..., Encoding], binned: bool) -> Encoding:
    """Encode for G² if it suits the table, or if bins were asked for, and else for regression."""
    if len(data.numbers) and data.numeric[in_use(data)].any():
        return encoded(test=G2 if binned else LIKELIHOOD_RATIO)
    counted = encoded(test=G2)
    if data.sampled or _suits_counting(counted):
        return counted
    del counted  # On a long table it is large.
    return encoded(test=LIKELIHOOD_RATIO)


def _suits_counting(encoding: Encoding) -> bool:
    """Say whether every column has few levels, and values in enough rows."""
    most = min(MANY_LEVELS, FOR_COUNTING.allowed(encoding.data.n_rows))
    few = not encoding.pools and encoding.columns.levels.max(initial=0) <= most
    return bool(few and not len(mostly_missing(encoding)))
