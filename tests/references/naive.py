"""The definitions, restated slowly. Nothing here comes from mbcore."""

from collections import Counter, defaultdict
from itertools import combinations
from math import floor, log, prod

from scipy.stats import chi2


def g2(rows, x, y, given=(), alpha=0.01):
    """Return G², its degrees of freedom, ln p and the outcome. None is a missing value."""
    levels = {v: len({row[v] for row in rows} - {None}) for v in (x, y, *given)}
    cells = [
        (row[x], row[y], tuple(row[k] for k in given))
        for row in rows
        if None not in [row[v] for v in (x, y, *given)]
    ]
    n_xz = Counter((a, z) for a, _, z in cells)
    n_yz = Counter((b, z) for _, b, z in cells)
    n_z = Counter(z for _, _, z in cells)
    statistic = 2 * sum(
        n * log(n * n_z[z] / (n_xz[a, z] * n_yz[b, z])) for (a, b, z), n in Counter(cells).items()
    )
    x_seen, y_seen = Counter(z for _, z in n_xz), Counter(z for _, z in n_yz)
    df = max(1, sum((x_seen[z] - 1) * (y_seen[z] - 1) for z in n_z))
    log_p = chi2.logsf(statistic, df)
    if len(cells) < 5 * (levels[x] - 1) * (levels[y] - 1) * prod(levels[z] for z in given):
        return statistic, df, log_p, "undecided"
    return statistic, df, log_p, "dependent" if log_p <= log(alpha) else "independent"


def subsets(pool, largest):
    return [s for size in range(largest + 1) for s in combinations(pool, size)]


def iden_cpc(test, target, variables, cap=3):
    """Algorithm 2, one test at a time. `test(x, y, given)` gives ln p and the outcome."""
    cpc, dep, sep, doubts = [], defaultdict(lambda: None), {}, {}
    left = [x for x in variables if x != target]
    sets = [()]
    while True:
        for x in list(left):
            for given in sets:
                log_p, outcome = test(x, target, given)
                if outcome == "independent":
                    left.remove(x)
                    sep[x] = given
                    if given:
                        doubts[x] = log_p
                    break
                if outcome == "dependent":
                    dep[x] = log_p if dep[x] is None else max(dep[x], log_p)
        scored = [x for x in left if dep[x] is not None]
        if not scored:
            break
        best = min(scored, key=lambda x: (round(dep[x], 8), x))
        sets = [(best, *s) for s in subsets(cpc, cap - 1)]
        left.remove(best)
        cpc.append(best)
    for x in list(cpc):
        for given in subsets([z for z in cpc if z != x], cap):
            log_p, outcome = test(x, target, given)
            if outcome == "independent":
                cpc.remove(x)
                sep[x], doubts[x] = given, log_p
                break
    or_rank = sorted(doubts, key=lambda x: (round(doubts[x], 8), x))
    return sorted(cpc, key=lambda x: (-round(dep[x], 8), x)), or_rank, sep


def dcmb(test, target, variables, k_or, k_and):
    """Algorithms 1, 3 and 4. Returns the neighbours and the spouses."""
    runs = {v: iden_cpc(test, v, variables) for v in variables}
    cpc, or_rank, sep = runs[target]
    pc = set(cpc) | {x for x in or_rank[: floor(len(or_rank) * k_or + 0.5)] if target in runs[x][0]}
    for x in cpc[: floor(len(cpc) * k_and + 0.5)]:
        if target not in runs[x][0]:
            pc.remove(x)
            sep[x] = runs[x][2][target]
    spouses = {
        y
        for x in pc
        for y in runs[x][0]
        if y not in pc and y in sep and x not in sep[y]
        if test(y, target, (*sep[y], x))[1] == "dependent"
    }
    return pc, spouses
