"""The tests for groups and for censored times: their error rates, and statsmodels' results."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import survdiff

import mbcore
from benchmarks.error_rates import SCENARIOS, grouped_values, p_values


def z(p):
    return stats.norm.isf(p / 2)


@pytest.mark.parametrize("name", [name for name, s in SCENARIOS.items() if s.groups or s.censored])
def test_false_dependence_is_about_as_rare_as_alpha_says(name):
    p = p_values(SCENARIOS[name], range(100, 102))
    assert 0.02 < np.mean(p <= 0.05) < 0.08
    assert np.mean(p <= 0.01) < 0.022


def visits(seed, likeness=0.5, n_groups=200, size=5):
    rng = np.random.default_rng(seed)
    group = rng.permutation(np.arange(n_groups).repeat(size))
    w, x, noise = (grouped_values(rng, group, rho) for rho in (0.5, likeness, 0.6))
    x += 0.5 * w
    y = w + noise + rng.uniform(0, 0.15) * x
    life, end = rng.exponential(np.exp(-y)), rng.exponential(2, len(y))
    time = np.minimum(life, end).round(2)
    return pd.DataFrame({"group": group, "w": w, "x": x, "y": y, "time": time, "died": life < end})


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("likeness", [0, 0.5, 1])
def test_a_grouped_regression_agrees_with_statsmodels(likeness, seed):
    t = visits(seed, likeness)
    fit = sm.OLS(t.y, sm.add_constant(t[["x", "w"]])).fit("pinv", "cluster", {"groups": t.group})
    found = mbcore.ci_test(t, "x", "y", ["w"], groups="group", test="fisher-z")
    assert z(found.p) == pytest.approx(z(fit.pvalues["x"]), rel=0.12)


@pytest.mark.parametrize("seed", range(4))
def test_a_grouped_category_and_a_binary_target_agree_with_statsmodels(seed):
    t = visits(seed, 0.8, n_groups=400)
    t = t.assign(x=pd.qcut(t.x - 0.5 * t.w, 3, labels=list("abc")), y=t.y > 0)
    design = sm.add_constant(pd.get_dummies(t.x, drop_first=True, dtype=float))
    fit = sm.Logit(t.y, design).fit(cov_type="cluster", cov_kwds={"groups": t.group}, disp=0)
    expected = fit.wald_test("b = 0, c = 0", scalar=True).statistic

    found = mbcore.ci_test(t, "x", "y", groups="group")

    assert (found.statistic**0.5, found.df) == (pytest.approx(expected**0.5, rel=0.12), 2)


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_cox_is_the_score_test_of_statsmodels_model(gaps):
    t = visits(0).drop(columns="y")
    t[["x", "w"]] = t[["x", "w"]].mask(np.random.default_rng(0).random((len(t), 2)) < gaps)
    rows = t.dropna()
    model = PHReg(rows.time, rows[["x", "w"]], rows.died)
    without = np.r_[0, PHReg(rows.time, rows[["w"]], rows.died).fit().params]
    score = model.score(without)

    found = mbcore.ci_test(t, "x", "time", ["w"], event="died", test="fisher-z")

    expected = score @ np.linalg.solve(-model.hessian(without), score)
    assert (found.statistic, found.df) == (pytest.approx(expected, rel=1e-3), 1)


def test_cox_on_a_category_is_the_log_rank_test():
    t = visits(1, size=2)
    t = t.assign(x=pd.qcut(t.x, 4, labels=list("abcd")), time=t.time + np.arange(len(t)) * 1e-7)
    found = mbcore.ci_test(t, "x", "time", event="died")
    assert (found.statistic, found.df) == (pytest.approx(survdiff(t.time, t.died, t.x)[0]), 3)


@pytest.mark.parametrize("seed", range(3))
def test_cox_with_groups_agrees_with_statsmodels(seed):
    t = visits(seed, size=3)
    fit = PHReg(t.time, t[["x", "w"]], t.died).fit(groups=t.group.to_numpy())
    found = mbcore.ci_test(t, "x", "time", ["w"], groups="group", event="died", test="fisher-z")
    assert z(found.p) == pytest.approx(z(fit.pvalues[0]), rel=0.12)


def test_rows_that_stand_three_times_are_tested_as_if_once():
    data = mbcore.load_network("lucas").sample(1500, seed=0).to_frame()
    thrice, row = pd.concat([data] * 3), np.tile(np.arange(1500), 3)
    for question in (
        ("Allergy", "Lung_cancer", ["Coughing"]),
        ("Anxiety", "Lung_cancer", ["Smoking"]),
    ):
        once, found = mbcore.ci_test(data, *question), mbcore.ci_test(thrice, *question, groups=row)
        assert (found.statistic, found.df) == (pytest.approx(once.statistic, rel=0.15), once.df)


@pytest.mark.parametrize("roles", [{}, {"event": "died"}], ids=["groups", "groups and event"])
def test_neither_the_order_of_rows_nor_the_names_of_levels_matter(roles):
    t = visits(2)
    t = t.assign(x=pd.qcut(t.x, 4, labels=list("abcd")), w=pd.qcut(t.w, 3, labels=list("pqr")))
    other = t[::-1].assign(
        x=t.x.map(dict(zip("abcd", "dacb", strict=True))).astype(str), group=-t.group
    )
    a, b = (mbcore.ci_test(u, "x", "time", ["w", "y"], groups="group", **roles) for u in (t, other))
    assert a.statistic == pytest.approx(b.statistic, rel=1e-4)


@pytest.mark.parametrize("test", ["auto", "g2", "fisher-z"])
def test_traits_of_unequal_groups_are_not_selected_for_a_binary_target(test):
    rng = np.random.default_rng(4)
    group = np.arange(250).repeat(rng.geometric(0.1, 250))
    table = pd.DataFrame({f"trait{i}": grouped_values(rng, group, 1) for i in range(16)})
    table["dose"] = rng.normal(size=len(group))
    table["y"] = table.trait0 + 0.5 * table.dose + grouped_values(rng, group, 0.8) > 0

    settings = {"method": "dcmb", "test": test, "alpha": 0.002}
    assert mbcore.select(table, "y", groups=group, **settings).selected == ["dose", "trait0"]
    assert len(mbcore.select(table, "y", groups=False, time=False, **settings).selected) > 2


def test_what_only_shortens_the_follow_up_is_not_selected():
    rng = np.random.default_rng(5)
    risk, late, proxy = rng.normal(size=(3, 800))
    life, end = rng.weibull(1.5, 800) * np.exp(-0.5 * risk), np.exp(-late)
    table = pd.DataFrame({"risk": risk, "late": late, "proxy": proxy + risk, "died": life < end})

    result = mbcore.select(table.assign(y=np.minimum(life, end)), "y", "dcmb", event="died")

    assert result.selected == ["risk"]
    assert result.why("proxy").evidence.test.outcome == "independent"


def test_a_function_is_refused_with_groups():
    with pytest.raises(mbcore.InputError, match=r"cannot allow for grouped rows.*'lr'"):
        mbcore.select(visits(0), "y", "dcmb", groups="group", test=lambda *_: 0.5)
