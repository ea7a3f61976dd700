"""Which method runs when none is named. docs/accuracy.md has the measurements behind the rule."""

import numpy as np

from mbcore.data.dataset import Dataset, in_use
from mbcore.independence.choice import make_tester
from mbcore.independence.registry import G2
from mbcore.independence.tester import Tester

_ALPHA = 1e-4
_MOST_LEVELS = 12
_MOST_COLUMNS = 600
_LOOKED_AT = 20
_EXPLAINING = 4
_LINKED = 0.2
"""In a network, at least this share of the columns have a link to another feature."""
_SPARSE = 6
"""And the typical one has no more links than this."""


def choose(data: Dataset, target: str, made: Tester | None = None) -> tuple[str, str]:
    """Return the name of the most accurate method for this kind of table, and say why.

    A tester that has been `made` for the table saves encoding it again.
    """
    if _small_categories(data) and _like_a_network(_counting(data, made), target):
        return "posterior", (
            "No method was named, so Posterior ran: it is the most accurate where, as here, all "
            "the columns are categories and each is tied to a few others."
        )
    return "boosted", (
        "No method was named, so Boosted ran: it finds curves, gaps and interactions, and checks "
        "each feature on held-out rows."
    )


def _small_categories(data: Dataset) -> bool:
    """Say whether the rows are independent and complete, and every column has a few levels."""
    used = in_use(data)
    if data.roles.stated or len(used) > _MOST_COLUMNS or data.numeric[used].any():
        return False
    columns = (data.codes[slot] for slot in data.slot[used])
    return all(c.min() >= 0 and np.count_nonzero(np.bincount(c)) <= _MOST_LEVELS for c in columns)


def _counting(data: Dataset, made: Tester | None) -> Tester:
    if made and made.encoding.test is G2:
        return Tester(made.encoding, made.statistic, _ALPHA)
    return make_tester(data, test=G2.name, alpha=_ALPHA)


def _like_a_network(ci: Tester, target: str) -> bool:
    """Say whether the columns nearest the target are neither unrelated nor all tied together.

    Items that share a hidden cause are all tied together, and no sparse graph describes them.
    """
    if (y := ci.encoding.variable(target)) is None or ci.n_variables < 3:
        return False
    links = [_links(ci, x, y) for x in _strongest(ci, y, ci.features(y), _LOOKED_AT)]
    return bool(np.mean(np.array(links) > 0) >= _LINKED and np.median(links) <= _SPARSE)


def _links(ci: Tester, x: int, target: int) -> int:
    """Count the features whose tie to `x` its strongest few partners do not explain."""
    others = [z for z in ci.features(x) if z != target]
    explaining = _strongest(ci, x, ci.features(x), _EXPLAINING)
    return len(others) - len(ci.search(x, others).separate(within=explaining))


def _strongest(ci: Tester, x: int, others: list[int], count: int) -> list[int]:
    order = np.argsort(-ci.statistics(x, others).round(6), kind="stable")
    return [others[i] for i in order[:count]]
