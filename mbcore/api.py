"""The entry points that pages, selectors and the command share. Arguments are checked here."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import pandas as pd

from mbcore.data.codes import codes_as_levels
from mbcore.data.dataset import Dataset
from mbcore.data.prepare import ARGUMENTS, prepare
from mbcore.data.roles import ROLES
from mbcore.errors import InputError, unknown
from mbcore.independence.choice import make_tester
from mbcore.independence.g2 import g2
from mbcore.independence.outcomes import CITest, Outcome
from mbcore.independence.registry import G2
from mbcore.independence.tester import Tester
from mbcore.methods import registry
from mbcore.methods.registry.common import COMMON, TESTING
from mbcore.options import SEED, checked
from mbcore.problem import KNOWLEDGE, Problem, check_role, column_list
from mbcore.result import Result

Table: TypeAlias = Dataset | pd.DataFrame


def select(
    data: Table, target: str, method: str | None = None, *, trace: bool = False, **options: Any
) -> Result:
    """Select features for one target.

    Args:
        data: A `Dataset` or a pandas DataFrame. Rows that lack the target are dropped.
        target: The name of the column to explain.
        method: A key of `mbcore.METHODS`. With none, the one that suits the table's content runs,
            and `.method` names it. An option of DCMB or of its tests, such as `k_or`, `alpha` or
            `test`, then means DCMB.
        trace: Whether to record the steps now, rather than by a second run when first needed.
        **options: The method's own, such as `k_or` or `n_features`; the common ones, such as
            `alpha` and `seed`; and these, which every method takes:

            - `exclude`, `keep`: the columns to leave out, and those always selected.
            - `groups`: the column whose equal values mark rows that belong together, or a label
              for each row. It is found unasked where the table makes it plain; False prevents that.
            - `time`: the column that orders a series, or True for the order of the rows. It too
              is found unasked, unless it is False.
            - `lags`: in a series, how many earlier values of each column are candidates too.
            - `event`: the column that says whether the target, a time, ended in the event or was
              censored. "status=2" also names the value that marks the event.
            - `tiers`, `forbidden`, `required`, `knowledge`: what is known about the arrows, as
              `Knowledge` describes.

    Returns:
        A `Result`, with the features in `.selected` and the reasons in `.why(name)`.

    Raises:
        InputError: If a name or an option is wrong, or the target is constant.

    Example:
        >>> import mbcore
        >>> data = mbcore.load_network("lucas").sample(5000, seed=0)
        >>> mbcore.select(data, "Lung_cancer", "dcmb").spouses
        ['Allergy']
    """
    data, target = as_dataset(data), str(target)
    entry = _implied(options) if method is None else registry.find(method)
    common, own = split_options(entry or registry.find("dcmb"), options)
    problem = Problem(data, None if entry and entry.whole_table else target, **common)
    if entry:
        return problem.select(target, entry.name, trace, **own)
    name, reason = problem.default_method(target)
    if registry.METHODS[name].whole_table and data.missing(target).any():
        problem = Problem(data, None, **common)
    return replace(problem.select(target, name, trace), reason=reason)


def _implied(options: Collection[str]) -> registry.Method | None:
    """Return the method that naming some options means, if it is not left to the table."""
    dcmb, boosted = registry.find("dcmb"), registry.find("boosted")
    for method, own in ((dcmb, (*dcmb.options, *TESTING)), (boosted, boosted.options)):
        if any(option.name in options for option in own if option is not SEED):
            return method
    return None


def select_all(data: Table, method: str = "dcmb", **options: Any) -> dict[str, Result]:
    """Select features for every column in turn, sharing all work.

    Args:
        data: A `Dataset` or a pandas DataFrame.
        method: A key of `mbcore.METHODS`.
        **options: As for `select`.

    Returns:
        A `Result` for each column that is not kept, by name. A constant column's is empty.

    Raises:
        InputError: If a name or an option is wrong.

    Example:
        >>> import mbcore
        >>> data = mbcore.load_network("lucas").sample(5000, seed=0)
        >>> mbcore.select_all(data)["Yellow_Fingers"].selected
        ['Smoking']
    """
    entry = registry.find(method)
    common, own = split_options(entry, options)
    shared = Problem(as_dataset(data), **common)
    own = shared.options(entry, own)
    return {
        name: problem.run(name, x, entry, own)
        for problem, name, x in shared.each_target("Finding every blanket", entry.whole_table)
    }


def ci_test(
    data: Table,
    x: str,
    y: str,
    given: Iterable[str] = (),
    *,
    groups: Any = None,
    event: str | None = None,
    **options: Any,
) -> CITest:
    """Test whether two columns are independent given others.

    Args:
        data: A `Dataset` or a pandas DataFrame.
        x: The name of one column.
        y: The name of the other.
        given: The names of the columns to condition on.
        groups: A column, or a label for each row, that says which rows belong together. Unlike
            `select`, this function looks for no groups unasked.
        event: The column that says whether `y`, a censored time, ended in the event.
        **options: The common options that shape a test, such as `alpha` and `test`.

    Returns:
        The `statistic`, `df`, `log_p`, `p` and `outcome`. An undecided G² test still reports its
        figures, which are then not to be trusted.

    Raises:
        InputError: If a name or an option is wrong, or a column is named twice.

    Example:
        >>> import mbcore
        >>> data = mbcore.load_network("lucas").sample(5000, seed=0)
        >>> str(mbcore.ci_test(data, "Anxiety", "Lung_cancer", given=["Smoking"]).outcome)
        'independent'
    """
    _refuse_unknown(options, [option.name for option in TESTING], "ci_test")
    data = as_dataset(data)
    given = column_list(data, given)
    names = [*column_list(data, [x]), *column_list(data, [y]), *given]
    if len(set(names)) < len(names):
        raise InputError("A test needs two different columns, and neither can be among the given.")
    if groups is not None or event:
        data = prepare(
            data, names[1], groups=False if groups is None else groups, time=False, event=event
        )
        data = data.take(~data.missing(names[1]))
    data, _ = codes_as_levels(data.only(names))
    ci = make_tester(data, targets=names[:2], merge=False, **checked(TESTING, options))
    a, b, *rest = (ci.encoding.names.index(name) for name in names)
    found = ci.test(b, a, rest)
    if found.outcome is Outcome.UNDECIDED and ci.encoding.test is G2:
        regardless = Tester(ci.encoding, g2(ci.encoding.columns, rows_per_df=0))
        return regardless.test(b, a, rest)._replace(outcome=Outcome.UNDECIDED)
    return found


def as_dataset(data: Table) -> Dataset:
    """Accept a Dataset, or type the columns of a DataFrame."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, pd.DataFrame):
        raise InputError(
            f"The data must be a Dataset or a pandas DataFrame, not {type(data).__name__}. "
            "Read a file with mbcore.read_table, or draw rows with network.sample."
        )
    from mbcore.reading.columns import from_frame

    return from_frame(data)


def split_options(
    method: registry.Method, options: Mapping[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Part keyword arguments into those of a `Problem` and the method's own, now checked."""
    common = [*(option.name for option in COMMON), "exclude", "keep", *ARGUMENTS, *KNOWLEDGE]
    _refuse_unknown(options, [*(option.name for option in method.options), *common], method.title)
    for role in ROLES:
        if options.get(role) is not None and options[role] is not False:
            check_role(method, role)
    return {k: v for k, v in options.items() if k in common}, checked(method.options, options)


def _refuse_unknown(options: Iterable[str], known: list[str], owner: str) -> None:
    for name in options:
        if name not in known:
            raise unknown(f"{owner} option", name, known)
