"""The one immutable value that holds all that a visitor has chosen. Nothing here is Streamlit's."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from mbcore.data.knowledge import Knowledge
from mbcore.errors import unknown
from mbcore.independence.registry import is_oracle
from mbcore.methods.registry import COMMON, METHODS, Option

TABLE, BIF, TYPED = "table", "bif", "typed"
AUTOMATIC = "auto"
"""As a table's method: the one that suits its content."""

OPTIONS: dict[str, Option] = {option.name: option for option in COMMON if option.name != "seed"} | {
    f"{method.name}.{option.name}": option
    for method in METHODS.values()
    for option in method.options
    if option.name != "seed"
}
"""Every option by its full name, since two methods may mean different things by one word."""

_ROLES = ("groups", "time", "event", "environment")
COLUMNS = ("target", "exclude", "keep", *_ROLES, "lags", "knowledge", "hidden", "interventions")
"""The fields that are about columns, of which each table, sheet and network has its own."""

_RUN = ("source", "reading", "network", "rows", "seed", "method", *COLUMNS)
EXPIRES = {
    **dict.fromkeys(("step", "moment"), _RUN),
    **dict.fromkeys(("guess", "answer", "cut"), (*_RUN, "options")),
    "why": ("source", "target"),
    **dict.fromkeys(("sizes", "at", "only", "search", "from"), ("source",)),
}
"""Pages' parameters that lose their meaning when any of these settings changes."""

QUIET = ("step", "zoom", "moment", "why")
"""Pages' parameters whose changes add no entry to the browser's history."""


class File(NamedTuple):
    """Names an upload."""

    hash: str
    """The start of the SHA-256 of its bytes."""
    name: str = ""
    cells: str = ""
    """A fingerprint of what was read from it, which saving it again does not change."""


@dataclass(frozen=True)
class Settings:
    """A visitor's choices. A page and its link follow from these, and from uploaded bytes."""

    data: str = "lucas"
    """A bundled network, or `TABLE`, `BIF` or `TYPED`; never a path."""
    file: File | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The options with which a table is read."""
    truth: File | None = None
    """A table's true graph."""
    network: str = ""
    """The text of a typed network."""
    rows: int = 1000
    seed: int = 0
    method: str = "dcmb"
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that the visitor has set, for any method, by full name."""
    target: str = ""
    """Empty for the data's own."""
    exclude: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    groups: str | Literal[False] | None = None
    """As in `select`: None finds them where they are plain, and False does not look."""
    time: str | bool | None = None
    """Likewise, and True is the order of the file."""
    lags: int = 0
    event: str | None = None
    """A column, or `column=value`."""
    environment: str | None = None
    knowledge: Knowledge = field(default_factory=Knowledge)
    hidden: tuple[str, ...] = ()
    interventions: Mapping[str, str | float | None] = field(default_factory=dict)
    pages: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Each page's own parameters. A link holds those of its page."""

    @property
    def source(self) -> Hashable:
        """Identifies the network, table or sheet."""
        return self.data, self.file and self.file.hash, str(self.reading.get("sheet"))

    @property
    def roles(self) -> dict[str, Any]:
        """The roles of rows that the visitor has set, as `select` takes them."""
        roles = {"groups": self.groups, "time": self.time, "lags": self.lags or None}
        return {k: v for k, v in (roles | {"event": self.event}).items() if v is not None}

    def option(self, name: str, method: str) -> Any:
        """Return the value of a common option, or of one of a method's own."""
        if name == "seed":
            return self.seed
        full = _known(name, method)
        return self.options.get(full, OPTIONS[full].default)

    def changed(self, values: Mapping[str, Any], method: str) -> Settings:
        """Return these settings with other fields and options; short names are `method`'s."""
        new = {name: value for name, value in values.items() if name in FIELDS}
        if new.get("target", self.target) != self.target:  # An event ends one particular time.
            new.setdefault("event", None)
        options = dict(new.get("options", self.options))
        for name in (name for name in values if name not in FIELDS):
            full = _known(name, new.get("method", method))
            options[full] = OPTIONS[full].check(values[name])
            if full in ("dcmb.k_or", "dcmb.k_and"):  # As in `select`, to name k is to mean DCMB.
                new.setdefault("method", "dcmb")
        new["options"] = options
        return replace(self, **new)

    def moved(self, to: Settings, visited: Mapping[Hashable, Settings]) -> Settings:
        """Return the settings on the source that `to` names, as the visitor last left it.

        The common options follow the visitor everywhere. Networks share the rows, the seed, the
        method and its options. A table has its own, and starts with a method that was named.
        """
        visited = {**{k: v for k, v in visited.items() if k != self.source}, self.source: self}
        own = visited.get(to.source, to)
        if to.data != TABLE:
            kin = next((s for s in reversed(visited.values()) if s.data != TABLE), to)
        elif to.source in visited:
            kin = own
        elif self.data == TABLE or self.method != Settings.method:
            options = {
                n: value
                for n, value in self.options.items()
                if not (_oracle(n, value) or n.endswith(".n_features"))  # A cut suits one table.
            }
            kin = replace(to, method=self.method, options=options)
        else:
            kin = replace(to, method=AUTOMATIC)
        options = {n: value for n, value in self.options.items() if _follows(n, value)}
        options |= {n: value for n, value in kin.options.items() if not _follows(n, value)}
        return replace(
            own, rows=kin.rows, seed=kin.seed, method=kin.method, options=options, pages=self.pages
        )

    def after(self, before: Settings) -> Settings:
        """Drop the pages' parameters that were only meant for the settings before."""

        def holds(name: str) -> bool:
            return all(getattr(self, on) == getattr(before, on) for on in EXPIRES.get(name, ()))

        pages = {
            page: {name: value for name, value in own.items() if holds(name)}
            for page, own in self.pages.items()
        }
        return replace(self, pages=pages)

    def absent(self, names: Collection[str]) -> list[str]:
        """List the columns that these settings name, and that are not among `names`."""
        roles = (self.column_in(role, names) for role in _ROLES)
        named = [self.target, *self.exclude, *self.keep, *roles, *self.knowledge.names]
        return [name for name in dict.fromkeys(named) if name and name not in names]

    def column_in(self, role: str, names: Collection[str]) -> str | None:
        """Name the column that the visitor has given a role."""
        if not isinstance(value := getattr(self, role), str):
            return None
        if role == "event" and value not in names:
            return value.rpartition("=")[0] or value
        return value

    def among(self, names: Collection[str]) -> Settings:
        """Return these settings without the choices that name any other column."""
        gone = set(self.absent(names))
        return replace(
            self.freeing(gone, names),
            target="" if self.target in gone else self.target,
            knowledge=self.knowledge.among(names) if gone else self.knowledge,
        )

    def freeing(self, columns: Collection[str], names: Collection[str]) -> Settings:
        """Return these settings with some of the columns neither excluded, kept, nor in a role."""
        new: dict[str, Any] = {r: None for r in _ROLES if self.column_in(r, names) in columns}
        exclude = tuple(name for name in self.exclude if name not in columns)
        keep = tuple(name for name in self.keep if name not in columns and name not in exclude)
        return replace(self, exclude=exclude, keep=keep, **new)


FIELDS = {field.name for field in fields(Settings)}

OPENING = Settings(seed=64, options={"dcmb.k_or": 0.5, "dcmb.k_and": 0.5})
"""With no link: a sample on which OR recovers Fatigue, and AND removes Car_Accident."""


def full_name(name: str, method: str) -> str | None:
    """Say which option a name means: a common one, this method's, or else the first that has it."""
    meanings = (name, *(f"{owner}.{name}" for owner in (method, *METHODS)))
    return next((meaning for meaning in meanings if meaning in OPTIONS), None)


def _known(name: str, method: str) -> str:
    if (full := full_name(name, method)) is None:
        raise unknown("setting", name, OPTIONS)
    return full


def _follows(option: str, value: object) -> bool:
    """Say whether an option is common to all methods and to all data, as the oracle is not."""
    return "." not in option and not _oracle(option, value)


def _oracle(option: str, value: Any) -> bool:
    return option == "test" and is_oracle(value)
