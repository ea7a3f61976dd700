"""Tiers and edges, in Python and in Tetrad's format."""

import io

import pytest

from mbcore import InputError
from mbcore.data.knowledge import Knowledge
from mbcore.reading.knowledge import knowledge_text, read_knowledge


def read(text, names=None):
    return read_knowledge(io.BytesIO(text.encode()), names)


def test_a_column_in_no_tier_may_come_anywhere():
    known = Knowledge([["a"], "b", ["c"]], forbidden=[("a", "c")], required=[("d", "b")])
    forbidden, required = known.matrices("abcd")
    assert forbidden.astype(int).tolist() == [[0, 0, 1, 0], [1, 0, 0, 1], [1, 1, 0, 0], [0] * 4]
    assert forbidden.tolist() == [[known.forbids(x, y) for y in "abcd"] for x in "abcd"]
    assert required.sum() == required[3, 1] == 1


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"tiers": [["a"], ["a", "b"]]}, "two tiers"),
        ({"tiers": "a"}, "lists of columns"),
        ({"forbidden": ("a", "b")}, "pairs"),
        ({"required": [("a", "a")]}, "pairs"),
        ({"forbidden": [("a", "b")], "required": [("a", "b")]}, "both required and forbidden"),
        ({"required": [("a", "b"), ("b", "a")]}, "in a circle"),
        ({"tiers": ["a", "b", "c"], "required": [("c", "x"), ("x", "a")]}, "back in time"),
    ],
)
def test_faulty_knowledge_is_named(parts, cause):
    with pytest.raises(InputError, match=cause):
        Knowledge(**parts)


def test_published_files_are_read(reference):
    known = read_knowledge(reference / "knowledge" / "auto_mpg_tiers.txt")
    assert [len(tier) for tier in known.tiers] == [3, 1, 1, 1, 2]
    assert known.forbids("mpg", "weight") and not known.forbids("mpg", "acceleration")


def test_signs_wildcards_groups_and_spaces():
    text = (
        "/knowledge\r\naddtemporal\r\n2 dose.given\n1*- x*\n3 y\nrequiredgroup\nx1 x2\ndose_given"
    )
    known = read(text, ["x1", "x2", "dose given", "y"])
    assert known.tiers == (("x1", "x2"), ("dose given",), ("y",))
    assert set(known.forbidden) == {("x1", "x2"), ("x2", "x1"), ("x1", "y"), ("x2", "y")}
    assert known.required == (("x1", "dose given"), ("x2", "dose given"))


def test_what_is_written_is_read_back():
    known = Knowledge([["a b", 'say "x"'], ["c,d", "#e"]], [("#e", "c,d")], [("a b", "f")])
    assert read(knowledge_text(known)) == read(knowledge_text(known), known.names) == known


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("age,sex\n1,2", "line 1.*addtemporal"),
        ("addtemporal\nage sex", "line 2.*number"),
        ("forbiddirect\nage sex dose", "line 2.*cause"),
        ("addtemporal\n1 aeg", "Line 2.*Did you mean 'age'"),
    ],
)
def test_a_faulty_file_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, ["age", "sex", "dose"])
