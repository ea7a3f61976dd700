"""Tables whose rows are not independent cases. The target is `y`."""

import numpy as np
import pandas as pd


def normal(rng, rows, names):
    return pd.DataFrame(rng.normal(size=(rows, len(names))), columns=list(names))


def clinic(rng, patients=120):
    """Two to twelve visits each. `a` and `u` matter; `a` to `f` describe the patient."""
    who = np.repeat(np.arange(patients), rng.integers(2, 13, patients))
    table = normal(rng, patients, "abcdef").iloc[who].reset_index(drop=True)
    table = table.join(normal(rng, len(who), "uvw")).assign(subject=who + 1)
    own = rng.normal(size=patients)[who]
    return table.assign(y=1.2 * table.a + 0.5 * table.u + own + rng.normal(0, 0.6, len(who)))


def autoregressive(rng, rows, names, memory):
    return normal(rng, rows, names).ewm(alpha=1 - memory, adjust=False).mean() / (1 - memory)


def walks(rng, rows=400):
    """`a` drives the target, and all of them wander."""
    table = normal(rng, rows, "abcdefgh").cumsum()
    days = pd.date_range("2020-03-01", periods=rows)
    return table.assign(y=0.8 * table.a + rng.normal(size=rows).cumsum(), day=days)


def delayed(rng, rows=600):
    """The target remembers itself, and answers to `a` two steps later."""
    table, y = autoregressive(rng, rows, "abcde", 0.6), np.zeros(rows)
    push = 0.7 * table.a.shift(2, fill_value=0).to_numpy() + rng.normal(size=rows)
    for t in range(1, rows):
        y[t] = 0.5 * y[t - 1] + push[t]
    return table.assign(y=y, t=np.arange(rows))


def seasons(rng, rows=400):
    """All columns share a trend and a yearly cycle, and only `a` matters."""
    week = np.arange(rows)
    shape = 2 * np.sin(2 * np.pi * week / 52.18) + week / 150
    table = normal(rng, rows, "abcdef").add(shape, axis=0)
    weeks = pd.date_range("2015-01-05", periods=rows, freq="7D")
    return table.assign(y=0.6 * table.a + shape + rng.normal(size=rows), week=weeks)
