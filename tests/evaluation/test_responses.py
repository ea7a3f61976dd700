"""The figures behind the effect plots, against pandas and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from mbcore.api import as_dataset
from mbcore.data.prepare import prepare
from mbcore.evaluation.bands import GAP
from mbcore.evaluation.responses import responses

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(3000, 3)), columns=list("abc"))
NOISE = RNG.normal(size=3000)


def found(frame, names, **roles):
    return responses(prepare(as_dataset(frame), "y", **roles), "y", names)


def test_a_number_shows_its_curve_and_its_gaps_apart():
    frame = X.assign(a=X.a.where(X.b < 1), y=np.where(X.b < 1, np.sin(X.a), 5) + 0.1 * NOISE)
    a = found(frame, ["a"]).features["a"]

    assert a.labels[-1] == GAP and a.lines[0].y[-1] == pytest.approx(5, abs=0.02)
    assert a.lines[0].y[1:-2] == pytest.approx(np.sin(a.x[1:-2]), abs=0.06)


def test_a_large_category_shows_its_most_telling_levels_by_name():
    shop = RNG.integers(40, size=3000)
    frame = X.assign(shop=[f"s{i}" for i in shop], y=NOISE + 3 * (shop == 7) - 2 * (shop == 31))
    plot = found(frame, ["shop"], groups=False).features["shop"]

    assert (plot.labels[0], plot.labels[-1], plot.levels) == ("s7", "s31", 40)
    assert plot.lines[0].y == pytest.approx(frame.groupby("shop").y.mean()[plot.labels])


def test_of_two_classes_the_rarer_is_shown():
    frame = X.assign(a=X.a > 0, y=np.where(X.a + NOISE > 1.5, "ill", "well"))
    plots = found(frame, ["a"])

    assert plots.measure == "Share with y = ill"
    assert plots.features["a"].lines[0].y == pytest.approx(
        (frame.y == "ill").groupby(frame.a).mean()
    )


def test_a_feature_that_tells_nothing_alone_is_split_by_its_partner():
    plots = found(X.assign(y=X.a + X.b * X.c + NOISE), ["a", "b", "c"]).features

    assert [plot.partner for plot in plots.values()] == [None, "c", "b"]
    low, high = (np.polyfit(plots["b"].x, line.y, 1)[0] for line in plots["b"].lines)
    assert (low, high) == pytest.approx((-0.8, 0.8), abs=0.15)


def test_intervals_count_a_group_as_one_case():
    group = np.arange(3000) // 30
    frame = X.assign(a=group % 2 == 0, g=group, y=NOISE[group] + 0.5 * X.b)
    (line,) = found(frame, ["a"], groups="g").features["a"].lines

    clustered = {"groups": group, "use_correction": False}
    fit = sm.OLS(frame.y, pd.get_dummies(frame.a, dtype=float)).fit("pinv", "cluster", clustered)
    assert line.margin == pytest.approx(1.96 * fit.bse.to_numpy())


def test_a_censored_time_gets_kaplan_meier_curves():
    frame = X.assign(a=X.a > 0, y=np.exp(NOISE / 2 - (X.a > 0)), died=X.b < 0.5)
    plot = found(frame, ["a"], event="died").features["a"]

    for line, (_, rows) in zip(plot.lines, frame.groupby("a"), strict=True):
        theirs, known = sm.SurvfuncRight(rows.y, rows.died), np.isfinite(line.y)
        expected = np.append(1, theirs.surv_prob)[theirs.surv_times.searchsorted(plot.x, "right")]
        assert known.sum() > 10 and line.y[known] == pytest.approx(expected[known])
