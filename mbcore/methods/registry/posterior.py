"""The entry for blanket probabilities."""

from mbcore.methods.registry.spec import Method, Option
from mbcore.options import SEED

METHODS = (
    Method(
        name="posterior",
        title="Posterior",
        function="mbcore.methods.posterior.method:posterior",
        summary="Averages over graphs, and gives each feature its probability of belonging.",
        citation=(
            "After Friedman and Koller, Being Bayesian About Network Structure, "
            "Machine Learning 50, 2003"
        ),
        options=(
            Option(
                "threshold",
                float,
                None,
                "Select the features whose probability exceeds this.",
                0,
                1,
                none="best expected F1",
            ),
            Option("candidates", int, 12, "Possible parents of each variable.", 1, 14),
            Option("max_parents", int, 7, "The most parents that a variable may have.", 1, 10),
            Option("refinements", int, 2, "Rounds that learn better candidates and priors.", 0, 10),
            Option("chains", int, 8, "Independent runs of the sampler.", 2, 32),
            Option("sweeps", int, 400, "Moves of each variable in each chain.", 20, 10_000),
            SEED,
        ),
        tests=False,
        roles=(),
        whole_table=True,
        departures=(
            "Orders are drawn by annealed Gibbs moves. The priors on tables and on edges are "
            "learnt from the data, and roles are read from each graph's equivalence class."
        ),
    ),
)
