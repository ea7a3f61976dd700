"""Normal scores against SciPy's ranks."""

import numpy as np
import pytest
from scipy import stats

from mbcore.independence.bins import binned
from mbcore.independence.ranks import scores_and_bins

RNG = np.random.default_rng(0)
COLUMNS = {
    "plain": RNG.normal(size=3000),
    "ties": RNG.normal(size=3000).round(1),
    "both zeros": RNG.choice([-1.0, -0.0, 0.0, 2.0], 3000),
    "gaps": np.where(RNG.random(3000) < 0.3, np.nan, RNG.normal(size=3000)),
    "a few differ in their last bits": RNG.normal(size=1500).repeat(2)
    * np.tile([1 + 1e-15, 1], 1500),
    "all do": -1 - 1e-15 * RNG.permutation(3000) / 4,
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_scores_are_the_normal_quantiles_of_mid_ranks(kind):
    values = COLUMNS[kind]
    ranks = stats.rankdata(values, nan_policy="omit")
    quantiles = stats.norm.ppf(ranks / (np.isfinite(values).sum() + 1))

    table = np.array([COLUMNS["gaps"], values]), np.array([0, 1])
    found, codes = scores_and_bins(*table)

    assert (codes == binned(*table, None)).all()
    assert found[1] == pytest.approx(
        np.nan_to_num(stats.zscore(quantiles, nan_policy="omit")), abs=1e-9
    )


def test_a_constant_or_empty_column_scores_zero():
    numbers = np.array([[2.5] * 4, [np.nan] * 4, [np.nan, 1.5, np.nan, np.nan]])
    assert not scores_and_bins(numbers, np.arange(3))[0].any()
