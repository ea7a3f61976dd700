"""The papers' claims, each judged on our results by a stated rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from mbcore.evaluation.comparison import Case
from mbcore.evaluation.k_surfaces import by_size, contests
from mbcore.methods.registry import METHODS
from mbcore.prediction.options import CLASSIFIERS as TITLES
from mbcore.reproduction import published, tables
from mbcore.reproduction.experiments import CLASSIFIERS, MICI_CLASSIFIERS, Findings
from mbcore.reproduction.plan import REAL

ALL, MOST = "all", "most"
RIVALS = ("PCMB", "FBED", "BAMB", "CCMB")
_WIDE = REAL[:7]
_TIE = 1e-5


class Claim(NamedTuple):
    text: str
    quantifier: str
    outcomes: Mapping[str, bool | None]
    """Whether it holds in each case, or None where a run that it needs did not finish."""
    remark: str = ""

    @property
    def judged(self) -> dict[str, bool]:
        return {case: bool(held) for case, held in self.outcomes.items() if held is not None}

    @property
    def verdict(self) -> str:
        held, total = sum(self.judged.values()), len(self.judged)
        if not total:
            return "not tested"
        return (
            "holds" if (held == total if self.quantifier == ALL else 2 * held > total) else "fails"
        )

    @property
    def evidence(self) -> str:
        """Count the cases, and name those of the minority."""
        held = [case for case, outcome in self.judged.items() if outcome]
        failed = [case for case, outcome in self.judged.items() if not outcome]
        words = f"True in {len(held)} of {len(self.judged)}" if len(self.judged) > 1 else ""
        if held and failed:
            few = ("only", held) if len(held) < len(failed) else ("not", failed)
            words += f": {few[0]} {', '.join(few[1])}"
        return " ".join(filter(None, [words and f"{words}.", self.remark if self.judged else ""]))


def claims(found: Findings) -> dict[str, list[Claim]]:
    return {
        "DCMB on the networks": [*_accuracy(found), *_speed(found)],
        "SA-DCMB on real data": list(_real(found)) if found.real else [],
        "MICI": list(_mici(found)),
    }


def _name(case: Case) -> str:
    return f"{case.data} {case.rows}"


def _above(one: float | None, others: list[float | None], by: float = _TIE) -> bool | None:
    """Say whether a figure exceeds, by this much, all the others that exist."""
    known = [other for other in others if other is not None]
    return None if one is None or not known else one - max(known) > by


def _accuracy(found: Findings) -> Iterator[Claim]:
    rivals = found.rivals

    def surface(case: Case, measure: str) -> np.ndarray:
        return by_size(found.surfaces[case.data], measure)[case.rows].mean(axis=0)

    def each(test: Callable[[Case], bool | None]) -> dict[str, bool | None]:
        return {_name(case): test(case) for case in rivals.cases}

    def leads(case: Case, value: float | None, measure: str) -> bool | None:
        return _above(value, [rivals.mean(case, name, measure) for name in RIVALS], -_TIE)

    def peaked(case: Case) -> bool:
        precision = surface(case, "precision").mean(axis=0)
        return precision.max() > max(precision[0], precision[-1]) + _TIE

    gaps = [
        (rivals.mean(case, name, "f1") or 0) - surface(case, "f1").max()
        for case in rivals.cases
        for name in RIVALS
    ]
    default = each(lambda c: leads(c, rivals.mean(c, "DCMB", "f1"), "f1"))
    yield Claim(
        "At its best k, DCMB has the highest F1 on every sample (a tie counts)",
        ALL,
        each(lambda c: leads(c, surface(c, "f1").max(), "f1")),
        f"It trails by {max(0, *gaps):.3f} at most. That k is chosen with the truth in hand. At "
        "the default k it is true in "
        f"{sum(map(bool, default.values()))}.",
    )
    for name, measure in (("PCMB", "precision"), ("CCMB", "recall")):
        yield Claim(
            f"{name}'s {measure} is high (the best of the four rivals) on most samples",
            MOST,
            {_name(c): leads(c, rivals.mean(c, name, measure), measure) for c in rivals.cases},
        )
    yield Claim(
        "Recall rises with k_or",
        MOST,
        each(lambda c: np.diff(surface(c, "recall").mean(axis=1)[[0, -1]]).item() > 0),
    )
    yield Claim("Precision first rises and then falls as k_and grows", MOST, each(peaked))
    lead = {
        Case(name, contest.rows): contest.leads.mean()
        for name, surfaces in found.surfaces.items()
        for contest in contests(surfaces)
    }
    yield Claim(
        "With 500 or 1,000 rows, much OR and little AND gives a better F1 than the reverse",
        MOST,
        {_name(case): value > 0 for case, value in lead.items() if case.rows <= 1000},
    )
    yield Claim(
        "With 5,000 rows, little OR and much AND gives a better F1 than the reverse",
        MOST,
        {_name(case): value < 0 for case, value in lead.items() if case.rows >= 5000},
    )


def _speed(found: Findings) -> Iterator[Claim]:
    for text, slower, faster, test in (
        ("DCMB always takes much less time than CCMB (half or less)", "CCMB", "DCMB", (2.0).__le__),
        (
            "DCMB always takes little more time than PCMB (twice or less)",
            "DCMB",
            "PCMB",
            (2.0).__ge__,
        ),
    ):
        times = {
            _name(case): [found.times.mean(case, name, "seconds") for name in (slower, faster)]
            for case in found.times.cases
        }
        ratios = {case: a / b for case, (a, b) in times.items() if a and b}
        remark = f"The median of {slower} ÷ {faster} is {median(ratios.values() or [0]):.1f}."
        yield Claim(text, ALL, {case: test(ratio) for case, ratio in ratios.items()}, remark)


def _real(found: Findings) -> Iterator[Claim]:
    assert found.real is not None
    ours = tables.Ours(found.real)
    sets, causal, filters = found.real.data_sets, published.methods("IV"), published.methods("VII")

    def ahead(figure: str, c: str, others: list[str], by: float) -> dict[str, bool | None]:
        return {
            data: _above(
                ours.value(data, c, "sa-dcmb", figure),
                [ours.value(data, c, method, "accuracy") for method in others],
                by,
            )
            for data in sets
        }

    def ordered(figure: str, larger: str, smaller: str) -> dict[str, bool | None]:
        values = {d: [ours.value(d, "nb", m, figure) for m in (larger, smaller)] for d in sets}
        return {data: _above(a, [b]) for data, (a, b) in values.items()}

    def honestly(text: str, quantifier: str, c: str, others: list[str], by: float) -> Claim:
        optimistic = sum(map(bool, ahead("best of three", c, others, by).values()))
        remark = f"By the optimistic best of three, in {optimistic}."
        return Claim(
            f"With {TITLES[c]}, {text}", quantifier, ahead("accuracy", c, others, by), remark
        )

    for c in CLASSIFIERS:
        for kind, others in (("causal", causal[:-1]), ("non-causal", filters[:-1])):
            text = f"SA-DCMB is as accurate as the best {kind} rival, or more, on most data sets"
            yield honestly(text, MOST, c, others, -_TIE)
        yield honestly("SA-DCMB is never less accurate than LASSO", ALL, c, ["lasso"], -_TIE)
    for text, data, floor in (
        ("SA-DCMB reaches 100% on leuk", "leuk", None),
        ("SA-DCMB leads every causal rival by 10 points on arcene", "arcene", 0.1),
        ("SA-DCMB leads every causal rival by 10 points on semeion", "semeion", 0.1),
    ):
        if data in sets:
            own, best = (
                ours.value(data, "nb", "sa-dcmb", f) for f in ("accuracy", "best of three")
            )
            perfect = _above(own, [1.0], -_TIE)
            held = ahead("accuracy", "nb", causal[:-1], floor)[data] if floor else perfect
            remark = f"It scores {own or 0:.1%}, or {best or 0:.1%} as the best of three."
            yield Claim(f"With {TITLES['nb']}, {text}", ALL, {data: held}, remark)
    for figure, verb, pairs in (
        ("features", "selects fewer features than", [("ccmb", "sa-dcmb"), ("sa-dcmb", "pcmb")]),
        ("seconds", "is faster than", [("ccmb", "sa-dcmb"), ("qpfs", "sa-dcmb")]),
    ):
        for larger, smaller in pairs:
            text = f"{METHODS[smaller].title} {verb} {METHODS[larger].title} on most data sets"
            yield Claim(text, MOST, ordered(figure, larger, smaller))
    wide = {d: held for d, held in ordered("features", "fcbf", "sa-dcmb").items() if d in _WIDE}
    yield Claim("SA-DCMB selects fewer features than FCBF on the wide data sets", ALL, wide)


def _mici(found: Findings) -> Iterator[Claim]:
    means = tables.mici_means(found.mici)
    if not means:
        return
    overall = {name: fmean(by_classifier.values()) for name, by_classifier in means.items()}
    order = sorted(overall, key=overall.__getitem__, reverse=True)
    yield Claim(
        "MICI has a higher mean accuracy than all features and than every other method",
        ALL,
        {"mean": order[0] == "MICI"},
        f"MICI is number {order.index('MICI') + 1} of {len(order)}, with {overall['MICI']:.2%}; "
        f"the best is {order[0]}, with {overall[order[0]]:.2%}.",
    )
    for c in ("tree", "mlp"):
        best = max(means, key=lambda name: means[name][c])
        text = f"With the {TITLES[c]}, no selection beats all features"
        yield Claim(text, ALL, {c: best == "All features"}, f"The best is {best}.")
    top = max(MICI_CLASSIFIERS, key=lambda c: fmean(row[c] for row in means.values()))
    yield Claim(
        "MLP is the best classifier", ALL, {"mean": top == "mlp"}, f"The best is {TITLES[top]}."
    )
