"""The entry for MICI."""

from mbcore.methods.registry.spec import Method, Option, listing

_OPTIONS = (
    Option(
        "threshold",
        float,
        None,
        "Features with less information about the target, in bits, are irrelevant.",
        low=0,
        none="each feature's own test at α",
    ),
    Option(
        "redundancy",
        str,
        "equivalent",
        "Remove features equivalent to a kept one, as in the paper, or also all that others "
        "screen off, which is in effect HITON-PC.",
        choices=("equivalent", "screened"),
    ),
    Option(
        "graph_over",
        str,
        "all",
        "The graph's variables: all but the stand-ins, or only the selected. Dropping a common "
        "cause creates false edges.",
        choices=("all", "selected"),
    ),
    Option("graph_size", int, 120, "The most variables in the graph, by rank.", 2, 500),
    Option(
        "colliders",
        str,
        "both",
        "A collider is missing from most separators, from the one with the largest p, or both.",
        choices=("both", "majority", "max-p"),
    ),
)

_PSEUDOCODE = (
    listing(
        "MICI",
        """
rank features by information about T  # mici.rank
drop those below the threshold  # mici.irrelevant
keep the rest  # mici.relevant
for each kept X, best first:
  drop each later Y equivalent to X  # mici.redundant
if screening: drop what others separate  # mici.screened
learn the graph with PC-stable
""",
    ),
    listing(
        "PC-stable",
        """
join every pair of variables  # pc.start
for sets of 0, 1, 2, … neighbours:
  cut each edge that a set separates  # pc.cut
direct what is known beforehand  # pc.known
for each A – M – B, with A and B apart:
  if M is not in their separators:
    direct A → M ← B  # pc.collider
direct what else follows (Meek's rules)  # pc.meek
""",
    ),
)

METHODS = (
    Method(
        name="mici",
        title="MICI",
        function="mbcore.methods.mici:mici",
        summary="Ranks features by information, drops the irrelevant and redundant, draws a graph.",
        citation=(
            "Duangsoithong and Zhao, Mutual Information and Conditional Independent Testing for "
            "Causal Feature Selection"
        ),
        options=_OPTIONS,
        finds_spouses=False,
        pseudocode=_PSEUDOCODE,
        departures=(
            "The paper gives no threshold, no rule for U and no graph procedure, so these are our "
            "reading. Two features are equivalent if, for some U, they depend on each other, the "
            "kept one depends on the target, each is independent of the target given the other, "
            "and the information that they share about it is itself significant. "
            "U is a subset of the target's 50 best-ranked HITON-PC neighbours. The graph "
            "is PC-stable's; edges on which colliders conflict stay undirected."
        ),
    ),
)
