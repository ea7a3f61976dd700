"""Makes a test honour the groups and the event among its table's roles."""

import numpy as np

from mbcore.blas import one_thread
from mbcore.errors import InputError
from mbcore.independence.encoding import Encoding
from mbcore.independence.interpreted import BatchTest, Figures, interpreted
from mbcore.independence.registry import TESTS
from mbcore.independence.rows.cox import Cox
from mbcore.independence.rows.grouped import Grouped
from mbcore.independence.statistic import Statistic
from mbcore.independence.tester import Tester


def honouring_roles(encoding: Encoding, statistic: Statistic, curved: np.ndarray) -> Statistic:
    """Wrap a statistic that takes the rows for independent, uncensored cases."""
    roles, plain = encoding.data.roles, Tester(encoding, statistic)

    def as_it_is(target: int, given: tuple[int, ...], xs: list[int]) -> list[Figures]:
        tests = [plain.test(target, x, given) for x in xs]
        return [(test.statistic, test.df) for test in tests]

    test: BatchTest = as_it_is
    if roles.groups is not None:
        _check(encoding, "groups", "grouped rows")
        test = Grouped(encoding, curved, test)
    if roles.event is None or roles.target not in encoding.data.names:
        return interpreted(
            one_thread()(test), statistic.weight, statistic.budget, statistic.symmetric
        )
    _check(encoding, "event", "censored times")
    if (time := encoding.variable(roles.target)) is not None:
        test = Cox(encoding, time, curved, test)
    return interpreted(one_thread()(test), statistic.weight, symmetric=statistic.symmetric)


def _check(encoding: Encoding, role: str, what: str) -> None:
    if role not in encoding.test.roles:
        stated = encoding.data.roles.stated.get(role)
        found = f"{stated.sentence} " if stated and stated.found else ""
        able = " or ".join(repr(test.name) for test in TESTS.values() if role in test.roles)
        raise InputError(
            f"{found}The test {encoding.test.name} cannot allow for {what}. Choose {able}"
            f"{f', or give {role}=False if the rows are independent' * bool(found)}."
        )
