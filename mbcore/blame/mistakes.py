"""The steps at which a run goes wrong, where the true graph is known."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mbcore.blame import blame
from mbcore.blame import wording as blame_wording
from mbcore.explain.evidence import history, last_move
from mbcore.networks.truth import true_blanket, true_neighbours
from mbcore.trace import INSIDE, Kind, Place, Trace

if TYPE_CHECKING:
    from mbcore.result import Result

_MOST_BLAMED = 40


def mistakes(result: Result, trace: Trace, whole: bool) -> dict[int, dict[str, Any]]:
    """Map the place of each step that errs to a sentence, and the variables that it wrongs.

    A step errs if it drops a true neighbour, lets in an outsider that only AND could remove
    again, or, in the `whole` run rather than a nested one, is the last word on a lost spouse.
    """
    truth = result.truth
    if truth is None or trace.target < 0:
        return {}
    target, words = result.name(trace.target), blame_wording
    neighbours, blanket = true_neighbours(truth, target), true_blanket(truth, target)
    selected = trace.selected()
    removed = [step.variables[0] for step in trace.steps if step.kind is Kind.REMOVE]
    known = (result.problem.ci.encoding.variable(n) for n in blanket if n in result.data.names)
    members = {x for x in known if x is not None and result.name(x) in blanket}
    blamed = blame(result) if whole and len(selected) <= _MOST_BLAMED else {}

    places = {id(step): i for i, step in enumerate(trace.steps)}
    found: dict[int, dict[str, Any]] = {}
    for x in sorted({*members, *selected, *removed} - {trace.target}):
        name, steps = result.name(x), history(trace, x)
        if name not in blanket:
            step, text = last_move([s for s in steps if s.to in INSIDE]), words.let_in(name, target)
        elif name in neighbours:
            outs = [s for s in steps if s.to not in (*INSIDE, Place.CANDIDATE)]
            # A method that grows one set tries its discards again, so that only the last counts.
            again = x in selected and not any(s.kind in (Kind.RECOVER, Kind.SPOUSE) for s in steps)
            step, text = None if again else last_move(outs), words.lost(name, target)
        else:
            step = steps[-1] if steps and name in blamed else None
            text = words.missed(name, target)
        if step:
            if name in blamed and (name not in neighbours or step.nested):
                text = f"{text} {words.cause(blamed[name], briefly=True)}"
            found.setdefault(places[id(step)], {"mistake": text, "wronged": []})["wronged"].append(
                name
            )
    return found
