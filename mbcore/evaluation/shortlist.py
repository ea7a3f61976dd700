"""Any method's features in order of merit, so that the list can be cut where the user likes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from mbcore.evaluation.effects import forward_gains
from mbcore.methods.registry import METHODS
from mbcore.options import Option

if TYPE_CHECKING:
    from mbcore.result import Result

LENGTH = Option("length", int, None, "How many of the ranked features stay.", 0, none="all")


class Shortlist(NamedTuple):
    """A ranking, and where it is cut."""

    fixed: list[str]
    """What is in at any length: a copy of the target, and the kept columns."""
    ranked: dict[str, float]
    """Best first. For a method that `ranks`, every feature with its score. For any other, the
    members, each with its `forward_gains`."""
    length: int

    @property
    def features(self) -> list[str]:
        """The ranked features that stay, and then the fixed ones."""
        return self.first(self.length)

    def first(self, length: int) -> list[str]:
        """Return the features that would stay at another length."""
        return [*list(self.ranked)[:length], *self.fixed]


def ranks(method: str) -> bool:
    """Say whether a method ranks all features itself, so that `n_features` cuts its list."""
    return any(option.name == "n_features" for option in METHODS[method].options)


def shortlist(result: Result, length: int | None = None) -> Shortlist:
    """Rank a result's features, and keep the first few.

    Parameters
    ----------
    result : Result
    length : int, optional
        How many stay, besides the kept columns. By default, as many as were selected.

    Returns
    -------
    Shortlist

    Examples
    --------
    >>> import mbcore
    >>> data = mbcore.load_network("lucas").sample(2000, seed=0)
    >>> shortlist(mbcore.select(data, "Lung_cancer", "dcmb"), 2).features
    ['Coughing', 'Smoking']
    """
    length, count = LENGTH.check(length), len(result.selection.members)
    members, fixed = result.features[:count], result.features[count:]
    if ranks(result.method):
        scores = result.scores or {}
        ranked = {name: scores[name] for name in (*members, *scores) if name not in fixed}
    else:
        ranked = forward_gains(result, members, result.kept)
    return Shortlist(fixed, ranked, count if length is None else min(length, len(ranked)))


def features(result: Result, length: int | None) -> list[str]:
    """Return a result's features, ranking them only if they are to be cut at a `length`."""
    return result.features if length is None else shortlist(result, length).features
