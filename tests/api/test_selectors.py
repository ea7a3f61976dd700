import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import check_estimator

import mbcore
from mbcore.selectors import DCMBSelector, MethodSelector, MICISelector, SADCMBSelector

X = mbcore.load_network("lucas").sample(3000, seed=0).to_frame().astype(str)
Y = X.pop("Lung_cancer")
BLANKET = {"Allergy", "Coughing", "Fatigue", "Genetics", "Smoking"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("selector", [DCMBSelector, SADCMBSelector, MICISelector, MethodSelector])
def test_scikit_learn_accepts_it(selector):
    assert {check["status"] for check in check_estimator(selector())} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    ("selector", "method"),
    [(DCMBSelector, "dcmb"), (SADCMBSelector, "sa-dcmb"), (MICISelector, "mici")],
)
def test_parameters_are_those_of_the_registry(selector, method):
    options = (*mbcore.METHODS[method].options, *mbcore.methods.registry.COMMON)
    expected = {option.name: option.default for option in options}
    assert selector().get_params() == expected | {"exclude": None, "keep": None}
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
