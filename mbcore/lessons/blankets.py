"""Lessons on what a blanket is, and how the first search finds one."""

from mbcore.explain.evidence import history, of_step
from mbcore.explain.wording.phrases import named, names
from mbcore.explain.wording.tests import claim
from mbcore.independence.outcomes import Outcome
from mbcore.lessons.kit import Lab, Lesson, example
from mbcore.trace import Place
from mbcore.view.course.question import Counts, Play, Question
from mbcore.words import counted


def _blanket(lab: Lab) -> Question | None:
    features = [n for n in lab.problem.ci.encoding.names if n != lab.target]
    outcomes = [
        {n: lab.test(n, given).test.outcome for n in features if n not in given}
        for given in (sorted(lab.truth.pred[lab.target]), lab.neighbours, lab.blanket)
    ]
    parents, children, blanket = (
        [n for n in found if found[n] is Outcome.DEPENDENT] for found in outcomes
    )
    if blanket or Outcome.UNDECIDED in outcomes[-1].values() or not (parents and children):
        return None
    return Question(
        f"You want to predict {lab.t}, and to measure as little as you can. Which variables leave "
        "all the others with nothing to add?",
        lab.unmarked(),
        [
            "Its parents",
            "Its parents and children",
            "Its parents, its children and its children's other parents",
        ],
        2,
        f"Given the parents, tests still find something in {counted(len(parents), 'variable')}. "
        f"Given the children too, in {names(children)}. Given the children's other parents as "
        f"well, in none. These {len(lab.blanket)} of {len(features)} are the Markov blanket.",
        lab.true_picture(),
    )


def _spouse(lab: Lab) -> Question | None:
    for child in sorted(lab.truth.succ[lab.target]):
        for spouse in sorted({*lab.truth.pred[child]} - {lab.target, *lab.neighbours}):
            alone, given = lab.test(spouse), lab.test(spouse, [child])
            outcomes = alone.test.outcome, given.test.outcome
            if outcomes != (Outcome.INDEPENDENT, Outcome.DEPENDENT) or alone.wrong:
                continue
            return Question(
                f"{claim(alone)}, but both are causes of {named(child)}. What happens once "
                f"{named(child)} is known?",
                lab.unmarked(spouse, child),
                ["They stay unrelated", "They become related"],
                1,
                f"{claim(given)}. Once an effect is known, news of one cause changes what the "
                "other must have been. So a filter that scores features one at a time loses such "
                "a spouse.",
                Counts({"With nothing known": alone, f"Knowing {child}": given}),
            )
    return None


def _iden_cpc(lab: Lab) -> Question | None:
    bits, plain = lab.run("mici").scores or {}, lab.uncorrected()
    direct = [name for name in bits if name in plain.neighbours and name in lab.neighbours]
    for name in bits:
        if not direct or bits[name] <= bits[weakest := direct[-1]]:
            break
        x = lab.problem.variable(name)
        step = next(iter(history(lab.result.trace, x)), None)
        if name in lab.blanket or step is None or step.to is not Place.OR_RANK:
            continue
        evidence = of_step(lab.result, step, x)
        if evidence is None or evidence.wrong:
            continue
        rank = 1 + sum(value > bits[name] for value in bits.values())
        return Question(
            f"On its own, {named(name)} is number {rank} of {len(bits)} in what it tells about "
            f"{lab.t}, ahead of {named(weakest)}. IdenCPC admits the strongest candidate in each "
            "round. Which of the two will it keep?",
            lab.unmarked(name, weakest),
            [named(name), named(weakest), "Both"],
            1,
            f"{claim(evidence)}. A candidate is only as strong as its weakest test, and one "
            "independence is enough to discard it. Step on with → to see the rest of the search.",
            Play(lab.result, next(i for i, s in enumerate(lab.result.trace.steps) if s is step)),
        )
    return None


LESSONS = (
    Lesson(
        "blanket",
        "What a blanket is",
        "The few variables that make all the others useless.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _blanket,
        with_oracle=True,
    ),
    Lesson(
        "spouse",
        "Why a spouse matters",
        "Useless alone, and useful in company.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _spouse,
        with_oracle=True,
    ),
    Lesson(
        "idencpc",
        "The first search, IdenCPC",
        "A strong association is not a direct link.",
        example("lucas", 5000, 0, "Lung_cancer"),
        _iden_cpc,
    ),
)
