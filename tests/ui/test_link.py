"""The link reader is a pure function: whatever it is given, it returns usable settings."""

from dataclasses import replace
from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mbcore import METHODS, Knowledge
from mbcore.networks.bundled import NETWORKS
from mbcore.ui.shell import link
from mbcore.ui.shell.settings import OPENING, OPTIONS, File, Settings

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
names = st.text(min_size=1, max_size=12)
name_lists = st.lists(names, max_size=3, unique=True).map(tuple)
hashes = st.text("0123456789abcdef", min_size=16, max_size=16)


def values(option):
    if option.choices:
        usual = st.sampled_from(option.choices)
    elif option.type is bool:
        usual = st.booleans()
    elif option.type is int:
        usual = st.integers(option.low, option.high or 10**9)
    else:
        usual = st.floats(option.low, option.high or 1e9)
    return st.none() | usual if option.none else usual


common = {
    "seed": st.integers(*link.SEEDS),
    "target": names,
    "method": st.sampled_from(list(METHODS)),
    "options": st.fixed_dictionaries({}, optional={n: values(o) for n, o in OPTIONS.items()}),
    "exclude": name_lists,
    "keep": name_lists,
    "groups": st.sampled_from([None, False]) | names,
    "time": st.sampled_from([None, False, True]) | names,
    "lags": st.integers(0, 100),
    "event": st.none() | names,
    "environment": st.none() | names,
    "knowledge": name_lists.map(
        lambda n: Knowledge(n, [n[:2]] if n[1:] else [], [n[1:]] if n[2:] else [])
    ),
    "pages": st.just({"Steps": {"step": "3"}}),
}
sampled = {
    "rows": st.integers(*link.ROWS),
    "hidden": name_lists,
    "interventions": st.dictionaries(names, st.none() | names | st.floats(-9, 9), max_size=2),
    **common,
}
reading = st.dictionaries(names, st.booleans() | names, max_size=2)
files = st.builds(File, hashes, names, hashes)
tables = {"file": files, "truth": st.none() | files, "reading": reading, **common}
any_settings = st.one_of(
    st.builds(Settings, data=st.sampled_from(list(NETWORKS)), **sampled),
    st.builds(Settings, data=st.just("typed"), network=names, **sampled),
    st.builds(Settings, data=st.just("bif"), file=files, **sampled),
    st.builds(Settings, data=st.just("table"), **tables),
    st.builds(Settings, data=st.just("table"), **tables | {"method": st.just("auto")}),
)


def read(address):
    return link.read(parse_qs(address), "Steps")


@quick
@given(any_settings)
def test_settings_survive_a_trip_through_an_address(chosen):
    address = urlencode(link.write(chosen, "Steps"), doseq=True)

    assert read(address) == (chosen, [])


AWKWARD = ["NaN", "Infinity", "1e999", "-1", "9" * 5000, "9" * 400, "[" * 5000, "[]", "{}", "null"]
KNOWN = [
    "v",
    "hash",
    "tiers",
    "required",
    "off",
    *vars(Settings()),
    *OPTIONS,
    *(option.name for option in OPTIONS.values()),
]


@quick
@given(
    st.dictionaries(
        st.sampled_from(KNOWN) | names,
        st.lists(st.sampled_from([*AWKWARD, "table", "typed", "²"]) | st.text(), max_size=2),
    )
)
def test_any_link_gives_settings_that_need_no_further_repair(query):
    found, _ = link.read(query, "Steps")

    assert found.method in METHODS or (found.method, found.data) == ("auto", "table")
    assert found.data in (*NETWORKS, "table", "bif", "typed")
    assert link.read(link.write(found, "Steps"), "Steps")[1] == []


def test_a_version_1_link_opens():
    stored = (
        "v=1&data=alarm&rows=500&seed=7&target=HR&method=dcmb&alpha=0.05&k_or=0.25&k_and=1"
        "&max_conditioning=null&mici.threshold=0.02&exclude=CO&exclude=BP&keep=TPR&step=12"
    )
    options = {"alpha": 0.05, "dcmb.k_or": 0.25, "dcmb.k_and": 1.0}
    options |= {"max_conditioning": None, "mici.threshold": 0.02}
    expected = Settings(
        "alarm", rows=500, seed=7, target="HR", options=options, exclude=("CO", "BP"), keep=("TPR",)
    )

    assert read(stored) == (replace(expected, pages={"Steps": {"step": "12"}}), [])


def test_a_version_1_link_keeps_its_defaults():
    network, table = read("v=1&data=lucas")[0], read(f"v=1&data=table&hash={'a' * 16}")[0]

    assert (network.method, network.rows, network.seed, network.options) == ("dcmb", 1000, 0, {})
    assert (table.method, table.roles) == ("dcmb", {"groups": False, "time": False})
    assert read(f"v=2&data=table&hash={'a' * 16}")[0].method == "auto"


@pytest.mark.parametrize(
    "fault",
    [
        "data=/etc/x.bif",
        "data=table",
        "rows=0",
        "k_or=2",
        "method=best",
        "threshold=1e999",
        "reading=3",
        "tiers=3",
        "forbidden=[1]",
        "interventions=[]",
    ],
)
def test_a_fault_costs_only_its_own_setting_and_is_named(fault):
    found, problems = read(f"v=1&seed=9&{fault}")

    assert found == Settings(seed=9, pages={"Steps": {}})
    assert len(problems) == 1 and fault.partition("=")[0] in problems[0]


def test_another_version_is_not_guessed_at():
    found, problems = read("v=3&data=alarm&step=3")

    assert found == OPENING and "another version" in problems[0]


def test_one_word_means_each_method_s_own_option():
    assert read("method=posterior&threshold=0.7")[0].options == {"posterior.threshold": 0.7}
