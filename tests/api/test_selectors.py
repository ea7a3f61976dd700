import copy
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

import mbcore
from mbcore.selectors import (
    BoostedSelector,
    DCMBSelector,
    MethodSelector,
    MICISelector,
    SADCMBSelector,
)

X = mbcore.load_network("lucas").sample(3000, seed=0).to_frame().astype(str)
Y = X.pop("Lung_cancer")
BLANKET = {"Allergy", "Coughing", "Fatigue", "Genetics", "Smoking"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "selector",
    [DCMBSelector, SADCMBSelector, BoostedSelector, MICISelector, partial(MethodSelector, "fcbf")],
)
def test_scikit_learn_accepts_it(selector):
    assert {check["status"] for check in check_estimator(selector())} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    ("selector", "method"),
    [
        (DCMBSelector, "dcmb"),
        (SADCMBSelector, "sa-dcmb"),
        (MICISelector, "mici"),
        (BoostedSelector, "boosted"),
    ],
)
def test_parameters_are_those_of_the_registry(selector, method):
    entry = mbcore.METHODS[method]
    options = (*entry.options, *mbcore.methods.registry.COMMON * entry.tests)
    columns = ("exclude", "keep", "groups", "time", "lags", "event", "knowledge")
    assert selector().get_params() == {o.name: o.default for o in options} | dict.fromkeys(columns)
    assert all(f"\n    {name}: " in selector.__doc__ for name in selector().get_params())


def test_text_dates_and_gaps_pass_through_with_their_names():
    table = X.assign(day=pd.date_range("2020-01-01", periods=len(X)), noise=np.sin(X.index))
    table.loc[::17, "Smoking"] = None
    selector = DCMBSelector().set_output(transform="pandas").fit(table, Y)
    assert selector.transform(table).equals(table[[n for n in table if n in BLANKET]])
    plain = DCMBSelector().fit_transform(table, Y)
    assert plain.shape == (len(X), 5)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_dense_and_sparse_input_agree(form):
    matrix = form((X == "yes").to_numpy(float))
    selector = DCMBSelector().fit(matrix, Y.to_numpy())
    assert set(X.columns[selector.get_support()]) == BLANKET
    assert sparse.issparse(selector.transform(matrix)) == sparse.issparse(matrix)


def test_it_works_in_a_grid_search_and_cross_validation():
    model = make_pipeline(MethodSelector(), OneHotEncoder(), BernoulliNB())
    grid = [{"methodselector__k_or": [0, 1]}, {"methodselector__method": ["iamb"]}]
    search = GridSearchCV(model, grid, cv=3, error_score="raise").fit(X, Y)
    assert search.best_score_ > 0.8
    assert cross_val_score(clone(search.best_estimator_), X, Y, cv=3).mean() == search.best_score_


def test_a_pickle_selects_alike_and_holds_no_training_rows():
    selector = DCMBSelector(keep=["Anxiety"], exclude=[X.columns.get_loc("Allergy")]).fit(X, Y)
    blob = pickle.dumps(selector)
    assert set(pickle.loads(blob).get_feature_names_out()) == BLANKET - {"Allergy"} | {"Anxiety"}
    assert len(blob) < 2000
    assert selector.result_.kept == ["Anxiety"]


def test_a_feature_may_share_the_name_of_the_target():
    table = X.rename(columns={"Smoking": "Lung_cancer"})
    assert "Lung_cancer" in DCMBSelector().fit(table, Y).get_feature_names_out()


def test_ranks_can_be_the_target():
    X = np.random.default_rng(0).normal(size=(200, 3))
    ranks = (X[:, 0] + X[:, 1]).argsort().argsort()
    assert DCMBSelector().fit(X, ranks).get_support().tolist() == [True, True, False]


def test_no_method_means_the_default_of_select():
    table = X.assign(y=Y)[:500]
    result = MethodSelector().fit(X[:500], table.y).result_
    assert (result.method, result.selected) == (
        (expected := mbcore.select(table, "y")).method,
        expected.selected,
    )
    assert MethodSelector(k_or=1).fit(X, Y).result_.method == "dcmb"


@pytest.mark.parametrize(
    "other",
    [
        lambda ill: ill,
        lambda ill: ill.astype("boolean").mask(ill.index == 3),
        lambda ill: ill.astype("Int64").mask(ill.index == 3),
        lambda ill: ill.astype("category"),
        lambda ill: pd.Timestamp("2020-01-01") + pd.to_timedelta(ill.astype(int), "D"),
        lambda ill: pd.to_timedelta(ill.astype(int), "h"),
        lambda ill: ill.astype(int).astype("Sparse[int]"),
    ],
)
def test_transform_takes_text_beside_any_other_column(other):
    table = pd.DataFrame({"text": X.Smoking, "other": other(X.Genetics == "yes"), "no": X.Allergy})
    selector = DCMBSelector().fit(table, Y)
    kept = selector.transform(table)
    assert kept[:, 0].tolist() == table.text.tolist()
    assert kept[4:, 1].tolist() == table.other[4:].tolist() and kept.shape[1] == 2
    assert not any(value is pd.NA for value in kept[3])
    with config_context(transform_output="pandas"):
        assert selector.transform(table).equals(table[["text", "other"]])


def test_numbers_leave_as_numbers_and_masked_ones_as_gaps():
    numbers = (X == "yes").astype("Int64").assign(text=X.Born_an_Even_Day)
    assert DCMBSelector().fit_transform(numbers, Y).dtype.kind in "if"
    masked = np.ma.masked_array((X == "yes").to_numpy(int), mask=False)
    masked.data[::7], masked.mask[::7] = 99, True
    selector = DCMBSelector().fit(masked, Y)
    assert selector.result_.data.missing("x0").sum() == len(X[::7])
    assert np.isnan(selector.transform(masked)[::7]).all()


@pytest.mark.parametrize(
    "form", [pd.Categorical, pd.CategoricalIndex, lambda y: pd.DataFrame({"y": pd.Categorical(y)})]
)
def test_a_categorical_target_stays_categorical(form):
    x = np.random.default_rng(0).normal(size=(600, 1))
    classes = np.digitize(x[:, 0], np.linspace(-1.5, 1.5, 14))
    assert not DCMBSelector().fit(x, form(classes)).result_.data.is_numeric("y")


@pytest.mark.parametrize("form", [list, np.array, pd.Series])
def test_a_boolean_mask_is_a_mask(form):
    selector = DCMBSelector(exclude=form((X.columns == "Allergy").tolist())).fit(X, Y)
    assert selector.result_.settings["exclude"] == ["Allergy"]
    with pytest.raises(mbcore.InputError, match="mask has 2 values"):
        DCMBSelector(exclude=form([True, False])).fit(X, Y)


def test_the_result_survives_copies_and_a_cached_pipeline(tmp_path):
    fitted = DCMBSelector().fit(X, Y)
    for other in (copy.copy(fitted), copy.deepcopy(fitted)):
        assert str(other.result_.why("Allergy")) == str(fitted.result_.why("Allergy"))
        assert other.result_.data.n_rows == len(X)
    for _ in range(2):
        model = make_pipeline(DCMBSelector(), OneHotEncoder(), memory=str(tmp_path)).fit(X, Y)
        assert model[0].result_.to_dict() == fitted.result_.to_dict()
        assert model[0].result_.roles == fitted.result_.roles
    with pytest.raises(AttributeError, match="keeps no training rows"):
        model[0].result_.why("Allergy")


def visits():
    """Forty patients seen ten times: x0 acts on y, and the other columns are the patient's own."""
    rng = np.random.default_rng(0)
    patient = np.arange(400) // 10
    X = rng.normal(size=(40, 8))[patient] + 0.1 * rng.normal(size=(400, 8))
    X[:, 0] = rng.normal(size=400)
    return X, X[:, 0] + 2 * rng.normal(size=40)[patient] + rng.normal(size=400), patient


def test_groups_reach_the_tests_and_stay_out_of_a_pickle():
    X, y, patient = visits()
    assert DCMBSelector(groups=False, time=False).fit(X, y).get_support().sum() > 2
    selector = DCMBSelector().fit(X, y, groups=[f"patient {i}" for i in patient])
    assert selector.get_support(indices=True).tolist() == [0]
    assert b"patient" not in pickle.dumps(selector)
    by_position = DCMBSelector(groups=8).fit(np.column_stack([X, patient]), y)
    assert by_position.get_support(indices=True).tolist() == [0]


def test_groups_are_routed_with_the_splitter():
    X, y, patient = visits()
    with config_context(enable_metadata_routing=True):
        model = make_pipeline(DCMBSelector(), DummyRegressor())
        runs = cross_validate(
            model, X, y, cv=GroupKFold(2), params={"groups": patient}, return_estimator=True
        )
    assert [len(set(m[0].result_.data.roles.groups)) for m in runs["estimator"]] == [20, 20]


def test_time_lags_event_and_knowledge_are_parameters():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(500, 3)), columns=[*"abc"]).assign(week=range(500))
    y = table.a.shift(2).fillna(0) + rng.normal(size=500)
    lagged = DCMBSelector(time="week", lags=2).fit(table, y)
    assert (list(lagged.get_feature_names_out()), lagged.result_.lags) == (["a"], {"a": [2]})

    life, followed = rng.exponential(np.exp(table.b)), rng.exponential(np.exp(table.c))
    censored = table[[*"abc"]].assign(died=life < followed)
    survival = DCMBSelector(event="died").fit(censored, np.minimum(life, followed))
    assert list(survival.get_feature_names_out()) == ["b"]

    known = mbcore.Knowledge(tiers=(("Smoking",), ("Lung_cancer",)))
    assert clone(DCMBSelector(knowledge=known)).fit(X, Y).result_.data.knowledge == known
