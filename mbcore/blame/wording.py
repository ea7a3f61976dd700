"""Sentences about mistakes: their causes, and what would repair them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mbcore.explain.wording import tests
from mbcore.explain.wording.phrases import named, names
from mbcore.methods import registry

if TYPE_CHECKING:
    from mbcore.blame import Blame
    from mbcore.blame.repairs import Repair

ERRORS = {
    "false_negative": "{X} is a false negative: it is in the true blanket, and was missed.",
    "false_positive": "{X} is a false positive: it is not in the true blanket.",
}

LINKS = {
    "and": "The AND rule removed {Z}, whose own run had lost the link.",
    "or": "The OR rule recovered {Z}, whose own run had kept a false link.",
    "child": "A spouse is found through a shared child, and {Z} was lost.",
    "unseen": "It was sought next to the shared child {Z}, whose own run had lost it.",
    "blocker": "Removing it takes {Z}, which was not among the members.",
    "late": "Removing it takes {Z}, which was lost until after the members had been challenged.",
    "separator": "The spouse test built on a set that never really separated {Z}.",
    "false child": "It came in as a spouse through {Z}, which is no true neighbour.",
    "false parent": "It came in through {Z}, whose own run had wrongly kept it.",
    "copy": "In these rows it is an exact copy of {Z}.",
}

FINDINGS = {
    "wrong": "A test went wrong. It found that {claim}, but in the true graph {truth}.",
    "undecided": "{claim}. {figures}",
    "determined": "In these rows {fixed} follows exactly from {given}, so no test can see "
    "the link: it found that {claim}, though {truth}.",
    "cap": "Separating them takes {size} variables ({given}), and the cap allows {cap}.",
    "constant": "A column that never varies cannot be tested. More rows might vary it.",
    "copy": "No test can tell two copies apart.",
    "kept": "You asked to keep it.",
    "hidden link": "It is linked through a hidden variable, and shares no child that can be seen.",
    "no tests": "{method} goes by scores, not by tests, so no one test is at fault.",
    "no spouses": "{method} does not look for spouses, which tell nothing until a child is known.",
    "relevant": "It does tell something about {T}, and {method} asks no more than that.",
    "rule": "No test went wrong: {method}'s own rule dropped it.",
    "full": "The rows ran out: one more member would leave five rows a cell or fewer.",
    "set untried": "A test would have shown that {claim}, but {method} never tried that set.",
    "spouse untried": "No test went wrong: {method} never tested it given the shared child.",
    "descendant": "No test went wrong: no set of the members can separate them, because that "
    "takes a spouse or another outsider, and {method} tries only members.",
    "other collider": "No test went wrong: knowing that neighbour does open a path between them, "
    "but not as their shared child.",
}


def error(blame: Blame) -> str:
    return ERRORS[blame.error].format(X=named(blame.name))


def cause(blame: Blame, briefly: bool = False) -> str:
    """Follow an error back to its first cause."""
    result, finding = blame.result, blame.finding
    links = [LINKS[link].format(Z=named(name)) for link, name in finding.chain]
    if briefly:
        return " ".join([*links[:1], f"Cause: {finding.cause}."])
    fields: dict[str, object] = {
        "T": named(result.target),
        "method": registry.METHODS[result.method].title,
        "cap": result.problem.ci.cap,
    }
    if evidence := finding.evidence:
        fixed = evidence.determined() if finding.how == "determined" else None
        fields |= {
            "claim": tests.claim(evidence),
            "truth": tests.truth(evidence),
            "figures": tests.figures(evidence),
            "given": names(evidence.names[2], most=6),
            "size": len(evidence.given),
            "fixed": "" if fixed is None else named(result.name(fixed)),
        }
    return " ".join([*links, FINDINGS[finding.how].format(**fields)])


def repair(found: Repair) -> str:
    rule = found.option.removeprefix("k_").upper()
    if found.raised:
        return f"{rule} repairs it from {found.option} = {found.k:.4g}."
    return f"Less {rule} repairs it: lower {found.option} to {found.k:.4g}."


def remedy(blame: Blame) -> str:
    """Say whether OR or AND would put an error right, and from which k."""
    if blame.finding.how == "kept":
        return ""
    said = " ".join(map(repair, blame.repairs)) or "Neither OR nor AND alone repairs it, at any k."
    if blame.start is blame.result:
        return said
    if (blame.name in blame.start.selected) != (blame.name in blame.result.selected):
        return "DCMB gets it right on these rows, with no correction."
    return f"Uncorrected DCMB makes the same error. {said}"


def told(blame: Blame) -> list[str]:
    return list(filter(None, [error(blame), cause(blame), remedy(blame)]))


def lost(x: str, target: str) -> str:
    return f"A mistake: {named(x)} is a true neighbour of {named(target)}, and is lost here."


def let_in(x: str, target: str) -> str:
    return f"A mistake: {named(x)} is not in the true blanket of {named(target)}."


def missed(x: str, target: str) -> str:
    return f"A mistake: {named(x)} is a true spouse of {named(target)}, and is lost here."
