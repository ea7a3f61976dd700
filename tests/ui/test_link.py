"""The link reader is a pure function: whatever it is given, it returns usable settings."""

from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mbcore import METHODS
from mbcore.networks.bundled import NETWORKS
from mbcore.ui.shell import link
from mbcore.ui.shell.link import OPTIONS, Settings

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
}
sampled = {"rows": st.integers(*link.ROWS), **common}
reading = st.dictionaries(names, st.booleans() | names, max_size=2)
any_settings = st.one_of(
    st.builds(Settings, data=st.sampled_from(list(NETWORKS)), **sampled),
    st.builds(Settings, data=st.just("typed"), network=names, **sampled),
    st.builds(Settings, data=st.just("bif"), hash=hashes, **sampled),
    st.builds(Settings, data=st.just("table"), hash=hashes, reading=reading, **common),
)


@quick
@given(any_settings)
def test_settings_survive_a_trip_through_an_address(chosen):
    address = urlencode(link.write(chosen), doseq=True)

    assert link.read(parse_qs(address)) == (chosen, {}, [])


AWKWARD = ["NaN", "Infinity", "1e999", "-1", "9" * 5000, "9" * 400, "[" * 5000, "[]", "{}", "null"]
KNOWN = [*vars(Settings()), *OPTIONS, *(option.name for option in OPTIONS.values())]


@quick
@given(
    st.dictionaries(
        st.sampled_from(KNOWN) | names,
        st.lists(st.sampled_from([*AWKWARD, "table", "typed", "²"]) | st.text(), max_size=2),
    )
)
def test_any_link_gives_settings_that_need_no_further_repair(query):
    read, _, _ = link.read(query)

    assert read.method in METHODS
    assert read.data in (*NETWORKS, "table", "bif", "typed")
    assert link.read(link.write(read))[2] == []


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

    assert link.read(parse_qs(stored)) == (expected, {"step": "12"}, [])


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
    ],
)
def test_a_fault_costs_only_its_own_setting_and_is_named(fault):
    read, _, problems = link.read(parse_qs(f"v=1&seed=9&{fault}"))

    assert read == Settings(seed=9)
    assert len(problems) == 1 and fault.partition("=")[0] in problems[0]


def test_another_version_is_not_guessed_at():
    read, own, problems = link.read(parse_qs("v=2&data=alarm&step=3"))

    assert (read, own) == (link.OPENING, {})
    assert "another version" in problems[0]


def test_one_word_means_each_method_s_own_option():
    read, _, _ = link.read(parse_qs("method=posterior&threshold=0.7"))

    assert read.options == {"posterior.threshold": 0.7}
