"""Layouts are checked against plain geometry."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import mbcore
from mbcore.networks.bundled import NETWORKS
from mbcore.view.graph import layout
from mbcore.view.vocabulary import MARKS


def overlaps(positions):
    return [
        (a, b)
        for (a, (ax, ay)), (b, (bx, by)) in combinations(positions.items(), 2)
        if abs(ay - by) < layout.HEIGHT and abs(ax - bx) < (layout.width(a) + layout.width(b)) / 2
    ]


def upside_down(graph, positions):
    drawn = graph.subgraph(positions)
    return [(a, b) for a, b in drawn.edges if positions[a][1] >= positions[b][1]]


@pytest.mark.parametrize("name", NETWORKS)
def test_parents_stand_above_children_and_nothing_overlaps(name):
    network = mbcore.load_network(name)
    targets = np.random.default_rng(0).choice(list(network.graph), 5).tolist()
    views = [layout.around(network.graph, target) for target in targets]

    for positions in (layout.layered(network.graph), *views):
        assert not overlaps(positions)
        assert not upside_down(network.graph, positions)
    for target, positions in zip(targets, views, strict=True):
        assert {target, *network.blanket(target)} <= set(positions)


def test_widening_only_adds_and_ends_with_everything():
    graph = nx.DiGraph(mbcore.load_network("alarm").graph)
    graph.add_node("alone")

    views = [set(view) for view in layout.widenings(graph, "HR")]

    assert len(views[0]) <= layout.IN_VIEW and views[-1] == set(graph)
    assert all(views[i] < views[i + 1] for i in range(len(views) - 1))


def test_false_positives_move_nothing_else():
    graph = mbcore.load_network("alarm").graph
    before = layout.around(graph, "HR")

    after = layout.around(graph, "HR", extra=["BP", "TPR", "PAP", "not in the graph"])

    assert before.items() < after.items()
    assert not overlaps(after) and not upside_down(graph, after)


def test_the_order_of_nodes_and_edges_does_not_matter():
    graph = mbcore.load_network("insurance").graph

    assert layout.layered(nx.DiGraph(list(graph.edges)[::-1])) == layout.layered(graph)


def test_a_tree_is_drawn_without_crossings():
    tree = nx.relabel_nodes(nx.balanced_tree(2, 3, nx.DiGraph), lambda n: str(n * 7 % 15))
    at = layout.layered(tree)

    for (a, b), (c, d) in combinations(tree.edges, 2):
        if at[a][1] == at[c][1]:
            assert (at[a][0] - at[c][0]) * (at[b][0] - at[d][0]) >= 0


@pytest.mark.parametrize("seed", range(10))
def test_cycles_and_undirected_edges_are_laid_out(seed):
    graph = nx.relabel_nodes(nx.gnp_random_graph(2 * seed + 1, 0.2, seed, directed=True), str)

    positions = layout.layered(graph)

    assert set(positions) == set(graph) and not overlaps(positions)


@pytest.mark.parametrize("size", [0, 1, 7, 200])
def test_a_blanket_with_no_truth_has_room_for_every_label(size):
    names = [f"{'W' * (i % 30)}{i}" for i in range(size)]
    anchors = {name: names[i % 5] if i > size / 2 > 5 else "T" for i, name in enumerate(names)}

    positions = layout.star("T", anchors)

    assert set(positions) == {"T", *names} and not overlaps(positions)


def test_an_edge_bends_only_round_a_node_in_its_way():
    column = {"a": (0, 0), "b": (0, 66), "c": (0, 132)}

    assert layout.bend(column, "a", "b") == 0
    assert layout.bend(column, "a", "c") != 0


def test_no_mark_relies_on_colour():
    keys = (
        "correct",
        "false_positive",
        "false_negative",
        "recovered",
        "removed",
        "unverified",
        "kept",
    )
    marks = [MARKS[key] for key in keys]

    assert len({(mark.line, mark.glyph, mark.badge) for mark in marks}) == len(marks)
    assert len({mark.symbol for mark in marks}) == len(marks)


@pytest.mark.parametrize(("dark", "paper"), [(False, "#ffffff"), (True, "#10151e")])
def test_every_mark_has_the_contrast_that_wcag_asks_of_text(dark, paper):
    def luminance(colour):
        channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
        linear = np.where(
            channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4
        )
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    for mark in MARKS.values():
        low, high = sorted([luminance(mark.colour(dark)), luminance(paper)])
        assert high / low >= 4.5, mark.label
