"""Lessons on what a blanket is, and how the first search finds one."""

from dataclasses import replace

from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.tests import claim
from mbcore.independence.outcomes import Outcome
from mbcore.lessons.kit import Lab, Lesson, Play, Puzzle, Setup, Why, example
from mbcore.trace import Place
from mbcore.view.graph.drawing import Node
from mbcore.words import counted


def _unmarked(lab: Lab, *picked: str) -> Puzzle:
    """Draw the true graph without giving the blanket away."""
    (panel,) = lab.true_picture()
    marks = dict.fromkeys(picked, ("selected",)) | {lab.target: ("target",)}
    rest = ("other",) if picked else ()
    nodes = [Node(node.name, marks.get(node.name, rest)) for node in panel.nodes]
    edges = [replace(edge, mark="other") for edge in panel.edges]
    subtitle = "arrows point from cause to effect"
    return Puzzle(replace(panel, nodes=nodes, edges=edges, subtitle=subtitle))


def _blanket(lab: Lab) -> Setup | None:
    features = [n for n in lab.problem.ci.encoding.names if n != lab.target]
    parents, children, blanket = (
        [n for n in features if n not in given and lab.test(n, given).test.outcome != "independent"]
        for given in (sorted(lab.truth.pred[lab.target]), lab.neighbours, lab.blanket)
    )
    if blanket or not (parents and children):
        return None
    return Setup(
        f"You want to predict {lab.t}, and to measure as little as you can. Which variables leave "
        "all the others with nothing to add?",
        [
            "Its parents",
            "Its parents and children",
            "Its parents, its children and its children's other parents",
        ],
        2,
        f"Given the parents, tests still find something in {counted(len(parents), 'variable')}. "
        f"Given the children too, in {names(children)}. Given the children's other parents as "
        f"well, in none. These {len(lab.blanket)} of {len(features)} are the Markov blanket.",
        _unmarked(lab),
        lab.true_picture(),
    )


def _spouse(lab: Lab) -> Setup | None:
    for spouse, (child, *_) in lab.result.via.items():
        alone, given = lab.test(spouse), lab.test(spouse, [child])
        outcomes = alone.test.outcome, given.test.outcome
        if spouse in lab.blanket and outcomes == (Outcome.INDEPENDENT, Outcome.DEPENDENT):
            return Setup(
                f"{claim(alone)}, but both are causes of {named(child)}. What happens once "
                f"{named(child)} is known?",
                ["They stay unrelated", "They become related"],
                1,
                f"{claim(given)}. When one cause is present, it explains the effect, and the other "
                "is needed less. So a filter that scores features one at a time loses every such "
                "spouse. The counts below show the two pulling against each other.",
                _unmarked(lab, spouse, child),
                Why(lab.result, spouse),
            )
    return None


def _iden_cpc(lab: Lab) -> Setup | None:
    ranking = list(lab.run("mici").scores or ())
    neighbours = lab.run(k_or=0, k_and=0).neighbours
    weakest = max((ranking.index(name) for name in neighbours), default=0)
    name = next((n for n in ranking[:weakest] if n not in (*neighbours, *lab.blanket)), None)
    if name is None or (evidence := lab.result.why(name).evidence) is None:
        return None
    x = lab.problem.variable(name)
    return Setup(
        f"On its own, {named(name)} is number {ranking.index(name) + 1} of {len(ranking)} in what "
        f"it tells about {lab.t}, ahead of {named(ranking[weakest])}. IdenCPC admits the strongest "
        "candidate in each round. Which of the two will it keep?",
        [named(name), named(ranking[weakest]), "Both"],
        1,
        f"{claim(evidence)}. A candidate is only as strong as its weakest test, and one "
        "independence is enough to discard it. Step on with → to see the rest of the search.",
        _unmarked(lab, name, ranking[weakest]),
        Play(lab.result, lambda step: step.to is Place.OR_RANK and x in step.variables),
    )


LESSONS = (
    Lesson(
        "blanket",
        "What a blanket is",
        "The few variables that make all the others useless.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _blanket,
    ),
    Lesson(
        "spouse",
        "Why a spouse matters",
        "Useless alone, and useful in company.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _spouse,
    ),
    Lesson(
        "idencpc",
        "The first search, IdenCPC",
        "A strong association is not a direct link.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _iden_cpc,
    ),
)
