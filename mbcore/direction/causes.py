"""Which members of a blanket are causes, and which still predict when the environment changes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mbcore.api import Table, as_dataset
from mbcore.data.dataset import natural_key
from mbcore.data.prepare import ARGUMENTS
from mbcore.direction import environments
from mbcore.direction.grounds import Grounds, grounds, notes
from mbcore.direction.marks import Marks
from mbcore.direction.options import ROLES, SUBSAMPLES
from mbcore.direction.surroundings import Surroundings
from mbcore.errors import InputError, unknown
from mbcore.methods.registry.common import COMMON
from mbcore.networks.fci import Mark
from mbcore.options import plain
from mbcore.problem import KNOWLEDGE, Problem, column_list

if TYPE_CHECKING:
    from mbcore.result import Result

FORMAT = 1
"""The version of `Causes.to_dict`."""

_OPTIONS = (*(option.name for option in COMMON), "exclude", "keep", *ARGUMENTS, *KNOWLEDGE)
_ROLE_OF = {
    (Mark.TAIL, Mark.ARROW): "cause",
    (Mark.ARROW, Mark.TAIL): "effect",
    (Mark.ARROW, Mark.ARROW): "confounded",
    (Mark.CIRCLE, Mark.ARROW): "not an effect",
    (Mark.ARROW, Mark.CIRCLE): "not a cause",
    (Mark.CIRCLE, Mark.CIRCLE): "unknown",
}


def find_causes(
    data: Table,
    target: str,
    *,
    environment: str | None = None,
    subsamples: int = SUBSAMPLES.default,
    **options: Any,
) -> Causes:
    """Find the target's blanket, and say of each member whether it is a cause or an effect.

    The directions follow FCI's rules, so they allow for hidden causes. They assume that there is no
    feedback, and that the rows were not selected by their values.

    Args:
        data: A `Dataset` or a pandas DataFrame.
        target: The name of the column to explain.
        environment: A column of sites, years or experiments. Every test then allows for it, and
            `.stable` lists the features whose relation to the target is the same in all of them.
        subsamples: On how many random halves of the rows each mark is tried again.
        **options: As for `select`: `tiers`, `forbidden`, `required` and `knowledge`; `groups`,
            `time`, `lags` and `event`; `alpha`, `test`, `max_conditioning` and `seed`; `exclude`;
            and `keep`, the columns that get a role even if they are outside the blanket.

    Returns:
        `Causes`, with each member's role in `.roles` and the tests behind it in `.why(name)`.

    Raises:
        InputError: If a name or an option is wrong, or the knowledge contradicts itself.

    Example:
        >>> import mbcore
        >>> network = mbcore.parse_network("A, B -> Dose -> Y -> Sign")
        >>> mbcore.find_causes(network.sample(5000), "Y").roles
        {'Dose': 'cause', 'Sign': 'effect'}
    """
    for name in (name for name in options if name not in _OPTIONS):
        raise unknown("option", name, [*_OPTIONS, "environment", "subsamples"])
    data, target = as_dataset(data), str(target)
    keep, exclude = (column_list(data, options.pop(key, ())) for key in ("keep", "exclude"))
    if both := [name for name in keep if name in (*exclude, target)]:
        raise InputError(f"{both[0]!r} is kept, but it is excluded or the target. Choose one.")
    given = column_list(data, environment)
    if len(given) > 1:
        raise InputError("environment must name one column.")
    if given:
        environment, exclude = given[0], [name for name in exclude if name not in given]
        data = environments.with_environment(data, target, environment)
        # Every test allows for the environment, which leaves it no other part to play.
        options |= {
            role: False for role in ("groups", "time") if _is(options.get(role), environment)
        }
        if options.get("time") is None and not options.get("event"):
            roles = {"groups": options.get("groups"), "exclude": exclude}
            if not environments.is_a_series(data, target, environment, **roles):
                options["time"] = False
    problem = Problem(data, target, exclude, given, **options)
    return Causes(problem, target, environment, keep, SUBSAMPLES.check(subsamples))


def _is(role: object, column: str) -> bool:
    return isinstance(role, str) and role == column


def causes_of(result: Result, environment: str | None = None) -> Causes:
    """Give a role to every feature of a result, with the same rows, tests and knowledge."""
    source = result.problem.source
    keep = [name for name in result.features if name in source.names and name != environment]
    found = result.data.roles.found  # They are looked for afresh, beside the environment.
    settings: dict[str, Any] = {k: v for k, v in result.problem.settings.items() if k not in found}
    settings["keep"] = keep
    return find_causes(source, result.target, environment=environment, **settings)


class Causes:
    """What each member of a blanket is to the target, as `find_causes` returns it.

    Attributes:
        roles: Each member's role, from the causes down: "cause", "not an effect", "confounded",
            "unknown", "not a cause", "effect" or "spouse".
        blanket: The members that the tests found. `roles` adds the kept and the stable.
        marks: For each neighbour, the marks of its edge at itself and at the target: "tail",
            "arrow" or "circle".
        via: For each spouse, the members to which it is linked.
        stable: The features to predict from when the environment changes, or None without one.
    """

    def __init__(
        self,
        problem: Problem,
        target: str,
        environment: str | None,
        keep: Sequence[str],
        subsamples: int,
    ) -> None:
        self.problem, self.target, self.environment = problem, target, environment
        own = {"keep": list(keep), "subsamples": subsamples, "environment": environment}
        self.settings: dict[str, Any] = {**problem.settings, **own}
        """Keyword arguments with which `find_causes` repeats this."""
        x, names = problem.variable(target), problem.ci.encoding.names
        self.around = around = Surroundings(problem.ci, x)
        self.orientation = Marks(around, subsamples, self.settings["seed"])
        mark = self.orientation.graph.mark
        self.marks = {names[y]: (mark(x, y), mark(y, x)) for y in around.neighbours}
        self.via = {names[y]: [names[z] for z in zs] for y, zs in around.spouses().items()}
        self._drop_paths_back_in_time()

        self.blanket = [names[y] for y in around.blanket]
        self.stability = environments.find_stable(around, environment) if environment else None
        """The stable list, with the tests of what it leaves out."""
        self.stable = None if self.stability is None else self.stability.features
        roles = dict.fromkeys(
            [*self.blanket, *(self.stable or ()), *self.target_copies[:1], *keep], "unknown"
        )
        roles |= {name: _ROLE_OF[ends] for name, ends in self.marks.items()}
        roles |= dict.fromkeys(self.via, "spouse")
        roles.pop(environment or "", None)
        order = sorted(roles, key=lambda name: ([*ROLES].index(roles[name]), natural_key(name)))
        self.roles = {name: roles[name] for name in order}

    def _drop_paths_back_in_time(self) -> None:
        """A target in no tier cannot have both a cause and an effect that is earlier than it."""
        is_later = self.problem.data.knowledge.is_later
        causes = [name for name, ends in self.marks.items() if ends[0] is Mark.TAIL]
        effects = [name for name, ends in self.marks.items() if ends[1] is Mark.TAIL]
        self.contradicted = {n for a in causes for b in effects if is_later(a, b) for n in (a, b)}
        self.marks |= dict.fromkeys(self.contradicted, (Mark.CIRCLE, Mark.CIRCLE))

    @property
    def target_copies(self) -> list[str]:
        """Columns that repeat the target. They are set aside, and the first is "unknown"."""
        found = self.problem.ci.encoding.copies(self.around.target)
        return [name for name in found if name != self.target]

    @cached_property
    def left_out(self) -> list[environments.LeftOut]:
        """For each environment, the skill of four lists that were chosen and trained without it."""
        if not self.environment:
            return []
        ci, seed = self.problem.ci, self.settings["seed"]
        return environments.leave_each_out(ci, self.target, self.environment, seed)

    @cached_property
    def wrong(self) -> list[str]:
        """The members with a mark that contradicts the true graph, where that is known."""
        import networkx as nx

        truth, target = self.problem.data.truth, self.target
        if truth is None or target not in truth:
            return []
        causing = nx.ancestors(truth, target), nx.descendants(truth, target)
        found = [
            name
            for name, ends in self.marks.items()
            if name in truth
            for mark, ancestry in zip(ends, causing, strict=True)
            if mark is (Mark.ARROW if name in ancestry else Mark.TAIL)
        ]
        return list(dict.fromkeys(found))

    @property
    def notes(self) -> list[str]:
        """What was done to the data, and what limits the answer, in plain words."""
        return notes(self)

    def why(self, name: str) -> Grounds:
        """Return the steps and tests behind a column's role. `str()` tells them."""
        return grounds(self, name)

    def to_dict(self) -> dict[str, Any]:
        """Return the answer as plain data for JSON."""
        return {
            "format": FORMAT,
            "target": self.target,
            "roles": self.roles,
            "via": self.via,
            "stable": self.stable,
            "left_out": [each._asdict() for each in self.left_out],
            "why": {name: str(self.why(name)) for name in self.roles},
            "notes": self.notes,
            "settings": {key: plain(value) for key, value in self.settings.items()},
            "n_rows": self.problem.data.n_rows,
        }

    def __reduce__(self) -> tuple:
        """Pickle the question, since the searches behind the answer belong to a live tester."""
        keep, subsamples = self.settings["keep"], self.settings["subsamples"]
        return Causes, (self.problem, self.target, self.environment, keep, subsamples)

    def __repr__(self) -> str:
        return f"<Causes of {self.target!r}: {self.roles}>"
