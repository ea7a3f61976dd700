"""The posterior method: each feature's probability of being in the blanket, and a selection."""

from functools import partial
from typing import Any

import numpy as np

from mbcore.independence.tester import Tester
from mbcore.methods.blocks.information import entropy, mutual_information
from mbcore.methods.posterior import calibrated
from mbcore.methods.posterior.choice import best_set
from mbcore.methods.posterior.graphs import Graphs
from mbcore.methods.posterior.learn import learn
from mbcore.methods.posterior.marginals import Marginals
from mbcore.methods.posterior.region import WHOLE_TABLE, grow_region
from mbcore.methods.selection import Arcs, Selection
from mbcore.trace import Trace
from mbcore.words import listed

_ALIKE = 0.6
"""Two columns can stand in for each other if they share this much of their information."""


def posterior(
    ci: Tester, target: int, trace: Trace, *, threshold: float | None, **options: Any
) -> Selection:
    """Average over graphs, then select. Kept columns stay in the graphs, and out of the answer."""
    if ci.n_variables < 2:
        return Selection((), probabilities={})
    region, graphs = _sampled(ci, target, options)
    names = [ci.encoding.names[x] for x in region]
    marginals = Marginals(
        graphs,
        region.index(target),
        names,
        hidden=[*map(region.index, ci.kept)],
        alike=lambda a, b: _alike(ci, region[a], region[b]),
        line=calibrated.line(ci.encoding, region) if options["refinements"] else None,
    )
    members, groups = [region[x] for x in marginals.members.tolist()], marginals.groups
    if threshold is None:
        chosen = best_set(marginals.inside, groups)
    else:
        chosen = np.flatnonzero(marginals.shares > threshold).tolist()

    neighbours = {members[i] for i in chosen if not marginals.is_spouse(i)}
    spouses = {
        members[i]: [region[c] for c in marginals.shared_children(i) if region[c] in neighbours]
        for i in chosen
        if members[i] not in neighbours
    }
    pairs = zip(members, marginals.shares.tolist(), strict=True)
    probabilities = dict(sorted(pairs, key=lambda pair: -pair[1]))
    probabilities |= {x: 0.0 for x in ci.features(target) if x not in probabilities}
    return Selection(
        members=sorted(members[i] for i in chosen),
        neighbours=sorted(neighbours),
        spouses=spouses,
        stand_ins={
            members[i]: [members[j] for j in groups.get(i, ()) if j not in chosen] for i in chosen
        },
        probabilities=probabilities,
        graph=partial(_likely_graph, graphs, region),
        notes=_notes(ci, region, marginals),
        details=marginals,
    )


def _alike(ci: Tester, x: int, y: int) -> bool:
    return bool(mutual_information(ci, x, [y])[0] > _ALIKE * entropy(ci, [x, y]).max())


def _sampled(ci: Tester, target: int, options: dict[str, Any]) -> tuple[list[int], Graphs]:
    whole = ci.n_variables <= WHOLE_TABLE
    key = ("posterior", None if whole else target, *sorted(options.items()))
    if (found := ci.memo.get(key)) is None:
        region = list(range(ci.n_variables)) if whole else grow_region(ci.encoding, target, ci.kept)
        found = region, learn(ci.encoding, region, **options)
        ci.memo.put(key, found, 4 * found[1].masks.nbytes + 16 * len(region) ** 2)
    return found


def _likely_graph(graphs: Graphs, region: list[int]) -> tuple[list[int], Arcs]:
    """List the edges of most graphs, both ways unless one direction holds most of the time."""
    either = graphs.arcs + graphs.arcs.T
    kept = (either > 0.5) & ~(graphs.directed > either / 2)
    return region, [(region[a], region[b]) for a, b in np.argwhere(kept).tolist()]


def _notes(ci: Tester, region: list[int], marginals: Marginals) -> list[str]:
    notes = []
    if len(region) < ci.n_variables:
        notes.append(
            f"Graphs were drawn over the {len(region):,} of {ci.n_variables:,} distinct "
            "columns closest to the target. The rest are given probability 0."
        )
    if not ci.encoding.columns.complete[region].all():
        notes.append(
            "Posterior used every row: each missing value was drawn from what the rest of its "
            "row suggests, which assumes that values are missing at random."
        )
    if unsettled := marginals.unsettled:
        notes.append(
            f"The chains disagree about {listed(unsettled)}, so those probabilities are rough. "
            "More chains or sweeps would settle them."
        )
    return notes
