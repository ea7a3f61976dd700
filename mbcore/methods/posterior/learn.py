"""Averages over graphs in rounds. Each round learns the next one's candidates and priors."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mbcore import progress
from mbcore.data.canonical import canonical_order
from mbcore.independence.encoding import Encoding
from mbcore.methods.posterior.candidates import Candidates
from mbcore.methods.posterior.families import score_families
from mbcore.methods.posterior.gaps import Completion
from mbcore.methods.posterior.graphs import Graphs
from mbcore.methods.posterior.orders import sample_graphs
from mbcore.methods.posterior.scores import Scorer
from mbcore.methods.posterior.variables import variables_of

PLAIN_COST, REFINED_COST = 0.5, 0.8
"""A parent's prior cost, in units of ln(columns). Learnt priors let chance links in more easily."""
_EARLY_ROWS = 50_000
"""A long table finds its candidates on about this many rows. The last round scores fewer on all."""


def learn(
    encoding: Encoding,
    region: Sequence[int],
    *,
    candidates: int,
    max_parents: int,
    refinements: int,
    chains: int,
    sweeps: int,
    seed: int,
) -> Graphs:
    """Sample graphs over some variables, which the graphs number by their place in `region`."""
    variables, completion = variables_of(encoding, region), None
    if variables.codes.min() < 0:
        completion = Completion(variables, canonical_order(encoding.data), seed)
        variables = completion.variables
    rounds = 1 + refinements + (completion.rounds if completion else 0)
    some: slice | np.ndarray = slice(None)
    if long := refinements > 0 and encoding.data.n_rows > 2 * _EARLY_ROWS:
        some = canonical_order(encoding.data)[:: encoding.data.n_rows // _EARLY_ROWS]
    scorer = Scorer.of(variables.take(some))
    known = encoding.data.knowledge.matrices([encoding.names[x] for x in region])
    pool = Candidates(scorer, candidates, *known)
    sizes, cost = np.arange(max_parents + 1), PLAIN_COST

    for done in progress.steps(range(1, rounds + 1), "Averaging over graphs"):
        families = score_families(scorer, pool, -cost * math.log(len(encoding.names)) * sizes)
        graphs = sample_graphs(
            families, chains, sweeps // (1 if done == rounds else 4), [seed, done]
        )
        if done == rounds:
            break
        if completion:
            completion.redraw(graphs)
        if narrowing := long and done == rounds - 1:
            some, candidates = slice(None), min(candidates, max_parents + 1)
        if completion or narrowing:
            scorer = Scorer.of(variables.take(some))
        if refinements:
            scorer.learn_weights(graphs.families())
            pool.refine(scorer, graphs, candidates)
            cost = REFINED_COST
    return replace(graphs, irreversible=pool.irreversible())
