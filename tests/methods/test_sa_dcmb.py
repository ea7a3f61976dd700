import itertools
import pickle
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

import mbcore
from mbcore.data.canonical import canonical
from mbcore.evaluation.cross_validation import cross_validate
from mbcore.methods.annealing import anneal
from mbcore.methods.sa_dcmb import conjectured
from mbcore.prediction.classifiers import Holdout
from mbcore.prediction.folds import assign_folds
from mbcore.reading.columns import from_frame

ALARM = mbcore.load_network("alarm").sample(500, seed=0)


def tuned(data=ALARM, target="VENTLUNG", **options):
    return mbcore.select(data, target, "sa-dcmb", **options)


def rewritten(frame, seed):
    """Shuffle the rows and the columns, and rename every level."""
    rng = np.random.default_rng(seed)
    frame = frame.iloc[rng.permutation(len(frame)), rng.permutation(frame.shape[1])]

    def renamed(column):
        if column.dtype == float:
            return column
        levels = column.dropna().unique()
        names = [f"v{n}" for n in rng.permutation(len(levels))]
        return column.astype(object).map(dict(zip(levels, names, strict=True)))

    return frame.apply(renamed)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.integers(1, 12), st.integers(1, 6), st.sampled_from([1, 2, 100]), st.integers(0, 999))
def test_a_walk_follows_the_algorithm_and_ends(length, height, heights, seed):
    scores = np.random.default_rng(seed).integers(heights, size=(length, height))
    walk = anneal(scores.item, scores.shape, (seed % length, seed % height), Random(seed))
    moves = list(itertools.islice(walk, 10_000))
    assert moves[-1].kind in ("stop", "refuse")

    visited, optima, t = [moves[0].cell], set(), 100
    for move in moves[1:]:
        here = visited[-1]
        around = [c for c in np.ndindex(scores.shape) if np.abs(np.subtract(c, here)).sum() == 1]
        level = [c for c in visited if scores[c] == scores[here]]
        options = [c for c in around if c not in optima and c not in level]
        if move.kind == "stop":
            assert t <= 20 or not options
            break
        assert t > 20 and move.origin == here and move.cell in options
        assert scores[move.cell] == max(scores[c] for c in options)
        assert (move.kind == "move") == (scores[move.cell] >= scores[here])
        if move.kind != "move":
            assert move.chance == pytest.approx(np.exp((scores[move.cell] - scores[here]) / t))
            optima.add(here)
            t *= 0.8 if move.accepted else 1
        visited.append(move.cell)


def test_a_worse_move_is_taken_as_often_as_its_chance_says():
    scores = np.array([[100.0], [0.0]])
    firsts = [list(anneal(scores.item, (2, 1), (0, 0), Random(n)))[1] for n in range(2000)]
    assert np.mean([move.accepted for move in firsts]) == pytest.approx(np.exp(-1), abs=0.03)


@pytest.mark.parametrize("inner_folds", [None, 3])
@pytest.mark.parametrize("seed", [0, 7])
def test_the_result_is_dcmb_at_the_best_visited_k_and_repeats(seed, inner_folds):
    result, again = (tuned(seed=seed, inner_folds=inner_folds) for _ in range(2))
    tuning = result.details
    k_or, k_and = tuning.k
    visited = [move.score for walk in tuning.walks for move in walk if move.accepted]

    assert 0 <= k_or <= 1 and 0 <= k_and <= 1 and len(tuning.walks) == 3
    assert result.selected == mbcore.select(ALARM, "VENTLUNG", k_or=k_or, k_and=k_and).selected
    assert tuning.validation(tuning.cell) == max(visited) <= tuning.scores[tuning.summit]
    assert again.details.walks == tuning.walks
    assert tuned(seed=seed + 1, inner_folds=inner_folds).details.walks != tuning.walks


@pytest.mark.parametrize("inner_folds", [None, 3])
def test_every_score_is_the_accuracy_of_a_run_that_never_saw_its_rows(inner_folds):
    options = {"alpha": 0.05, "keep": ["HISTORY"]}
    tuning = tuned(inner_folds=inner_folds, **options).details
    data = canonical(ALARM)
    fold_of = assign_folds(data, "VENTLUNG", inner_folds or 10, 0)
    assert len(np.unique(tuning.scores)) > 1
    for cell in list(np.ndindex(tuning.scores.shape))[::3]:
        k_or, k_and = tuning.validation.grid.k(cell)
        losses = []
        for held in (fold_of == n + 1 for n in range(inner_folds or 1)):
            run = mbcore.select(data.take(~held), "VENTLUNG", k_or=k_or, k_and=k_and, **options)
            losses += Holdout(data, "VENTLUNG", ~held, held).losses(run.selected).tolist()
        assert tuning.scores[cell] == pytest.approx(100 * (1 - np.mean(losses)))


def test_a_result_survives_pickling():
    result = tuned()
    copy = pickle.loads(pickle.dumps(result))
    assert copy.selected == result.selected and (copy.details.scores == result.details.scores).all()


def test_the_trace_holds_the_walks_and_then_the_final_run():
    result = tuned()
    steps, lines = result.trace.steps, mbcore.METHODS["sa-dcmb"].pseudocode
    moves = [step for step in steps if "walk" in step.facts]

    assert [result.name(x) for x in result.trace.selected()] == result.selected
    assert [s.facts["cell"] for s in moves] == [m.cell for w in result.details.walks for m in w]
    assert steps[len(moves) + 1].line == "sa.best"
    assert {s.line for s in steps} <= {x for p in lines for line in p.lines for x in line.labels}


@pytest.mark.parametrize("classifier", ["nb", "knn", DecisionTreeClassifier()], ids=str)
def test_the_walks_do_not_depend_on_how_the_table_is_written(classifier):
    frame = ALARM.to_frame()[:200]
    frame.loc[::17, "MINVOL"] = None
    first, *others = (
        tuned(table, classifier=classifier)
        for table in (rewritten(frame, 0), rewritten(frame, 1), rewritten(frame, 2).assign(z="x"))
    )
    for other in others:
        assert (other.details.walks, other.selected) == (first.details.walks, first.selected)


def tables():
    rng = np.random.default_rng(0)
    cube = pd.DataFrame(list(itertools.product("ab", "ab", "abc")) * 2, columns=["p", "q", "r"])
    yield cube.assign(xor=np.where(cube.p == cube.q, "a", "b"))
    yield pd.DataFrame({"p": list("aabbcc"), "q": list("abbcca")})
    yield pd.DataFrame({"p": list("abab" * 3), "x": [0.5, 0.5, 1.5, 2.5, np.nan, 3.5] * 2})
    for shape in ((8, 3), (30, 2), (6, 40)):
        yield pd.DataFrame(rng.choice(["a", "b", "c", None], shape)).add_prefix("c")


@pytest.mark.parametrize("frame", list(tables()))
def test_the_canonical_form_is_one_table_even_under_symmetry(frame):
    def content(table):
        return sorted(map(str, table.astype(object).fillna("").to_numpy().tolist()))

    def form(table):
        types = {name: "numeric" if table[name].dtype == float else "category" for name in table}
        found = canonical(from_frame(table, types=types)).to_frame(sorted(frame))
        assert content(found) == content(table[sorted(frame)])
        return found.apply(lambda c: c if c.dtype == float else c.cat.codes)

    first = form(rewritten(frame, 0))
    for seed in range(1, 8):
        assert form(rewritten(frame, seed)).equals(first)


@pytest.mark.parametrize("inner_folds", [None, 20])
@pytest.mark.parametrize("classifier", ["nb", "knn"])
@pytest.mark.parametrize(
    "target", ["xy", "xxy", "x" * 39 + "y", "xy" * 20 + "z" + "ww", "xxyy" * 10], ids=len
)
def test_tiny_tables_rare_classes_and_empty_lists(target, classifier, inner_folds):
    n = len(target)
    frame = pd.DataFrame({"t": list(target), "a": list("pq" * n)[:n], "b": list("ppq" * n)[:n]})
    data = from_frame(frame, types="category")
    result = tuned(data, "t", classifier=classifier, inner_folds=inner_folds)
    k_or, k_and = result.details.k

    assert 0 <= k_or <= 1 and 0 <= k_and <= 1
    assert result.selected == mbcore.select(data, "t", k_or=k_or, k_and=k_and).selected


def test_a_flat_map_ends_at_the_visited_cell_nearest_the_centre():
    tuning = tuned(target="HR", test="oracle").details
    distances = {
        move.cell: np.hypot(*np.subtract(tuning.setting(move.cell), tuning.region.centre))
        for walk in tuning.walks
        for move in walk
    }
    assert np.ptp(tuning.scores) == 0 and len(distances) > 3
    assert distances[tuning.cell] == pytest.approx(min(distances.values()))


@pytest.mark.parametrize(
    ("rows", "columns", "centre"),
    [(72, 7070, (0.75, 0.25)), (570, 57, (0.25, 0.75)), (2000, 500, (0.5, 0.5))],
)
def test_walks_start_where_the_conjectures_point(rows, columns, centre):
    assert conjectured(rows, columns).centre == centre


def test_a_numeric_target_is_tuned_by_r_squared():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 4)), columns=list("abcd"))
    result = tuned(frame.assign(y=frame.a + frame.b + rng.normal(size=400) / 2), "y")

    assert result.selected == ["a", "b"]
    assert 80 < result.details.scores.max() < 97


@pytest.mark.parametrize("keep", ["twin", "still"])
def test_a_copy_or_a_constant_may_be_kept(keep):
    frame = ALARM.to_frame()
    assert keep in tuned(frame.assign(twin=frame.HISTORY, still="x"), keep=[keep]).selected


def test_tuning_beats_no_correction_on_dexter(reference):
    data = mbcore.read_table(reference / "real" / "dexter.csv.gz")
    folds = np.loadtxt(reference / "real" / "dexter_folds.txt")
    accuracy = cross_validate(data, "class", "sa-dcmb", folds=folds).means["nb.accuracy"]

    assert accuracy > 0.87  # Uncorrected DCMB has 0.86, and the paper's SA-DCMB 0.897.
