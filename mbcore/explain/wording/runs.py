"""Sentences about a whole run, a run inside it, a phase, and where one variable ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from mbcore.explain.wording import boosted
from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.templates import places
from mbcore.methods import registry
from mbcore.methods.fcbf import Redundancies
from mbcore.methods.posterior.marginals import Marginals
from mbcore.networks.truth import true_blanket
from mbcore.trace import Kind, Place, Step
from mbcore.words import counted

if TYPE_CHECKING:
    from mbcore.result import Result

ROLES = {"parent": "parent", "child": "child", "neighbour": "parent or child", "spouse": "spouse"}
"""What each role of a blanket probability is called."""

_FORWARD = "Admit the strongest candidate, drop what it explains away, and repeat."
_BACKWARD = "Challenge each member again, now that all the others are known."
PURPOSES = {
    "IdenCPC forward": _FORWARD,
    "IdenCPC backward": _BACKWARD,
    "ORPC": "OR gives doubtful discards a second chance, from their own side.",
    "ANDPC": "AND asks weak members whether they would choose the target back.",
    "Spouses": "Seek the other parents of the target's children.",
    "Annealing": "Three walks climb the map of k, and sometimes step down to leave a small hill.",
    "MMPC forward": _FORWARD,
    "MMPC backward": _BACKWARD,
    "GetPCD": "Admit the strongest candidate, challenge the members again, and repeat.",
    "HITON-PC": "Take the candidates in order of strength, and challenge each as it arrives.",
    "RecognizePC": "Start from everything, and remove what ever larger sets explain away.",
    "OR rule": "OR takes in each outsider whose own run picks the target.",
    "AND rule": "AND keeps only the members whose own run picks the target back.",
    "Grow": "Add what still tells something, given everything added so far.",
    "Forward run": "Add the strongest, and stop testing whatever looks independent.",
    "Shrink": "Remove what the rest have made needless.",
    "Split": "Tell the parents and children from the rest of the blanket.",
    "Screen": "Narrow the field with small, reliable tests.",
    "Spouse filter": "Collect possible spouses through one neighbour, and thin them out.",
    "Prune": "Challenge the neighbours again, with the spouses' help.",
    "Result": "Gather what remains.",
    "Relevance": "Keep what tells something about the target on its own.",
    "Redundancy": "Drop what only repeats a better feature.",
    "Skeleton": "Cut every edge whose ends some set of variables separates.",
    "Orientation": "Give arrows to the edges whose direction the tests reveal.",
    **boosted.PURPOSES,
}


def opening(result: Result) -> str:
    method, ci = registry.METHODS[result.method], result.problem.ci
    if result.variable is None:
        return f"{named(result.target)} never varies, so there is nothing to find."
    among = counted(len(ci.features(result.variable)), "candidate")
    if ci.n_variables < len(result.data.names):
        among += " (copies and unusable columns apart)"
    judge = counted(result.data.n_rows, "row") if ci.encoding.test.reads_rows else "the oracle"
    return (
        f"Which variables does one need to predict {named(result.target)}? "
        f"{method.title} starts with {among} and {judge}."
    )


def closing(result: Result) -> str:
    """Tell the result, and how it compares with the truth."""
    title, chosen = registry.METHODS[result.method].title, result.features
    found = f"{title} selects {names(chosen, most=6) or 'nothing'} for {named(result.target)}."
    if (truth := result.truth) is None:
        return found
    blanket = true_blanket(truth, result.target)
    missed, false = sorted(blanket - {*chosen}), [n for n in chosen if n not in blanket]
    errors = [
        f"{verb} {names(ns)}" for verb, ns in (("misses", missed), ("wrongly holds", false)) if ns
    ]
    return (
        f"{found} It {', and '.join(errors)}." if errors else f"{found} That is the true blanket."
    )


def entering(step: Step, inner: str, outer: str) -> str:
    """Say why a nested run begins."""
    x, target = named(inner), named(outer)
    if step.kind is Kind.LOOK:
        return f"To find spouses through {x}, run the search again with {x} as the target."
    return f"Neighbours are mutual. So make {x} the target, and see whether its run picks {target}."


def leaving(step: Step, inner: str, outer: str, found: Sequence[str]) -> str:
    """Say what a nested run found."""
    answer = f"From its own side, {named(inner)} finds {names(found, most=6) or 'nothing'}."
    if step.kind is Kind.LOOK:
        return answer
    verdict = "So yes: {} is in that set." if outer in found else "So no: {} is not in that set."
    return f"{answer} {verdict.format(named(outer))}"


def phase(result: Result, steps: Sequence[Step]) -> str:
    """Sum up the steps of one phase by where their variables end."""
    ends = {
        x: step.to
        for step in steps
        if step.to and step.kind is not Kind.STAY_OUT
        for x in step.variables
    }
    groups: dict[Place, list[int]] = defaultdict(list)
    for x, to in ends.items():
        groups[to].append(x)
    parts = [
        f"{names([result.name(x) for x in xs[:3]], len(xs), 3)} to {words.phrase}"
        for place, words in places(result.method).items()
        if (xs := groups[place])
    ]
    done = f"This sends {'; '.join(parts)}." if parts else "No variable moves."
    if steps[0].line.startswith("pc."):
        cuts = sum(len(step.variables) for step in steps if step.line == "pc.cut")
        arcs = {arc for step in steps for arc in step.facts.get("arcs", ())}
        done = (
            f"This cuts {counted(cuts, 'edge')}."
            if cuts
            else f"This directs {counted(len(arcs), 'edge')}."
        )
    if steps[-1].line == "sa.best":
        done = "They choose k_or = {:.2g} and k_and = {:.2g}.".format(*steps[-1].facts["k"])
    title = steps[0].phase
    return f"{PURPOSES.get(title.rstrip(' 0123456789'), f'{title}.')} {done}"


def standing(result: Result, name: str) -> str:
    """Say whether a column is in or out, and as what."""
    x, target = named(name), named(result.target)
    if name in result.spouses:
        via = result.via[name]
        return f"{x} is in, as a spouse of {target}" + (f" through {names(via)}." if via else ".")
    if name in result.recovered:
        return f"{x} is in: it was lost at first, and the OR rule recovered it."
    if name in result.neighbours:
        return f"{x} is in, as a parent or child of {target}."
    if name in result.removed:
        return f"{x} is out: it was admitted at first, and the AND rule removed it."
    return f"{x} is {'in' if name in result.selected else 'out'}."


def aside(result: Result, name: str) -> str | None:
    """Tell the fate of a column that the method never judged, if this is one."""
    problem, x = result.problem, named(name)
    if name == result.target:
        return f"{x} is the target, so it is never a feature."
    if name in problem.settings["exclude"]:
        return f"{x} is out because you excluded it."
    if name in result.kept:
        return f"{x} is in because you asked to keep it. It was never tested."
    if name in result.target_copies:
        fate = "is in" if name in result.selected else "could stand in for the copy selected"
        return f"{x} {fate}: it repeats {named(result.target)} exactly, which usually means a leak."
    variable = problem.ci.encoding.variable(name)
    if variable in problem.ci.kept and variable not in problem.kept_names:
        return f"{x} is out: it is part of the past, which every feature has to improve on."
    if variable in problem.ci.kept:
        return f"{x} is out: it is an exact copy of {named(result.name(variable))}, which you kept."
    if variable is None:
        reason = result.data.left_out.get(name, "it never varies in these rows").rstrip(".")
        return f"{x} is out: it was never a candidate ({reason})."
    return f"{x} is out: {named(result.target)} never varies." if result.variable is None else None


def copied(name: str, original: str, selected: bool) -> str:
    fate = "is in, so either would do" if selected else "is out too"
    return f"{named(name)} is an exact copy of {named(original)}, which ran for both and {fate}."


def ranked(result: Result, name: str) -> str | None:
    """Give a feature's probability or score, if the method has one."""
    if (probabilities := result.probabilities) and name in probabilities:
        roles = result.details_as(Marginals).roles.get(name, {})
        parts = [f"as a {ROLES[role]} {p:.2f}" for role, p in roles.items() if p >= 0.005]
        split = f" ({', '.join(parts)})" * bool(parts)
        return f"Its probability of being in the blanket is {probabilities[name]:.3f}{split}."
    if not (scores := result.scores) or name not in scores:
        return None
    method = registry.METHODS[result.method]
    # A share of the loss is told with the losses themselves.
    score = "" if method.scores_are_shares else f"scores it {scores[name]:.4g}, "
    rank = f"ranks it {list(scores).index(name) + 1:,} of {len(scores):,}"
    said = f"{method.title} {score}{rank}, and selects {len(result.selection.members):,}."
    covers = result.details if isinstance(result.details, Redundancies) else {}
    x = result.problem.ci.encoding.variable(name)
    if x is not None and (cover := covers.get(x)) is not None:
        said += (
            f" It is closer to {named(result.name(cover))} than to the target, so it is redundant."
        )
    return said


UNVERIFIED = "It is unverified: there are too few rows to test it given any other member."
NEVER_CHOSEN = "No step ever chose it. The test below is of it against all that was selected."
