"""The options of every method, and the pseudocode of blocks that several families share."""

from mbcore.independence.registry import AUTO, TESTS
from mbcore.methods.registry.spec import Option, listing
from mbcore.options import SEED

TESTING = (
    Option(
        "alpha",
        float,
        0.01,
        "A test finds dependence when its p-value is at most this.",
        1e-12,
        0.5,
    ),
    Option(
        "max_conditioning", int, 3, "The largest conditioning set searched.", 0, 32, none="no cap"
    ),
    Option(
        "test",
        str,
        AUTO,
        "The test of independence: "
        + "; ".join(f"{test.title} ({test.name}) {test.summary}" for test in TESTS.values())
        + ".",
        choices=(AUTO, *TESTS),
        function=True,
    ),
    Option(
        "bins",
        int,
        None,
        "Bins for each numeric column. Setting it makes G² the default test.",
        2,
        100,
        none="from the row count",
    ),
    Option(
        "curves",
        str,
        "auto",
        "Whether the likelihood-ratio test fits curves as well as lines. By default the row count "
        "decides.",
        choices=("auto", "yes", "no"),
    ),
    Option(
        "missing",
        str,
        "omit",
        "Leave rows with a missing value out test by test, or make missing a category of its own.",
        choices=("omit", "category"),
    ),
)
"""These go to `make_tester`."""

COMMON = (*TESTING, SEED)

SPOUSES = listing(
    "Spouses",
    """
for each X in PC:
  find X's own neighbours  # spouse.look
  for each Y among them, outside PC:
    test Y against T given Sep[Y] and X  # spouse.test
    if dependent: Y is a spouse  # spouse.add
""",
)

HITON_PC = listing(
    "HITON-PC",
    """
queue what depends on T; drop the rest  # hiton.queue
for each X in the queue, strongest first:
  if a subset of PC separates X: drop X  # hiton.reject
  else add X to PC  # hiton.admit
    drop each member that X helps separate  # hiton.evict
""",
)
