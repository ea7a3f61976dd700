"""The entry for the blanket that is judged by held-out prediction."""

from mbcore.methods.registry.spec import Method, Option, listing
from mbcore.options import SEED

_STEPS = listing(
    "Boosted",
    """
fit T stepwise on lines, curves and products:
  nominate each X that the fit uses  # boosted.regression
for each nominee X:
  predict held-out rows with and without X
  if the loss barely rises: drop X  # boosted.drop
  else X stays  # boosted.keep
fit trees to what the members miss:
  nominate what they split on; judge again  # boosted.trees
add what acts within groups, or on the spread  # boosted.further
drop all that was never nominated  # boosted.rest
rank by worth; cut at n_features  # boosted.cut boosted.fill
if only a child ties X to T: X is a spouse  # boosted.spouse
""",
)

METHODS = (
    Method(
        name="boosted",
        title="Boosted",
        function="mbcore.methods.boosted.method:boosted",
        summary="Keeps the features that improve prediction of held-out rows, given the others.",
        citation="This project's own, with the trees of Friedman, Annals of Statistics 29, 2001",
        options=(
            Option(
                "n_features",
                int,
                None,
                "How many features to keep from the top of the ranking.",
                1,
                none="all that earn a place",
            ),
            SEED,
        ),
        pseudocode=(_STEPS,),
        tests=False,
        encoded=False,
        scores="The rise in held-out loss without each, as a share of the loss with no features.",
        scores_are_shares=True,
    ),
)
