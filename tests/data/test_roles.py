"""Groups, time and censoring: what is found unasked, what is not, and what follows."""

import json

import numpy as np
import pandas as pd
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

import mbcore
from mbcore.api import as_dataset
from mbcore.data.prepare import prepare
from mbcore.data.survival import event_flags, kaplan_meier, martingale_residuals
from mbcore.view.script import script
from tests.data.dependent_rows import clinic, delayed, normal, seasons, walks


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def roles(table, target="y", **named):
    return prepare(as_dataset(table), target, **named).roles


def same_groups(codes, labels):
    return len({*zip(codes, labels, strict=True)}) == len({*codes}) == len({*labels})


@pytest.mark.parametrize("name", ["subject", "Patient ID", "household_id", "who"])
def test_a_repeating_identifier_is_found(rng, name):
    table = clinic(rng).rename(columns={"subject": name}).sample(frac=1, random_state=0)
    found = roles(table)
    assert (found.found, found.stated["groups"].column) == (("groups",), name)
    assert same_groups(found.groups, table[name])


@pytest.mark.parametrize("decimals", [9, 1])
def test_measurements_that_repeat_together_are_found(rng, decimals):
    table = clinic(rng).round(dict.fromkeys("abcdef", decimals))
    assert same_groups(roles(table.drop(columns="subject")).groups, table.subject)


@pytest.mark.parametrize("kind", ["numbers", "one number", "many flags", "few flags"])
def test_a_bad_join_is_found(rng, kind):
    table = {
        "numbers": normal(rng, 300, "abcy"),
        "one number": normal(rng, 300, "a").assign(y=rng.random(300) < 0.5),
        "many flags": normal(rng, 300, [*map(str, range(40)), "y"]) > 0,
        "few flags": normal(rng, 300, "abcdey") > 0,
    }[kind]
    copies = 3 if kind == "few flags" else rng.integers(1, 6, 300)
    assert len({*roles(table.loc[table.index.repeat(copies)]).groups}) == 300


def test_oversampling_is_found(rng):
    table = normal(rng, 500, "abcd").assign(y=np.arange(500) < 25)
    table = pd.concat([table, table[:25].sample(450, replace=True, random_state=0)])
    assert same_groups(roles(table).groups, table.index)


def shops(rng, count):
    shop = rng.integers(count, size=40 * count)
    about = normal(rng, count, ["size", "staff", "effect"]).iloc[shop].reset_index(drop=True)
    return about.assign(y=about.pop("effect") + rng.normal(size=len(shop)), shop=shop + 1)


def ages(rng):
    age = rng.integers(18, 90, 3000)
    table = normal(rng, 3000, "abc").add(age / 8, axis=0).round(1)
    return table.assign(
        age=age,
        born=2020 - age,
        bend=(age - 50) ** 2,
        told=np.where(table.b % 1 < 0.7, age, age[::-1]),
        y=age + 5 * table.a,
    )


def loans(rng):
    amount, rate = np.round(rng.lognormal(4, 1, 3000)) + 1, rng.choice(rng.uniform(4, 25, 40), 3000)
    return normal(rng, 3000, "ay").assign(amount=amount, rate=rate, fee=amount * rate)


@pytest.mark.parametrize(
    "make",
    [
        loans,
        lambda rng: shops(rng, 12),
        lambda rng: shops(rng, 60),
        ages,
        lambda rng: ages(rng).assign(
            visit=pd.Timestamp(0) + pd.to_timedelta(rng.permutation(3000), "D")
        ),
        lambda rng: normal(rng, 5000, "abcy").cumsum(axis=1).round(),
        lambda rng: normal(rng, 60, "abcdefgy").cumsum(axis=1),
        lambda rng: normal(rng, 2000, "abcy").cumsum(axis=1).clip(lower=0.5).round(2),
    ],
)
def test_nothing_is_found_in_independent_rows_however_sorted(rng, make):
    table = make(rng)
    for by in [[], *table]:
        assert not roles(table.sort_values(by)).stated, by


@pytest.mark.parametrize("name", ["lucas", "asia", "alarm", "hailfinder", "win95pts", "sachs"])
@pytest.mark.parametrize("rows", [100, 5000])
def test_nothing_is_found_in_a_networks_rows(name, rows):
    assert not roles(mbcore.load_network(name).sample(rows, 1).to_frame(), None).stated


def test_nothing_is_found_in_the_reference_tables(reference):
    files = [*reference.glob("real/*.gz"), *reference.glob("tables/*.txt")]
    for file in (file for file in files if "graph" not in file.name):
        data = mbcore.read_table(file)
        for by in [None, *data.names[:: 1 + len(data.names) // 12]]:
            part = data.take(data.column(by).argsort(kind="stable")) if by else data
            assert not prepare(part, data.names[-1]).roles.stated, (file.name, by)


@pytest.mark.parametrize(
    ("make", "time"),
    [
        (lambda rng: walks(rng).sample(frac=1, random_state=0), "day"),
        (lambda rng: walks(rng).drop(columns="day"), None),
        (seasons, "week"),
    ],
)
def test_a_series_is_found_and_only_its_driver_selected(make, time):
    false = 0
    for seed in range(6):
        result = mbcore.select(make(np.random.default_rng(seed)), "y", "dcmb")
        assert result.data.roles.stated["time"].column == time
        assert result.settings.get("time") == time
        assert "a" in result.selected
        false += len(result.selected) - 1
    assert false <= 3


def test_what_was_found_can_be_turned_off(rng):
    assert not roles(walks(rng), time=False).stated
    assert not roles(clinic(rng), groups=False).stated


def test_the_lag_that_matters_is_named(rng):
    result = mbcore.select(delayed(rng), "y", "dcmb", time="t", lags=4)
    assert (result.selected, result.features, result.lags) == (["a"], ["a (lag 2)"], {"a": [2]})
    assert result.why("a").selected
    assert not result.why("b").selected
    assert result.data.n_rows == 600 - 4


@pytest.mark.parametrize("count", [3, 25])
def test_a_panel_is_found_and_no_lag_crosses_its_series(rng, count):
    parts = [walks(rng, 60).assign(site=f"s{i}") for i in range(count)]
    table = pd.concat(parts, ignore_index=True).sample(frac=1, random_state=0)
    data = prepare(as_dataset(table), "y", lags=1)
    assert [role.column for role in data.roles.stated.values()] == ["site", "day"]
    expected = table.sort_values("day").groupby("site").a.transform(lambda a: a.diff().shift())
    np.testing.assert_allclose(data.column("a (lag 1)"), expected[table.index])


def test_series_written_one_below_the_other_are_a_panel(rng):
    parts = [walks(rng, 60).assign(site=f"s{i}").drop(columns="day") for i in range(6)]
    found = roles(pd.concat(parts))
    assert [role.column for role in found.stated.values()] == ["site", None]


def test_a_series_that_was_joined_badly_is_still_one(rng):
    result = mbcore.select(pd.concat([walks(rng)] * 3), "y", "dcmb")
    assert (result.data.roles.found, result.selected) == (("groups", "time"), ["a"])


def test_a_serial_category_is_judged_beyond_its_past():
    false = 0
    for seed in range(5):
        rng = np.random.default_rng(seed)
        table = walks(rng, 800).assign(a=rng.normal(size=800))
        level = pd.Series(rng.normal(size=800)).ewm(alpha=0.05).mean() * 10
        table["y"] = level + table.a + rng.normal(size=800) > 0
        selected = mbcore.select(table, "y", "dcmb").selected
        assert "a" in selected
        false += len(selected) - 1
    assert false <= 2


def test_the_order_of_dated_rows_changes_nothing(rng):
    table = seasons(rng)
    shuffled = table.sample(frac=1, random_state=1)
    first, second = (prepare(as_dataset(t), "y").to_frame() for t in (table, shuffled))
    pd.testing.assert_frame_equal(first.loc[shuffled.index].reset_index(drop=True), second)


@pytest.mark.parametrize(
    ("labels", "event", "happened"),
    [
        ((0, 1), "e", 1),
        ((1, 2), "e", 2),
        (("alive", "Dead"), "e", "Dead"),
        ((False, True), "e", True),
        ((0, 1, 2), "e=2", 2),
    ],
)
def test_events_are_read_as_people_code_them(rng, labels, event, happened):
    table = normal(rng, 60, "a").assign(y=rng.random(60), e=list(labels) * (60 // len(labels)))
    assert (roles(table, event=event).event == (table.e == happened)).all()


def test_an_event_flag_is_offered(rng):
    flag = rng.random(50) < 0.5
    table = normal(rng, 50, "a").assign(months=rng.random(50), died=flag, male=~flag)
    assert event_flags(as_dataset(table), "months") == ["died"]
    assert event_flags(as_dataset(table), "a") == []
    assert mbcore.select(table, "months").notes[-1].endswith("marks the event: died.")
    assert "marks the event" not in " ".join(mbcore.select(table, "months", event="died").notes)


def test_survival_curves_agree_with_statsmodels(rng):
    time, event = rng.integers(1, 30, 200).astype(float), rng.random(200) < 0.6
    theirs, (times, share) = SurvfuncRight(time, event), kaplan_meier(time, event)
    np.testing.assert_allclose(share[np.isin(times, theirs.surv_times)], theirs.surv_prob)
    hazard = np.append(0, np.cumsum(theirs.n_events / theirs.n_risk))
    expected = event - hazard[np.searchsorted(theirs.surv_times, time, "right")]
    np.testing.assert_allclose(martingale_residuals(time, event), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({"groups": "subjet"}, "Did you mean 'subject'"),
        ({"groups": "y"}, "both the target and the groups"),
        ({"groups": "subject", "keep": ["subject"]}, "both kept and the groups"),
        ({"groups": [1, 2]}, "a label for each"),
        ({"lags": 2}, "lags= needs a series"),
        ({"lags": -1}, "whole number"),
        ({"time": "colour"}, "no order in time"),
        ({"time": True, "lags": 50}, "too few rows"),
        ({"event": "censored"}, "which value of 'censored'"),
        ({"event": "censored=False"}, "length of time from 0 up"),
        ({"method": "lasso", "groups": "subject"}, "cannot allow for grouped rows.*'dcmb'"),
        ({"method": "posterior"}, "same subject.*cannot allow.*groups=False"),
    ],
)
def test_bad_roles_are_refused_with_the_remedy(rng, named, message):
    table = clinic(rng)
    table = table.assign(censored=table.u > 0, colour=np.where(table.v > 0, "red", "blue"))
    with pytest.raises(mbcore.InputError, match=message):
        mbcore.select(table, "y", **{"method": "dcmb", **named})


@pytest.mark.parametrize("case", ["found", "labels", "series", "censored"])
def test_the_roles_are_stated_and_repeated_by_the_generated_code(rng, case, tmp_path, monkeypatch):
    table, named = clinic(rng), {}
    if case == "labels":
        named = {"groups": "P" + table.pop("subject").astype(str)}
    elif case == "series":
        table, named = delayed(rng), {"lags": 3, "time": "t"}
    elif case == "censored":
        table, named = table.assign(y=np.exp(table.y), died=table.w > 0), {"event": "died"}
    monkeypatch.chdir(tmp_path)
    table.to_csv("table.csv", index=False)
    result = mbcore.select(mbcore.read_table("table.csv"), "y", **named)
    stated = json.loads(json.dumps(result.to_dict()))["row_roles"]
    assert [role["sentence"] for role in stated.values()] == result.notes[: len(stated)] != []
    code, names = script(result), {}
    assert result.notes[0][:40] in code
    exec(code, names)
    assert names["result"].data.roles.sentences == result.data.roles.sentences
