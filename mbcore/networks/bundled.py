"""The bundled networks, and loading any network by name or path."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np

from mbcore.errors import unknown
from mbcore.networks.network import Network, Variable
from mbcore.networks.tiling import tile
from mbcore.paths import site
from mbcore.reading.files import Source

NETWORKS = {
    "lucas": "LUCAS",
    "asia": "Asia",
    "sachs": "Sachs",
    "child": "Child",
    "insurance": "Insurance",
    "alarm": "Alarm",
    "hailfinder": "Hailfinder",
    "hepar2": "Hepar2",
    "win95pts": "Win95pts",
    "andes": "Andes",
    "pigs": "Pigs",
    "child3": "Child3 (our tiling)",
    "alarm3": "Alarm3 (our tiling)",
    "insurance10": "Insurance10 (our tiling)",
}
"""The title of each bundled network, by name."""

# The network copied, the number of copies and the number of linking edges.
_TILINGS = {
    "child3": ("child", 3, 4),
    "alarm3": ("alarm", 3, 11),
    "insurance10": ("insurance", 10, 36),
}


def load_network(source: Source) -> Network:
    """Load a Bayesian network, to sample rows whose true graph is known.

    Args:
        source: The name of a bundled network, such as "alarm"; or a BIF, Hugin (.net),
            GeNIe (.xdsl) or XMLBIF file, as a path or opened in binary mode.

    Returns:
        The network, with its `graph`, `blanket` and `sample`.

    Raises:
        InputError: If there is no such network, or the file is faulty. The message says where.

    Example:
        >>> load_network("lucas").blanket("Lung_cancer")
        ['Allergy', 'Coughing', 'Fatigue', 'Genetics', 'Smoking']
    """
    if isinstance(source, str) and source.casefold() in NETWORKS:
        return _bundled(source.casefold())
    if isinstance(source, str) and not (Path(source).suffix or Path(source).exists()):
        raise unknown("bundled network", source, NETWORKS)
    from mbcore.networks.formats import read_network

    return read_network(source)


@cache
def _bundled(name: str) -> Network:
    if name in _TILINGS:
        return _tiling(name, *_TILINGS[name])
    stored = json.loads((site() / "sample_data" / "networks" / f"{name}.json").read_text("utf-8"))
    variables = {
        variable: Variable(tuple(states), tuple(parents), np.array(table, dtype=float))
        for variable, (states, parents, table) in stored.pop("variables").items()
    }
    return Network(name, NETWORKS[name], variables, **stored)


def _tiling(name: str, original: str, copies: int, links: int) -> Network:
    base = _bundled(original)
    return Network(
        name,
        NETWORKS[name],
        tile(base, copies, links),
        description=(
            f"{copies} copies of {base.title}, joined by {links} edges of our own. It has the "
            f"size of the {base.title}{copies} in the DCMB paper, but is not that network."
        ),
        credit=f"Our tiling. {base.title}: {base.credit}",
        target=f"{base.default_target}_2",
    )
