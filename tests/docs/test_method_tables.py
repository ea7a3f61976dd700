"""The methods page is current, and the rivals are as accurate as CausalFS."""

from statistics import fmean

import pytest

from docs import method_tables
from docs.method_tables import CAUSALFS, PAGE, refreshed

STALE = "Run python docs/method_tables.py"


@pytest.fixture(scope="module")
def scores(reference):
    return method_tables.f1_scores(reference, shuffle=False)


def test_the_page_matches_the_registry():
    page = PAGE.read_text("utf-8")
    assert page == refreshed(page, method_tables.from_registry()), STALE


def test_the_page_has_the_measured_f1(scores, reference):
    shuffled = method_tables.f1_scores(reference, shuffle=True)
    page = PAGE.read_text("utf-8")
    assert page == refreshed(page, method_tables.from_scores(shuffled, scores)), STALE


def test_mean_f1_is_close_to_that_of_causalfs(scores):
    for method, theirs in CAUSALFS.items():
        assert fmean(scores[method]) >= fmean(theirs) - 0.015, method
