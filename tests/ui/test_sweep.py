"""No page shows a stack trace, whatever the bundled data, method and settings."""

import json
import os
import random

import pytest
from streamlit.testing.v1 import AppTest

from mbcore import METHODS, load_network, select
from mbcore.methods.registry import COMMON
from mbcore.networks.bundled import NETWORKS
from mbcore.paths import site
from mbcore.ui.explore import parts
from mbcore.ui.shell import controls
from mbcore.ui.shell.navigation import PAGES

ROUNDS = int(os.environ.get("MBCORE_SWEEP", "1"))
"""Each round runs every method once. Set more for a longer search."""
SMALL = ("lucas", "asia", "sachs", "child")
# The far end of these is a long wait, not an edge case.
EFFORT = ("sweeps", "chains", "refinements", "candidates", "max_parents", "inner_folds")


def run(page, **query):
    app = AppTest.from_file(str(site() / "app.py"), default_timeout=120)
    app.query_params.update({"v": "1", **{name: str(value) for name, value in query.items()}})
    app.switch_page(PAGES[page][0]).run()
    assert not app.exception, (page, query, app.exception[0].stack_trace, app.exception[0].value)
    return app


def extreme(option, rng):
    ends = [option.low] if option.name in EFFORT else [option.low, option.high]
    ends = [True, False] if option.type is bool else [option.type(e) for e in ends if e is not None]
    value = rng.choice(
        [*option.choices, *ends, *([None] if option.none else [])] or [option.default]
    )
    return value if isinstance(value, str) else json.dumps(value)


@pytest.mark.parametrize("round_", range(ROUNDS))
@pytest.mark.parametrize("method", METHODS)
def test_extreme_settings(method, round_):
    rng = random.Random(f"{method} {round_}")
    data = rng.choice(SMALL)
    options = [o for o in (*COMMON, *METHODS[method].options) if o.name != "seed"]
    query = {option.name: extreme(option, rng) for option in options}
    target, keep, exclude = rng.sample(list(load_network(data).graph), 3)
    query |= {"data": data, "rows": rng.choice([10, 40, 300]), "method": method, "target": target}
    query |= rng.choice([{}, {"keep": keep, "exclude": exclude}])

    run("Explore", tab=rng.choice(list(parts.TABS)), **query)
    app = run(rng.choice(list(PAGES)[1:]), **query)

    assert not [notice.value for notice in app.warning if "link" in notice.value]


@pytest.mark.parametrize("data", NETWORKS)
def test_every_network(data):
    rng = random.Random(data)
    target = rng.choice(list(load_network(data).graph))

    app = run("Explore", data=data, rows=300, target=target, view="all", k_or=1, k_and=1)

    assert app.sidebar.selectbox[1].value == target


def test_a_constant_target_gets_a_message():
    assert len(load_network("asia").sample(10, 0).to_frame()["asia"].unique()) == 1

    app = run("Explore", data="asia", rows=10, target="asia")

    assert "constant" in app.error[0].value


def test_unverified_members_stand_apart_with_what_to_do():
    unverified = select(load_network("alarm").sample(50, 0), "HR", "dcmb").unverified

    app = run("Explore", data="alarm", rows=50, target="HR")

    assert unverified and all(name in app.warning[0].value for name in unverified)
    assert "Add rows" in app.warning[0].value


def test_an_empty_blanket_has_its_reason():
    app = run("Explore", target="Born_an_Even_Day")

    assert any("nothing is linked to" in words.value for words in app.markdown)


def test_every_method_has_its_controls_and_draws_what_select_returns():
    app = run(
        "Explore",
        data="child",
        rows=400,
        seed=3,
        alpha=0.05,
        exclude="Age",
        keep="XrayReport",
        target="Disease",
    )
    data = load_network("child").sample(400, 3)
    settings = {"seed": 3, "alpha": 0.05, "exclude": ["Age"], "keep": ["XrayReport"]}
    for name, method in METHODS.items():
        app.session_state["mb.more"] = True
        app.sidebar.selectbox[2].set_value(name).run()

        drawing = json.loads(app.get("bidi_component")[3].proto.json)["panels"][0]
        drawn = {
            n["name"] for n in drawing["nodes"] if {"correct", "false_positive"} & {*n["marks"]}
        }
        assert drawn == set(select(data, "Disease", name, **settings).selected), name
        labels = [getattr(element, "label", "") for element in app.sidebar]
        for option in method.options:
            assert option.name == "seed" or controls.label_of(option) in labels
