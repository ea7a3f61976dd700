"""What a newcomer meets: readable openings, no empty views, and messages in the page's words."""

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import mbcore
from mbcore.paths import site
from mbcore.ui.shell import text
from mbcore.ui.tune.annealing import HILLY
from mbcore.view.charts import scores
from mbcore.view.graph import layout
from mbcore.view.graph.blanket import Blanket


def page(name, **query):
    app = AppTest.from_file(str(site() / "app.py"), default_timeout=120)
    app.switch_page(f"pages/{name}.py").query_params.update(v="1", **query)
    return app.run()


@pytest.mark.parametrize("name", ["andes", "pigs"])
def test_a_large_network_opens_on_a_blanket_that_fits_the_picture(name):
    target = page("Lessons", data=name).session_state["mb.settings"].target
    assert 5 < len(mbcore.load_network(name).blanket(target)) < layout.IN_VIEW


def test_a_flat_map_offers_one_on_which_walks_take_and_refuse_worse_moves():
    app = page("Tune", view="walks")
    next(b for b in app.button if "hilly" in b.label).click().run()
    assert app.session_state["mb.settings"].target == HILLY["target"]
    assert not [b for b in app.button if "hilly" in b.label]
    data = mbcore.load_network(HILLY["data"]).sample(HILLY["rows"], HILLY["seed"])
    result = mbcore.select(data, HILLY["target"], "sa-dcmb", seed=HILLY["seed"])
    assert np.ptp(result.details.scores) > 1
    assert {"sa.accept", "sa.refuse"} <= {step.line for step in result.trace.steps}


def test_a_method_without_steps_shows_its_scores():
    assert len(page("Steps", method="relieff").get("plotly_chart")) == 1
    result = mbcore.select(mbcore.load_network("lucas").sample(500, 0), "Lung_cancer", "relieff")
    figure = scores.bars(Blanket(result), "score", dark=False)
    names = figure.layout.yaxis.ticktext
    drawn = {names[y]: x for bars in figure.data for x, y in zip(bars.x, bars.y, strict=True)}
    assert drawn == result.scores


def test_a_message_names_an_option_as_the_page_does():
    assert text.message("Set `sep`, not `mine`.") == text.plain("Set “Separator”, not `mine`.")
