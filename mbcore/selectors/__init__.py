"""scikit-learn feature selectors over `mbcore.select`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from mbcore.selectors.base import OneMethod, Selector, TestingMethod, default

__all__ = ["BoostedSelector", "DCMBSelector", "MICISelector", "MethodSelector", "SADCMBSelector"]


class MethodSelector(Selector):
    """Select with any method, and any options that `mbcore.select` takes.

    Args:
        method: A name in `mbcore.METHODS`. With none, `mbcore.select` chooses one for the table, or
            runs DCMB if one of its options is set; `result_.method` names it.
        **options: The method's own options and the common ones. They are parameters like any
            other, so a grid search can set them.
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = MethodSelector("iamb", alpha=0.001).fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    def __init__(self, method: str | None = None, **options: Any) -> None:
        self.method = method
        self._given = tuple(options)
        self.__dict__.update(options)

    def _get_param_names(self) -> list[str]:
        return ["method", *self._given]

    def set_params(self, **params: Any) -> Self:
        new = {
            k: v for k, v in params.items() if "__" not in k and k not in self._get_param_names()
        }
        self._given += tuple(new)
        self.__dict__.update(new)
        return super().set_params(**params)


@dataclass(eq=False, repr=False)
class DCMBSelector(TestingMethod):
    """Select the Markov blanket that DCMB finds: the target's parents, children and spouses.

    Guo et al., "Causal Feature Selection With Dual Correction".

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = DCMBSelector(k_or=0.5, k_and=0.25).fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "dcmb"
    k_or: float = default("k_or")
    k_and: float = default("k_and")
    correct_neighbours: bool = default("correct_neighbours")


@dataclass(eq=False, repr=False)
class SADCMBSelector(TestingMethod):
    """Select with DCMB, choosing `k_or` and `k_and` by annealing on a classifier's accuracy.

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = SADCMBSelector(classifier="nb").fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "sa-dcmb"
    classifier: Any = default("classifier", _method)  # noqa: RUF009
    correct_neighbours: bool = default("correct_neighbours", _method)
    inner_folds: int | None = default("inner_folds", _method)


@dataclass(eq=False, repr=False)
class MICISelector(TestingMethod):
    """Select the features that MICI finds relevant and not redundant.

    Args:
    {parameters}

    Example:
        >>> import mbcore
        >>> X = mbcore.load_network("lucas").sample(5000, seed=0).to_frame()
        >>> y = X.pop("Lung_cancer")
        >>> selector = MICISelector(redundancy="screened").fit(X, y)
        >>> sorted(selector.get_feature_names_out())
        ['Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """

    _method = "mici"
    threshold: float | None = default("threshold", _method)
    redundancy: str = default("redundancy", _method)
    graph_over: str = default("graph_over", _method)
    graph_size: int = default("graph_size", _method)
    colliders: str = default("colliders", _method)


@dataclass(eq=False, repr=False)
class BoostedSelector(OneMethod):
    """Select the features that improve boosted trees' prediction of held-out rows.

    It finds curves, interactions and telling gaps, and `result_.scores` ranks every feature.

    Args:
    {parameters}

    Example:
        >>> import numpy as np
        >>> X = np.random.default_rng(0).normal(size=(1000, 6))
        >>> y = X[:, 1] * X[:, 4] > 0
        >>> BoostedSelector(n_features=2).fit(X, y).get_support(indices=True).tolist()
        [1, 4]
    """

    _method = "boosted"
    n_features: int | None = default("n_features", _method)
