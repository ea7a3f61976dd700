"""Both numeric tests against statsmodels and SciPy, which share no code with them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.multivariate.multivariate_ols import _MultivariateOLS

import mbcore
from benchmarks.random_networks import simulate
from mbcore.independence.choice import make_tester
from mbcore.networks.truth import mean_score

CASES = [
    ("x", "y", []),
    ("x", "y", ["z"]),
    ("x", "y", ["z", "colour", "w"]),
    ("x", "colour", ["z"]),
    ("size", "y", ["colour"]),
    ("size", "colour", ["x", "w"]),
]


def table(gaps, n=300):
    rng = np.random.default_rng(0)
    z, w = rng.standard_normal((2, n))
    x = z + rng.standard_normal(n)
    frame = pd.DataFrame(
        {
            "x": x,
            "y": z + 0.1 * x**2 + rng.standard_normal(n),
            "z": z,
            "w": np.maximum(0, w).round(1),
            "colour": np.array(list("rgb"))[np.digitize(z + rng.standard_normal(n), [-1, 1])],
            "size": rng.choice(list("smlx"), n),
        }
    )
    return frame.mask(rng.random(frame.shape) < gaps)


def terms(column, curves):
    if column.dtype != float:
        return pd.get_dummies(column, drop_first=True).to_numpy(float)
    s = stats.norm.ppf(column.rank() / (column.count() + 1))
    s = stats.zscore(s, nan_policy="omit")
    t = s.clip(-2, 2)
    return np.c_[s, t**2, t**3] if curves else s[:, None]


def log_wilks(y, x, z):
    if y.shape[1] == 1:
        return np.log(sm.OLS(y, np.c_[z, x]).fit().ssr / sm.OLS(y, z).fit().ssr)
    contrast = np.eye(z.shape[1] + x.shape[1])[z.shape[1] :]
    found = _MultivariateOLS(y, np.c_[z, x]).fit().mv_test([("x", contrast)])
    return np.log(float(found["x"]["stat"].loc["Wilks' lambda", "Value"]))


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("curves", [False, True])
@pytest.mark.parametrize(("a", "b", "given"), CASES)
def test_likelihood_ratio_matches_statsmodels(a, b, given, curves, gaps):
    frame = table(gaps)
    rows = frame[[a, b, *given]].notna().all(axis=1).to_numpy()
    x, y, *others = (terms(frame[name], curves)[rows] for name in (a, b, *given))
    z = np.hstack([np.ones((rows.sum(), 1)), *others])
    dx, dy = x.shape[1], y.shape[1]
    if frame[a].dtype == frame[b].dtype == float:
        x1, y1 = x[:, :1], y[:, :1]
        ratio, df = log_wilks(y1, x, z) + log_wilks(x1, y, z) - log_wilks(y1, x1, z), dx + dy - 1
    else:
        ratio, df = log_wilks(y, x, z), dx * dy
    expected = -(rows.sum() - z.shape[1] - (dx + dy + 1) / 2) * ratio

    found = mbcore.ci_test(frame, a, b, given, curves="yes" if curves else "no")

    assert (found.statistic, found.df) == (pytest.approx(expected, rel=1e-7), df)
    assert found.log_p == pytest.approx(stats.chi2.logsf(expected, df), rel=1e-6)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("given", [[], ["z"], ["z", "w"]])
def test_fisher_z_matches_the_correlation_of_residuals(given, gaps):
    frame = table(gaps)
    rows = frame[["x", "y", *given]].dropna()
    z = np.c_[np.ones(len(rows)), rows[given]]
    r = stats.pearsonr(*(sm.OLS(rows[name], z).fit().resid for name in "xy")).statistic
    score = np.sqrt(len(rows) - len(given) - 3) * np.arctanh(r)

    found = mbcore.ci_test(frame.assign(x=frame.x * 1e6 + 1e9), "x", "y", given, test="fisher-z")

    assert found.p == pytest.approx(2 * stats.norm.sf(abs(score)), rel=1e-6)


def test_fisher_z_names_the_columns_that_it_cannot_take():
    with pytest.raises(mbcore.InputError, match=r"colour.*'lr'"):
        mbcore.select(table(0), "y", test="fisher-z")


def test_among_categories_the_likelihood_ratio_is_g2():
    frame = table(0.1)
    found = [mbcore.ci_test(frame, "size", "colour", test=test) for test in ("lr", "g2")]
    assert found[0] == found[1]


@pytest.mark.parametrize("given", [(), (0,), (1, 4)])
def test_a_batch_gives_what_single_tests_give(given):
    frame = table(0.1).assign(v=table(0).x ** 2, a=table(0).y, zz=table(0).z)
    ci = make_tester(mbcore.api.as_dataset(frame))
    others = [x for x in range(ci.n_variables) if x not in (*given, 6)]
    search = ci.search(6, others)
    search.separate(given=given)

    singles = [ci.test(6, x, given).log_p for x in others]

    assert [search.log_p(x) for x in others] == pytest.approx(singles, rel=1e-9)


@pytest.mark.parametrize("test", ["fisher-z", "lr"])
def test_false_dependence_is_as_rare_as_alpha_says(test):
    rng = np.random.default_rng(1)
    causes = rng.standard_normal((400, 2))
    effects = causes.sum(axis=1, keepdims=True) + rng.standard_normal((400, 60))
    ci = make_tester(mbcore.api.as_dataset(pd.DataFrame(np.c_[causes, effects])), test=test)

    p = [ci.test(a, b, (0, 1)).p for a in range(2, 62) for b in range(2, a)]

    assert 0.03 < np.mean(np.array(p) < 0.05) < 0.075


def test_collinear_columns_are_counted_once():
    frame = table(0).assign(total=lambda f: f.z + f.w)
    test = lambda x, given: mbcore.ci_test(frame, x, "y", given, test="fisher-z")  # noqa: E731

    assert test("x", ["z", "w", "total"]).p == pytest.approx(test("x", ["z", "w"]).p)
    assert test("total", ["z", "w"]).p == 1


def test_a_curve_is_found_and_an_outlier_is_not():
    rng = np.random.default_rng(2)
    x, noise, other = rng.standard_normal((3, 500))
    frame = pd.DataFrame({"x": x, "other": other, "y": x**2 + noise})
    frame.loc[0, ["other", "y"]] = 1e6

    assert mbcore.select(frame, "y", "dcmb").selected == ["x"]
    assert mbcore.select(frame, "y", test="fisher-z").selected == ["other"]


@pytest.mark.parametrize("numeric", [True, False])
def test_a_mostly_missing_column_does_not_hide_the_others(numeric):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        cause, a, b = rng.standard_normal((3, 1000))
        y = 0.25 * cause + a
        frame = pd.DataFrame({"cause": cause, "y": y, "rare": y + 0.02 * b})
        frame = frame if numeric else (frame > 0).astype(float)
        frame.loc[80:, "rare"] = np.nan

        result = mbcore.select(frame, "y", k_or=0)

        assert result.selected == ["cause", "rare"]
        assert any("Missing in most rows" in note for note in result.notes)


def test_too_few_rows_leave_a_test_undecided():
    assert mbcore.ci_test(table(0)[:7], "x", "y", ["z", "w"]).outcome == "undecided"


def test_linear_gaussian_networks_reach_the_stated_f1():
    tables = [simulate("linear", 2000, seed) for seed in range(10)]
    assert np.mean([mean_score(mbcore.select_all(t), t.truth).f1 for t in tables]) >= 0.85


def test_rare_values_that_coincide_by_chance_seldom_pass_for_dependence():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.lognormal(size=(400, 70)) * (rng.random((400, 70)) < 0.05))
    ci = make_tester(mbcore.api.as_dataset(frame))
    assert np.mean([ci.test(a, b).p <= 0.01 for a in range(70) for b in range(a)]) < 0.02


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize(
    ("a", "b", "given"),
    [
        ("x", "y", ["shop", "z"]),
        ("shop", "y", ["z"]),
        ("colour", "shop", ["x"]),
        ("shop", "y", ["town"]),
    ],
)
def test_a_category_of_many_levels_is_absorbed_exactly(a, b, given, gaps):
    frame, shop = table(gaps, n=490), np.arange(490) % 70
    frame = frame.assign(shop=[f"shop {i}" for i in shop], town=[f"town {i % 7}" for i in shop])
    rows = frame[[a, b, *given]].notna().all(axis=1).to_numpy()
    x, y, *others = (terms(frame[name], False)[rows] for name in (a, b, *given))
    z = np.hstack([np.ones((rows.sum(), 1)), *others])
    x, y = (y, x) if b == "shop" else (x, y)
    without, both = (y - v @ np.linalg.lstsq(v, y)[0] for v in (z, np.c_[z, x]))
    dz, dy = np.linalg.matrix_rank(z), y.shape[1]
    dx = np.linalg.matrix_rank(np.c_[z, x]) - dz
    ratio = np.linalg.det(both.T @ both) / np.linalg.det(without.T @ without)

    found = mbcore.ci_test(frame, a, b, given, curves="no")

    expected = -(rows.sum() - dz - (dx + dy + 1) / 2) * np.log(ratio)
    assert (found.statistic, found.df) == (pytest.approx(expected, rel=1e-7), dx * dy)


def test_thousands_of_shops_separate_their_effects_from_each_other():
    rng = np.random.default_rng(3)
    shop = rng.integers(2000, size=30_000)
    columns = rng.normal(size=2000)[shop, None] + rng.normal(size=(30_000, 4))
    frame = pd.DataFrame(columns, columns=list("abcy")).assign(shop=[f"shop {i}" for i in shop])
    assert mbcore.select(frame, "y", "dcmb", groups=False).selected == ["shop"]


def long_table(shape, n=60_000):
    """`echo` follows the causes in a straight line, and adds nothing to them."""
    rng = np.random.default_rng(4)
    a, b, weak = rng.uniform(-2, 2, n), rng.exponential(size=n), rng.normal(size=n)
    total = a + b + 0.08 * weak
    y = {
        "logistic": 0.7 * total > rng.logistic(size=n),
        "counts": rng.poisson(np.exp(total.clip(max=4))) + rng.random(n) / 2,
        "skewed": total + rng.lognormal(size=n),
    }[shape]
    return pd.DataFrame({"a": a, "b": b, "weak": weak, "echo": a + b + rng.normal(size=n), "y": y})


@pytest.mark.parametrize("shape", ["logistic", "counts", "skewed"])
def test_misfit_does_not_become_dependence_on_a_long_table(shape):
    frame = long_table(shape)
    assert mbcore.ci_test(frame, "echo", "y", ["a", "b"]).outcome == "independent"
    assert mbcore.ci_test(frame, "weak", "y", ["a", "b"]).outcome == "dependent"


def test_the_allowance_for_misfit_is_the_same_whichever_column_has_the_gaps():
    frame = long_table("skewed", n=20_000)
    frame["echo"] = (frame.echo + 0.4 * frame.y.rank(pct=True)).where(np.arange(20_000) % 2 == 0)
    one, other = (
        mbcore.ci_test(frame, *pair, ["a", "b"]) for pair in (("echo", "y"), ("y", "echo"))
    )
    assert one.statistic == pytest.approx(other.statistic)
    assert one.statistic > one.df


def test_the_allowance_can_be_left_out_to_measure_an_effect():
    frame = long_table("skewed", n=20_000)
    x, a, b = (terms(frame[name], False) for name in ("echo", "a", "b"))
    flagged = mbcore.api.as_dataset(frame.assign(y=frame.y > 1))
    z, y = np.c_[np.ones(len(x)), a, b], (frame[["y"]] > 1).to_numpy(float)
    ci = make_tester(flagged, curves="no", misfit=False)
    target, echo, *given = map(ci.encoding.variable, ("y", "echo", "a", "b"))
    assert ci.test(target, echo, given).statistic == pytest.approx(-19_995.5 * log_wilks(y, x, z))


def test_a_weak_effect_among_normal_numbers_is_not_put_down_to_misfit():
    a, b, own, noise = np.random.default_rng(5).normal(size=(4, 100_000))
    frame = pd.DataFrame({"a": a, "b": b, "x": a + b + own, "y": a + b + 0.02 * own + noise})
    assert mbcore.ci_test(frame, "x", "y", ["a", "b"]).p < 1e-4


@pytest.mark.parametrize("gaps", [0, 0.02, 0.08])
@pytest.mark.parametrize(("test", "n"), [("lr", 60), ("lr", 200), ("fisher-z", 200)])
def test_the_bounds_of_a_wide_table_hold_each_marginal_test(test, n, gaps):
    rng = np.random.default_rng(6)
    columns = rng.normal(size=(n, 300)) + rng.normal(size=(n, 1)) * rng.uniform(0, 4, 300)
    columns[:, :20] = columns[:, :20].clip(2)
    columns[:, 100:150] **= 2
    columns[0, 20:25] = np.nan
    # Some columns lack their largest values, which the others then lose where it matters most.
    below = columns[:, 30:60] <= np.quantile(columns[:, 30:60], 1 - gaps, axis=0)
    columns[:, 30:60] = np.where(below, columns[:, 30:60], np.nan)
    columns[:, 60:][rng.random((n, 240)) < gaps] = np.nan
    frame = pd.DataFrame(columns).assign(flag=rng.random(n) < 0.5)
    ci = make_tester(mbcore.api.as_dataset(frame), test=test)
    for target in (3, 27, 40, 120, 200):
        low, high, df = ci.bounds(target)
        known = [x for x in np.flatnonzero(df) if x != target]
        statistic, degrees = np.array([ci.test(target, x)[:2] for x in known]).T
        assert len(known) > (40 if gaps else 250)
        assert ((low[known] <= statistic) & (statistic <= high[known])).all()
        assert (degrees == df[known]).all()


def test_a_plain_curve_is_found_in_few_rows_and_lines_keep_their_one_degree():
    x, line, noise, other = np.random.default_rng(7).normal(size=(4, 80))
    frame = pd.DataFrame({"x": x, "line": line, "other": other + line, "y": x**2 + 0.5 * noise})
    assert mbcore.select(frame, "y", "dcmb").selected == ["x"]
    assert mbcore.ci_test(frame, "line", "other").df == 1


def test_many_rare_shops_are_not_pooled_into_a_confounder():
    rng, sizes = np.random.default_rng(8), 1 / np.arange(1, 2001)
    shop = rng.choice(2000, 20_000, p=sizes / sizes.sum())
    columns = rng.normal(size=2000)[shop, None] + rng.normal(size=(20_000, 2))
    frame = pd.DataFrame(columns, columns=list("xy")).assign(shop=[f"shop {i}" for i in shop])
    assert mbcore.ci_test(frame, "x", "y", ["shop"]).outcome == "independent"
