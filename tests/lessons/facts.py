"""Cuts a lesson's sentences into facts, and asks about its run in ways that no lesson does."""

import re
from functools import cached_property

import networkx as nx
import numpy as np
from sklearn.metrics import mutual_info_score

import mbcore
from mbcore.explain.wording.phrases import p_value
from mbcore.lessons.kit import Lab

NAME = "\x02[^\x03]*\x03"
NAMES = rf"{NAME}(?:, {NAME})*(?: and (?:{NAME}|\d+ more))?"
FACT = re.compile(
    rf"(?P<x>{NAME}) (?:still )?tells (?P<found>nothing|something)(?: more)? about (?P<y>{NAME})"
    rf"(?: once (?P<given>{NAMES}) (?:is|are) known)?(?: \(p = (?P<p>[^)]+)\))?"
    rf"|(?P<names>{NAMES})|(?<![\w−+])(?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?)"
)


class Named:
    """A list in a sentence, which may end in "and 3 more". It equals the whole list."""

    def __init__(self, text):
        self.first = re.findall("\x02([^\x03]*)\x03", text or "")
        self.size = len(self.first) + sum(map(int, re.findall(r"(\d+) more$", text or "")))

    def __eq__(self, names):
        return {*self.first} <= {*names} and self.size == len(names)

    def __repr__(self):
        return f"{self.first} of {self.size}"


class Run:
    """One setting of the sidebar."""

    def __init__(self, example, **common):
        self.lab, self.common = Lab.of(example, **common), common | {"seed": example["seed"]}
        self.network, self.data = self.lab.network, self.lab.problem.source
        self.graph, self.target, self.k = self.network.graph, example["target"], self.lab.k
        self.features = [n for n in self.lab.problem.ci.encoding.names if n != self.target]
        self.neighbours = {*nx.all_neighbors(self.graph, self.target)}
        self.blanket = {*nx.moral_graph(self.graph)[self.target]}

    @cached_property
    def frame(self):
        return self.data.to_frame()

    def select(self, method="dcmb", target=None, **options):
        return mbcore.select(self.data, target or self.target, method, **self.common, **options)

    def test(self, x, y, given=()):
        oracle = {"test": "oracle"} if self.common.get("test") else {}
        return mbcore.ci_test(self.data, x, y, given, **oracle)

    def bits(self, name):
        return mutual_info_score(self.frame[name], self.frame[self.target]) / np.log(2)

    def f1(self, **k):
        selected = {*self.select(**k).selected}
        return round(2 * len(selected & self.blanket) / (len(selected) + len(self.blanket)), 2)

    def facts(self, text):
        """Confirm each test that a text quotes, and list those, its names and its numbers."""
        facts = []
        for fact in FACT.finditer(text):
            if fact["x"]:
                x, y, given = fact["x"][1:-1], fact["y"][1:-1], Named(fact["given"]).first
                test, independent = self.test(x, y, given), fact["found"] == "nothing"
                assert test.outcome == ("independent" if independent else "dependent")
                assert fact["p"] == (None if self.common.get("test") else p_value(test.log_p))
                facts.append(({x, y}, {*given}, independent))
            elif fact["names"]:
                names = Named(fact["names"])
                facts.append(names.first[0] if names.size == 1 else names)
            else:
                facts.append(float(fact["number"].replace(",", "")))
        return facts

    def gain(self, facts):
        k_or, k_and, *f1 = facts
        assert {"k_or": k_or, "k_and": k_and} == self.k
        assert f1 == list(dict.fromkeys([self.f1(k_or=0, k_and=0), self.f1(**self.k)]))


def same(fact, names):
    return [fact] == list(names) if isinstance(fact, str) else fact == names
