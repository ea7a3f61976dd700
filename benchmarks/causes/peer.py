"""causal-learn's FCI, with its answer as the marks around each variable."""

import contextlib
import io
from typing import Any

import networkx as nx
import numpy as np

from benchmarks.causes.graphs import Ends
from mbcore.data.dataset import Dataset

_MARKS = {-1: "tail", 1: "arrow", 2: "circle"}


def fci(
    data: Dataset, test: str, alpha: float = 0.01, **options: Any
) -> dict[str, dict[str, Ends]]:
    from causallearn.search.ConstraintBased import FCI

    rows = np.column_stack([data.column(name) for name in data.names])
    with contextlib.redirect_stdout(io.StringIO()):
        ends = FCI.fci(rows, test, alpha, show_progress=False, **options)[0].graph
    return {
        target: {
            data.names[x]: (_MARKS[ends[x, t]], _MARKS[ends[t, x]]) for x in np.flatnonzero(ends[t])
        }
        for t, target in enumerate(data.names)
    }


def fci_on_the_oracle(data: Dataset) -> dict[str, dict[str, Ends]]:
    assert data.truth is not None
    number = {name: i for i, name in enumerate(dict.fromkeys([*data.names, *data.truth]))}
    return fci(data, "d_separation", true_dag=nx.relabel_nodes(data.truth, number))
