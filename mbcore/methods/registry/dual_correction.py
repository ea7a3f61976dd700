"""Entries for DCMB and its self-tuning form."""

from mbcore.methods.registry.common import SPOUSES
from mbcore.methods.registry.spec import Method, Option, listing
from mbcore.options import SEED
from mbcore.prediction.options import CLASSIFIER

_CITATION = (
    "Guo, Yu, Liu, Cao and Li, Causal Feature Selection With Dual Correction, "
    "IEEE TNNLS, doi:10.1109/TNNLS.2022.3178075"
)

_CORRECT_NEIGHBOURS = Option(
    "correct_neighbours",
    bool,
    False,
    "Correct the neighbours' own sets too when seeking spouses. Slow on wide data.",
)

_ANNEALING = listing(
    "SA-DCMB",
    """
hold out rows; J(k) is accuracy on them  # sa.split
three times: start at a random k; t ← 100  # sa.start
  while t > 20 and a neighbour is open:  # sa.stop
    Y ← the open neighbour with the best J
    if J(Y) ≥ J(k): move to Y  # sa.move
    else k is a local optimum; close it
      by chance: move to Y; t ← 0.8 t  # sa.accept
      otherwise end the walk  # sa.refuse
k ← the best setting visited  # sa.best
return DCMB(k) on all the rows
""",
)

_DCMB = (
    listing(
        "DCMB",
        """
or_rank, CPC ← IdenCPC(T)
orPC ← ORPC(k_or, or_rank)
andCPC ← ANDPC(k_and, CPC)
PC ← andCPC ∪ orPC
return PC ∪ Spouses(PC)
""",
    ),
    listing(
        "IdenCPC",
        """
drop each X that tells nothing about T  # cpc.drop
while candidates remain:
  move the strongest into CPC  # cpc.admit
  for each X that a subset of CPC separates:
    move X to or_rank  # cpc.doubt
for each X in CPC:
  if a subset of the others separates X:  # cpc.recheck
    move X to or_rank  # cpc.remove
""",
    ),
    listing(
        "ORPC",
        """
sort or_rank, strongest first  # or.rank
for X in the first k_or of or_rank:
  if T is in IdenCPC(X):  # or.check
    recover X  # or.recover
""",
    ),
    listing(
        "ANDPC",
        """
sort CPC, weakest first  # and.rank
for X in the first k_and of CPC:
  if T is not in IdenCPC(X):  # and.check
    remove X  # and.remove
""",
    ),
    SPOUSES,
)

METHODS = (
    Method(
        name="dcmb",
        title="DCMB",
        function="mbcore.methods.dcmb:dcmb",
        summary="Finds candidate neighbours, re-checks the doubtful ones both ways, adds spouses.",
        citation=_CITATION,
        options=(
            Option("k_or", float, 0.5, "Share of doubtful discards that OR re-checks.", 0, 1),
            Option("k_and", float, 0.0, "Share of members that AND re-checks.", 0, 1),
            _CORRECT_NEIGHBOURS,
        ),
        pseudocode=_DCMB,
        departures=(
            "Line 4 of Algorithm 2 takes the minimum over all subsets; we stop at the first "
            "independence. The same variables are discarded, but the order of or_rank and the "
            "separator used in the spouse test can differ. In this, in capping the conditioning "
            "sets and in rounding R half up, we follow the authors' program. Strength is ln p. "
            "The backward pass is complete, as printed. The defaults are 0.5/0, where the "
            "authors' program has 0.3/0.3."
        ),
    ),
    Method(
        name="sa-dcmb",
        title="SA-DCMB",
        function="mbcore.methods.sa_dcmb:sa_dcmb",
        summary="DCMB that chooses its own k, by simulated annealing on held-out accuracy.",
        citation=_CITATION,
        options=(
            CLASSIFIER,
            Option(
                "inner_folds",
                int,
                None,
                "Folds that choose k by cross-validation. Every row then validates once.",
                2,
                20,
                none="one 9:1 split",
            ),
            _CORRECT_NEIGHBOURS,
            SEED,
        ),
        pseudocode=(_ANNEALING, *_DCMB),
        departures=(
            "The walk stays on the grid of distinct settings, starts at t = 100, and never "
            "crosses a plateau twice. The best of the three walks is chosen on inner rows, not "
            "on test rows."
        ),
    ),
)
