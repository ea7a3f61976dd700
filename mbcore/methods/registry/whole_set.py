"""Entries for the rivals whose tests condition on the whole blanket so far."""

from mbcore.methods.registry.rival_steps import FBED, INTER_IAMB, SHRINK
from mbcore.methods.registry.spec import Method, Option, listing

_GSMB = """
while some X depends on T given M:
  add the first such column to M  # grow.admit
leave out all the others  # grow.stop
Shrink(M)
"""

_IAMB = """
while some X depends on T given M:
  add the strongest to M  # grow.admit
leave out all the others  # grow.stop
Shrink(M)
"""

_FAST_IAMB = """
repeat:
  list all that depend on T given M  # fast.list
  add them to M, strongest first,  # grow.admit
    while each cell would have over 5 rows  # fast.full
  Shrink(M)
until the list is empty, or the rows ran
  out and Shrink removed nothing
"""

METHODS = (
    Method(
        name="gsmb",
        title="GSMB",
        function="mbcore.methods.gsmb:gsmb",
        summary="Grows a blanket from the first dependent columns it meets, then shrinks it.",
        citation="Margaritis and Thrun, NIPS 1999",
        conditions_on_all=True,
        pseudocode=(listing("GSMB", _GSMB), SHRINK),
        departures=(
            "Columns are scanned in natural order of their names. They are tested in batches "
            "that double, so a scan counts up to twice the tests that it needs."
        ),
    ),
    Method(
        name="iamb",
        title="IAMB",
        function="mbcore.methods.iamb:iamb",
        summary="Grows a blanket, strongest variable first, then shrinks it.",
        citation="Tsamardinos and Aliferis, AISTATS 2003",
        conditions_on_all=True,
        pseudocode=(listing("IAMB", _IAMB), SHRINK),
    ),
    Method(
        name="inter-iamb",
        title="Inter-IAMB",
        function="mbcore.methods.inter_iamb:inter_iamb",
        summary="IAMB that shrinks after every addition, which keeps its tests small.",
        citation="Tsamardinos et al., FLAIRS 2003",
        conditions_on_all=True,
        pseudocode=(INTER_IAMB, SHRINK),
        departures=(
            "A variable that has been removed ten times is not removed again, as in CausalFS. "
            "Real data could otherwise make the method cycle."
        ),
    ),
    Method(
        name="fast-iamb",
        title="Fast-IAMB",
        function="mbcore.methods.fast_iamb:fast_iamb",
        summary="IAMB that adds as many variables at once as the rows allow.",
        citation="Yaramakala and Margaritis, ICDM 2005",
        conditions_on_all=True,
        pseudocode=(listing("Fast-IAMB", _FAST_IAMB), SHRINK),
        departures=(
            "A variable that has been removed ten times may not return, as in CausalFS. "
            "Shrink removes at once; Causal Learner tests against the unshrunk set. With a "
            "regression test, a batch ends at five rows for each variable."
        ),
    ),
    Method(
        name="fbed",
        title="FBED",
        function="mbcore.methods.fbed:fbed",
        summary="IAMB that stops testing a variable once it looks independent, then runs again.",
        citation="Borboudakis and Tsamardinos, JMLR 20, 2019",
        options=(
            Option(
                "extra_runs",
                int,
                1,
                "K, the forward runs after the first. With none, spouses are missed.",
                0,
                100,
                none="until one adds nothing",
            ),
        ),
        conditions_on_all=True,
        pseudocode=(FBED, SHRINK),
        departures=(
            "The backward phase is one sweep in column order, as in CausalFS, rather than "
            "repeated removal of the weakest member."
        ),
    ),
)
