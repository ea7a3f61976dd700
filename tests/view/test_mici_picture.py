"""What the MICI page counts is what its two pictures show."""

import random
import re
from collections import Counter

import pytest

import mbcore
from mbcore.view.graph.mici import Analysis


def lines(panel):
    """Map each pair that is joined by a line, other than a missing one, to the end with a head."""
    drawn = (edge for edge in panel.edges if edge.mark != "false_negative")
    return {frozenset((e.source, e.target)): e.target if e.directed else None for e in drawn}


def differences(learnt, true):
    for pair in learnt.keys() | true.keys():
        if pair not in true or pair not in learnt:
            yield pair, "extra" if pair in learnt else "missing"
        elif learnt[pair] == true[pair]:
            yield pair, "right"
        elif None in (learnt[pair], true[pair]):
            yield pair, "left undirected" if true[pair] else "directed, though no data can tell"
        else:
            yield pair, "reversed"


def drawn_at_random(seed):
    draw = random.Random(seed)
    network = mbcore.load_network(draw.choice(["lucas", "asia", "sachs", "child", "alarm"]))
    data = network.sample(draw.choice([100, 400, 1500]), seed)
    target, other = draw.sample([name for name in data.names if data.varies(name)], 2)
    options = draw.choice(
        [{}, {"exclude": [other]}, {"keep": [other]}, {"graph_over": "selected"}, {"graph_size": 6}]
    )
    return Analysis(mbcore.select(data, target, "mici", **options)), draw.choice([0, 1, 99])


@pytest.mark.parametrize("seed", range(40))
def test_the_counts_equal_the_differences_between_the_pictures(seed):
    analysis, reach = drawn_at_random(seed)
    learnt, true = analysis.panels(reach)
    seen = dict(differences(lines(learnt), lines(true)))

    assert Counter(analysis.edge_counts(learnt)) == Counter(seen.values())
    legend = analysis.edge_legend(learnt)
    assert {frozenset((e.source, e.target)): legend[e.mark] for e in learnt.edges} == seen
    ((label, count),) = analysis.differing(learnt).items()
    assert int(count) == sum(kind != "right" for kind in seen.values())
    assert int(re.findall(r"\d+", learnt.subtitle)[-1]) == len(lines(learnt))

    whole = dict(differences(*map(lines, analysis.panels(99))))
    assert Counter(analysis.edge_counts()) == Counter(whole.values())
    total = sum(kind != "right" for kind in whole.values())
    assert label == "edges that differ" + f" here, of {total}" * (total != int(count))


def test_true_edges_of_a_feature_that_is_left_out_are_missing():
    data = mbcore.load_network("lucas").sample(1000, seed=4)
    analysis = Analysis(mbcore.select(data, "Peer_Pressure", "mici"))
    assert len(analysis.learnt) < len(data.names)
    assert analysis.differing(analysis.panels()[0]) == {"edges that differ": "8"}
