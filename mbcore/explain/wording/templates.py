"""The wording of decisions. `decisions._Parts` supplies the fields.

A pair is for one variable and for several. A function chooses by the step's facts.
"""

from collections.abc import Callable
from typing import NamedTuple

from mbcore.explain.wording import boosted
from mbcore.methods.annealing import COLDEST
from mbcore.trace import Kind, Place, Step

Template = str | tuple[str, str]


class PlaceName(NamedTuple):
    title: str
    symbol: str
    phrase: str


def places(method: str) -> dict[Place, PlaceName]:
    """Name the places, in the order in which the player shows them."""
    dual = method in ("dcmb", "sa-dcmb")
    return {
        Place.CANDIDATE: PlaceName("Candidates", "", "the candidates"),
        Place.MEMBER: PlaceName("Neighbours", "CPC", "CPC")
        if dual
        else PlaceName("Members", "", "the members"),
        Place.SPOUSE: PlaceName("Spouses", "", "the spouses"),
        Place.OR_RANK: PlaceName("In doubt", "or_rank", "or_rank"),
        Place.STAND_IN: PlaceName("Stand-ins", "", "the stand-ins"),
        Place.DISCARDED: PlaceName("Discarded", "", "the discarded"),
    }


MOVES = {
    Place.CANDIDATE: ("It is a candidate again.", "They are candidates again."),
    Place.MEMBER: ("It joins {}.", "They join {}."),
    Place.SPOUSE: ("It joins {}.", "They join {}."),
    Place.OR_RANK: ("It waits in {} for a second look.", "They wait in {} for a second look."),
    Place.STAND_IN: ("It becomes a stand-in.", "They become stand-ins."),
    Place.DISCARDED: ("It is discarded.", "They are discarded."),
}


def _cut(step: Step) -> Template:
    order, what = {
        "or": ("The doubtful discards are ranked, nearest miss first", "doubtful discard"),
        "and": ("The members are ranked, weakest first", "member"),
    }[rule := step.facts["rule"]]
    if not step.facts["ranked"]:
        return f"There is no {what} for {rule.upper()} to re-check."
    return f"{order}. At k_{rule} = {{k:.3g}}, {rule.upper()} re-checks {{head}}."


def _collider(step: Step) -> Template:
    found = "{ends} are not joined, and what separates them leaves out {X}: it is a common effect"
    return found + (", so {arrows}." if step.facts["arcs"] else ", but other colliders disagree.")


def _meek(step: Step) -> Template:
    reason = {1: "make a new collider", 2: "close a cycle"}.get(
        step.facts["rule"], "force a cycle or a new collider"
    )
    return f"The edge must run {{arrows}}: the other way would {reason} (Meek's rule {{rule}})."


def _split(step: Step) -> Template:
    if not step.facts["rows"]:
        return "No rows can be held out, so every setting of k scores the same."
    how = "in {folds} folds " if step.facts["folds"] else ""
    return (
        f"Each cell is one setting of k. Its score, J, is how well its blanket predicts {{T}} {how}"
        "on {rows:,} held-out rows. Three walks look for a high one."
    )


def _stop(step: Step) -> Template:
    cold = step.facts["temperature"] <= COLDEST
    return "Walk {ordinal} ends at {setting}: " + (
        "it has cooled." if cold else "no neighbour is open."
    )


_PEAK = (
    "Every neighbour is worse: this is a local optimum. The best of them loses {loss:.1f} points"
)

BY_KIND: dict[Kind, Template | Callable[[Step], Template]] = {
    Kind.DISCARD: ("{claim}. {moves}", "{X} tell {nothing}. {moves}"),
    Kind.ADMIT: ("{claim}. {moves}", "{X} each tell something about {T}. {moves}"),
    Kind.SURVIVE: ("{challenge}. It stays.", "Nothing tried explains {X} away. They stay."),
    Kind.UNTESTABLE: (
        "There are too few rows to test {X} against {T}. {moves}",
        "There are too few rows to test {X} against {T}. {moves}",
    ),
    Kind.RECOVER: "{T} is in the set of {X}. One direction is enough for OR: {X} is recovered.",
    Kind.STAY_OUT: "{T} is not in the set of {X} either. Both runs agree, so {X} stays out.",
    Kind.REMOVE: "{T} is not in the set of {X}. AND needs both directions: {X} is removed.",
    Kind.CONFIRM: "{T} is in the set of {X} too. Both runs agree, so {X} stays.",
    Kind.CUT: _cut,
    Kind.LOOK: "A spouse shares a child with {T}, so look next to {X}. Its own run finds {found}.",
    Kind.SPOUSE: "{claim}. Knowing {via} has tied them together, as a shared child does: a spouse.",
    Kind.NO_SPOUSE: "{claim}. So nothing shows that they share {via} as a child.",
    Kind.NOTE: "{code} {moves}",
}

BY_LINE: dict[str | tuple[str, Kind], Template | Callable[[Step], Template]] = {
    "cpc.admit": "{X} is the strongest candidate: its tie to {T} holds even in its weakest "
    "test{p}. {moves}",
    "cpc.remove": "It was admitted too soon: {claim}. {moves}",
    "mici.rank": "Features are ranked by how much each alone tells about {T}: {best}.",
    ("mici.irrelevant", Kind.NOTE): (
        "{X} carries less than {threshold:g} bits about {T}. {moves}",
        "{X} carry less than {threshold:g} bits about {T}. {moves}",
    ),
    ("mici.relevant", Kind.NOTE): (
        "{X} carries at least {threshold:g} bits about {T}. {moves}",
        "{X} carry at least {threshold:g} bits about {T}. {moves}",
    ),
    "mici.redundant": "{claim}, and the reverse holds too: it says the same as {kept}. {moves}",
    "pc.start": "The graph begins with every pair of the {size} joined. Tests will cut it down.",
    "pc.cut": ("{claim}, so their edge is cut.", "{X} tell {nothing}, so those edges are cut."),
    "pc.known": "What you know beforehand directs {arrows}.",
    "pc.collider": _collider,
    "pc.meek": _meek,
    "sa.split": _split,
    "sa.start": "Walk {ordinal} starts at random, at {setting}, where J = {score:.1f}.",
    "sa.move": "The best neighbour is no worse (J = {score:.1f}), so the walk moves to {setting}.",
    "sa.accept": _PEAK + ". With a chance of {chance:.0%} it is accepted, and t falls to "
    "{temperature:.0f}.",
    "sa.refuse": _PEAK
    + ". Its chance was {chance:.0%}, but it is refused, and walk {ordinal} ends.",
    "sa.stop": _stop,
    "sa.best": "The best cell visited is {setting} (J = {score:.1f}). That score chose k, so it is "
    "no test accuracy. DCMB now runs there on all the rows.",
    "hiton.admit": "No set of the members explains {X} away from {T}{p}. {moves}",
    "recognize.keep": "No set that can be tried explains {X} away. {moves}",
    "split.keep": (
        "No set of the others explains {X} away, so it is a parent or child of {T}.",
        "No set of the others explains {X} away, so they are the parents and children of {T}.",
    ),
    "fast.full": "The rows run out: with {X}, a cell would average five rows or fewer. {moves}",
    "filter.collect": "Who may share {X} as a child? Knowing it ties {found} to {T}.",
    **dict.fromkeys(
        ("filter.pair", "filter.child", "filter.subset"), "{claim}. So it is no spouse this way."
    ),
    "lists.drop": "No neighbour that remains counts {X} among its spouses. {moves}",
    "lists.keep": "A neighbour that remains still counts {X} among its spouses. {moves}",
    "mbor.collect": "Knowing {via} ties {X} to {T}, as a shared child would. {moves}",
    "srmb.rest": "The first, rough blanket held {X}, and SRMB keeps all of it. {moves}",
    "stmb.expose": "With a spouse at hand, it turns out that {claim}. {moves}",
}
BY_LINE.update(boosted.BY_LINE.items())
