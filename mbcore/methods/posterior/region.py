"""Picks the columns around a target, where a table is too wide for one graph."""

from collections.abc import Sequence

import numpy as np

from mbcore import progress
from mbcore.independence.encoding import Encoding
from mbcore.methods.posterior.candidates import gains
from mbcore.methods.posterior.scores import Scorer

WHOLE_TABLE = 600
"""Tables with up to this many distinct columns get one graph, which serves every target."""
_FEWEST, _MOST = 12, 60
_STEPS = 3


def grow_region(encoding: Encoding, target: int, kept: Sequence[int]) -> list[int]:
    """Gather what tells about the target, and then what else tells about each of those.

    The second ring holds the spouses, and whatever would explain a false neighbour away.
    """
    scorer = Scorer(encoding.columns)
    alone = gains(scorer, np.array([target]), [np.zeros(0, int)])[0]
    near = _top(alone, int(np.clip(np.count_nonzero(alone > 0), _FEWEST, _MOST)))
    near += _correlated(encoding, target)
    near = list(dict.fromkeys(near + _explain(scorer, target, [], 2 * _STEPS, 4)))
    region = {target, *kept, *near}
    for x in progress.steps(near, "Growing a region around the target"):
        region.update(_explain(scorer, x, [target], _STEPS, 1), _explain(scorer, x, [], 1, 2))
    return sorted(region)


def _explain(scorer: Scorer, child: int, given: list[int], steps: int, each: int) -> list[int]:
    """Add parents greedily while that helps, and list the best few candidates of every step."""
    found = []
    for _ in range(steps):
        gain = gains(scorer, np.array([child]), [np.array(given, int)])[0]
        best = _top(gain, each)
        found += best
        if not best or gain[best[0]] <= 0:
            break
        given = [*given, best[0]]
    return found


def _correlated(encoding: Encoding, target: int) -> list[int]:
    """List the numbers that follow the target most closely, which bins may fail to show."""
    numbers, codes = np.flatnonzero(encoding.as_number), encoding.columns.codes[target]
    if not len(numbers):
        return []
    if encoding.as_number[target]:
        terms = encoding.scores[numbers == target]
    else:
        terms = codes == np.arange(encoding.columns.levels[target])[:, None]
        terms = terms / np.sqrt(terms.sum(axis=1, keepdims=True))
    strength = np.square(encoding.scores @ terms.T).sum(axis=1).round(6)
    strength[numbers == target] = -np.inf
    return numbers[_top(strength, 2 * _FEWEST)].tolist()


def _top(values: np.ndarray, count: int) -> list[int]:
    count = min(count, len(values))
    tied = np.flatnonzero((values >= np.partition(values, -count)[-count]) & (values > -np.inf))
    return tied[np.argsort(-values[tied], kind="stable")[:count]].tolist()
