"""Properties of the readers: good files round-trip, and damaged ones never crash."""

import io
from contextlib import suppress

import networkx as nx
import numpy as np
import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mbcore import InputError, load_network, parse_network, read_graph, read_table
from mbcore.networks.editor import EXAMPLE
from tests.networks.test_graph_files import BIF, WRITERS
from tests.reading.test_reading import SAVED

quick = settings(
    max_examples=150, deadline=None, derandomize=True, database=None, phases=[Phase.generate]
)
PIECES = [*(bytes([c]) for c in b'\n\r\t ,;|"(){}#-.:=0a\0\xff'), b"", b"->", b"1e999", b"nan"]


def damaged(originals):
    return st.integers(0, len(originals) - 1).flatmap(lambda i: _damaged(originals[i]))


@st.composite
def _damaged(draw, content):
    content = content.encode() if type(content) is str else content
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(content)))
        cut = draw(st.sampled_from([0, 0, 1, 3, 40, 10**6]))
        content = content[:at] + draw(st.sampled_from(PIECES)) + content[at + cut :]
    return io.BytesIO(content)


@quick
@given(
    kinds=st.lists(st.sampled_from(["float", "code", "word"]), min_size=2, max_size=5),
    sep=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    gaps=st.sampled_from([0, 0.2]),
    n=st.integers(20, 200),
)
def test_a_written_table_reads_back(kinds, sep, decimal, encoding, gaps, n):
    rng = np.random.default_rng(n)
    make = {
        "float": lambda: rng.normal(0, 500, n).round(2),
        "code": lambda: rng.choice([-1.0, 3.0, 70.0], n),
        "word": lambda: rng.choice(["a b", "é", 'say "hi"', "x, y; z", "None", "=1+1"], n),
    }
    frame = pd.DataFrame({f"{kind}_{i}": make[kind]() for i, kind in enumerate(kinds)})
    frame = frame.mask(rng.random(frame.shape) < gaps)
    text = frame.to_csv(index=False, sep=sep, decimal=decimal, na_rep="NA")

    found = read_table(io.BytesIO(text.encode(encoding))).to_frame()

    pd.testing.assert_frame_equal(found.astype(object), frame.astype(object))


@quick
@given(damaged([save() for save in SAVED.values()]))
def test_a_damaged_table_is_read_or_refused(file):
    with suppress(InputError):
        data = read_table(file)
        assert data.to_frame().shape == (data.n_rows, len(data.names))


@quick
@given(damaged([write(parse_network(EXAMPLE).graph) for write in WRITERS.values()]))
def test_a_damaged_graph_is_acyclic_or_refused(file):
    with suppress(InputError):
        assert nx.is_directed_acyclic_graph(read_graph(file))


@quick
@given(damaged([BIF]), damaged([EXAMPLE]))
def test_a_damaged_network_is_sound_or_refused(bif, typed):
    for read in (lambda: load_network(bif), lambda: parse_network(typed.read().decode("latin-1"))):
        with suppress(InputError):
            network = read()
            assert all(np.allclose(v.table.sum(-1), 1) for v in network.variables.values())
            assert network.sample(5).n_rows == 5
