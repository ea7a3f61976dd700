"""What the Compare page does without a browser."""

import re

from streamlit.testing.v1 import AppTest

from mbcore.methods.registry import METHODS
from mbcore.paths import site
from mbcore.ui.shell import link


def opened(**params):
    app = AppTest.from_file(site() / "app.py", default_timeout=120).switch_page("pages/Compare.py")
    app.query_params.update({"v": "1", **params})
    return app.run()


def test_a_refusal_is_explained_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    app = opened(methods="dcmb,fcbf", test="oracle", sizes="250", seeds="1", results="r.jsonl")

    assert not app.exception and not list(tmp_path.iterdir())
    assert any("FCBF" in caption.value and "no oracle" in caption.value for caption in app.caption)


def test_no_methods_is_a_prompt():
    assert "at least one method" in opened(methods="none").info[0].value


def test_no_parameter_of_the_page_is_taken_for_a_methods_option():
    source = "".join(
        path.read_text("utf-8") for path in (site() / "mbcore/ui/compare").glob("*.py")
    )
    names = re.findall(
        r'(?:linked|one|several)\("(\w+)"|(?:_pick|switch)\("[^"]+", "(\w+)"', source
    )

    assert len(names) > 10
    assert not [n for pair in names for n in pair if any(link.full_name(n, m) for m in METHODS)]
