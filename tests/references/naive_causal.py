"""The causal rivals, restated one test at a time. Nothing here comes from mbcore."""

from collections import Counter
from functools import cache
from math import prod

from tests.references.naive import subsets


def less(items, *out):
    return [x for x in items if x not in out]


class Rivals:
    """`test(t, x, given)` gives ln p and the outcome. Variables are 0, 1, … in column order."""

    def __init__(self, test, levels, n_rows, cap=3):
        self.levels, self.n_rows, self.cap = levels, n_rows, cap
        self.all = list(range(len(levels)))
        self.test = cache(test)
        for name in ("max_min", "hiton", "recognize", "get_pc", "neighbours"):
            setattr(self, name, cache(getattr(self, name)))

    def holds(self, outcome, t, x, given):
        return self.test(t, x, tuple(sorted(given)))[1] == outcome

    def strongest(self, t, sets):
        """Order those that depend on `t`, each given its own set."""
        found = [x for x in sets if self.holds("dependent", t, x, sets[x])]
        return sorted(
            found, key=lambda x: (round(self.test(t, x, tuple(sorted(sets[x])))[0], 8), x)
        )

    def dependent(self, t, xs, given):
        return self.strongest(t, dict.fromkeys(less(xs, t, *given), given))

    def find(self, t, x, pool, forced=(), given=(), sizes=range(9)):
        for subset in subsets(sorted(set(pool) - {t, x, *forced}), self.cap - len(forced)):
            found = (*subset, *forced)
            if len(found) in sizes and self.holds("independent", t, x, (*found, *given)):
                return found
        return None

    def shrink(self, t, m, exempt=()):
        for x in sorted(less(m, *exempt)):
            if self.holds("independent", t, x, less(m, x)):
                m = less(m, x)
        return m

    def gsmb(self, t, pick=min):
        m = []
        while found := self.dependent(t, self.all, m):
            m.append(pick(found))
        return self.shrink(t, m)

    def iamb(self, t):
        return self.gsmb(t, lambda found: found[0])

    def inter_iamb(self, t, among=None):
        m, removed = [], Counter()
        while found := self.dependent(t, among or self.all, m):
            grown = [*m, found[0]]
            m = self.shrink(t, grown, [x for x in removed if removed[x] >= 10])
            removed.update(less(grown, *m))
        return m

    def fast_iamb(self, t):
        m, removed = [], Counter()
        while found := self.dependent(t, [x for x in self.all if removed[x] < 10], m):
            grown = list(m)
            while found and self.n_rows / prod(self.levels[v] for v in (t, found[0], *grown)) > 5:
                grown.append(found.pop(0))
            m = self.shrink(t, grown)
            removed.update(less(grown, *m))
            if found and m == grown:
                break
        return m

    def fbed(self, t):
        m = []
        for _ in range(2):
            left = self.all
            while left := self.dependent(t, left, m):
                m.append(left[0])
        return self.shrink(t, m)

    def max_min(self, t, interleaved=False):
        p, sep, score, left = [], {}, {}, less(self.all, t)

        def backward():
            for x in sorted(p):
                if (found := self.find(t, x, p)) is not None:
                    p.remove(x)
                    sep[x] = found

        while True:
            for x in list(left):
                if (found := self.find(t, x, p)) is not None:
                    left.remove(x)
                    sep[x] = found
                    continue
                for given in subsets(sorted(p), self.cap):
                    if self.holds("dependent", t, x, given):
                        score[x] = max(score.get(x, -1e99), round(self.test(t, x, given)[0], 8))
            if not (scored := [x for x in left if x in score]):
                backward()
                return p, sep
            p.append(min(scored, key=lambda x: (score[x], x)))
            left.remove(p[-1])
            if interleaved:
                backward()

    def admit(self, members, x, find, sep, order=sorted):
        if (found := find(x, members, ())) is not None:
            sep[x] = found
            return members
        for y in order(members):
            if (found := find(y, members, (x,))) is not None:
                members, sep[y] = less(members, y), found
        return [*members, x]

    def marginal(self, t):
        return {x: () for x in less(self.all, t) if self.holds("independent", t, x, ())}

    def hiton(self, t, admitted=lambda p, sep: p):
        p, sep = [], self.marginal(t)
        for x in self.dependent(t, self.all, []):
            p = self.admit(p, x, lambda *args: self.find(t, *args), sep)
            if x in p:
                p = admitted(p, sep)
        return p, sep

    def recognize(self, t):
        p, sep = less(self.all, t), {}
        for size in range(self.cap + 1):
            sep |= {x: s for x in p if (s := self.find(t, x, p, sizes=[size])) is not None}
            p = less(p, *sep)
        return p, sep

    def mutual(self, t, run):
        p, sep = run(t)
        gone = {x: run(x)[1].get(t) for x in p if t not in run(x)[0]}
        return less(p, *gone), sep | gone

    def get_pc(self, t):
        return self.mutual(t, lambda x: self.max_min(x, True))

    def with_spouses(self, t, p, separator, run):
        return p + [
            y
            for x in p
            for y in less(run(x)[0], t, *p)
            if separator(y) is not None and x not in separator(y)
            if self.holds("dependent", t, y, (*separator(y), x))
        ]

    def mmpc(self, t):
        return self.max_min(t)[0]

    def hiton_pc(self, t):
        return self.hiton(t)[0]

    def mmmb(self, t):
        return self.with_spouses(t, self.mmpc(t), self.max_min(t)[1].get, self.max_min)

    def hiton_mb(self, t):
        return self.with_spouses(t, self.hiton_pc(t), self.hiton(t)[1].get, self.hiton)

    def pcmb(self, t):
        return self.with_spouses(t, self.get_pc(t)[0], self.get_pc(t)[1].get, self.get_pc)

    def ipcmb(self, t):
        p, sep = self.mutual(t, self.recognize)
        return self.with_spouses(t, p, sep.get, self.recognize)

    def ccmb(self, t):
        def either(v):
            return [[x for x in self.all if x in self.mmpc(v) or v in self.mmpc(x)]]

        return self.with_spouses(
            t, either(t)[0], lambda y: self.max_min(min(t, y))[1].get(max(t, y)), either
        )

    def split(self, t, m):
        sep = {x: s for x in m if (s := self.find(t, x, m)) is not None}
        return less(m, *sep), sep

    def srmb(self, t):
        m = self.fbed(t)
        p, sep = self.split(t, m)
        p += [x for x in less(self.all, *p) if t in self.mmpc(x)]
        return m + self.with_spouses(
            t, p, lambda y: sep.get(y, self.max_min(y)[1].get(t)), self.max_min
        )

    def neighbours(self, t, among=None):
        return self.split(t, self.inter_iamb(t, among))

    def through(self, t, a, inside, sep):
        outside = [y for y in less(self.all, t, *inside) if a not in sep.get(y, ())]
        return self.strongest(t, {y: (*sep.get(y, ()), a) for y in outside})

    def mbor(self, t):
        sep = self.marginal(t)
        near = less(self.all, t, *sep)
        for x in list(near):
            if found := self.find(t, x, near, sizes=[1]):
                near, sep[x] = less(near, x), found
        domain = {t, *near}
        for x in near:
            found = self.through(t, x, near, sep)
            for y in sorted(found):
                if self.find(t, y, found, given=[x], sizes=[1]):
                    found.remove(y)
            domain.update(found)
        domain = tuple(sorted(domain))
        p = self.neighbours(t, domain)[0]
        p = p + [x for x in less(near, *p) if t in self.neighbours(x, domain)[0]]
        return self.with_spouses(t, p, cache(lambda y: self.find(t, y, domain)), self.neighbours)

    def stmb(self, t):
        p, sep = self.recognize(t)
        lists = {a: sorted(self.through(t, a, p, sep)) for a in p}
        lists = {a: w for a, w in lists.items() if not any(self.find(t, a, [*p, y]) for y in w)}
        for a in lists:
            for y in lists[a]:
                if self.holds("independent", t, y, less([*lists, *lists[a]], y)):
                    lists = {b: less(w, y) for b, w in lists.items()}
        for a in list(lists):
            if self.holds("independent", t, a, set(lists).union(*lists.values()) - {a}):
                del lists[a]
        return set(lists).union(*lists.values())

    def spouse_filter(self, t, a, p, sep):
        spouses = self.through(t, a, p, sep)
        for find in (
            lambda y, pool, forced: self.find(t, y, pool, forced, [a], [1]),
            lambda y, pool, forced: self.find(a, y, pool, forced),
            lambda y, pool, forced: self.find(t, y, pool + less(p, a), forced, [a]),
        ):
            queue, spouses = spouses, []
            for y in queue:
                spouses = self.admit(spouses, y, find, {}, reversed)
        return spouses

    def prune(self, t, p, lists, sep):
        for x in p[::-1]:
            if found := self.find(t, x, [y for a in less(p, x) for y in (a, *lists[a])]):
                p, sep[x] = less(p, x), found
        return p

    def bamb(self, t):
        lists = {}

        def admitted(p, sep):
            lists[p[-1]] = self.spouse_filter(t, p[-1], p, sep)
            return self.prune(t, p, lists, sep)

        return [y for a in self.hiton(t, admitted)[0] for y in (a, *lists[a])]

    def eemb(self, t):
        (found, sep), p = self.hiton(t), []
        lists = {a: self.spouse_filter(t, a, found, sep) for a in found}
        for a in found:
            p = self.prune(t, [*p, a], lists, {})
        return [y for a in p for y in (a, *lists[a])]
