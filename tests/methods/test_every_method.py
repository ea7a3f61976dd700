"""What holds for every entry of the registry, and so for any that is added."""

import gc
import json
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest

import mbcore
from mbcore.commands.main import main
from mbcore.selectors import MethodSelector

TARGET = "Disease"
pytestmark = pytest.mark.parametrize("method", mbcore.METHODS)


@pytest.fixture(scope="module")
def frame():
    return mbcore.load_network("child").sample(400, seed=3).to_frame()


def test_function_selector_and_command_agree(method, frame, tmp_path, capsys):
    frame.to_csv(tmp_path / "child.csv", index=False)
    expected = mbcore.select(frame, TARGET, method, alpha=0.05, seed=2).selected
    assert expected

    flags = ["--target", TARGET, "--method", method, "--alpha", "0.05", "--seed", "2", "--json"]
    assert main(["select", str(tmp_path / "child.csv"), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["selected"] == expected

    selector = MethodSelector(method, alpha=0.05, seed=2).fit(
        frame.drop(columns=TARGET), frame[TARGET]
    )
    assert set(selector.get_feature_names_out()) == set(expected)


def test_order_of_rows_and_columns_and_names_of_levels_do_not_matter(method, frame):
    rng = np.random.default_rng(0)
    moved = frame.iloc[rng.permutation(len(frame)), rng.permutation(frame.shape[1])]
    renamed = pd.DataFrame({n: rng.permutation(9)[c.cat.codes] * 3 for n, c in moved.items()})
    expected = mbcore.select(frame, TARGET, method).selected
    assert mbcore.select(moved, TARGET, method).selected == expected
    assert mbcore.select(renamed, TARGET, method).selected == expected


def test_exclude_and_keep_are_obeyed(method, frame):
    first = mbcore.select(frame, TARGET, method).selected[0]
    result = mbcore.select(frame, TARGET, method, exclude=[first], keep=["GruntingReport"])
    assert first not in result.selected
    assert result.selected.count("GruntingReport") == 1
    assert result.kept == ["GruntingReport"]


def test_all_targets_at_once_equal_one_at_a_time(method, frame):
    small = frame.iloc[:, :7].copy()
    small.iloc[::9, 2] = None
    for name, result in mbcore.select_all(small, method).items():
        assert result.selected == mbcore.select(small, name, method).selected


def test_a_result_survives_pickling_and_repeats_from_its_settings(method, frame):
    result = mbcore.select(frame, TARGET, method)
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    assert mbcore.select(frame, TARGET, **result.settings).selected == result.selected
    if mbcore.METHODS[method].pseudocode:
        assert result.trace.selected() == sorted(result.selection.members)


@pytest.mark.parametrize("columns", [["t"], ["t", "flat"], ["t", "a"], ["t", "a", "b"]])
@pytest.mark.parametrize("n_rows", [2, 7])
def test_tiny_tables_give_a_result(method, columns, n_rows):
    table = pd.DataFrame({"t": [0, 1] * 4, "a": [0, 0, 1, 1] * 2, "b": np.arange(8) / 3, "flat": 1})
    assert set(mbcore.select(table[columns][:n_rows], "t", method).selected) <= {"a", "b"}


def test_the_table_is_freed_with_the_result(method, frame):
    mbcore.select(frame, TARGET, method)  # Imports and loading kernels hold on to frames.
    gc.disable()
    try:
        result = mbcore.select(frame, TARGET, method)
        encoding = weakref.ref(result.problem.ci.encoding)
        del result
        assert encoding() is None
    finally:
        gc.enable()
