"""Entries for the non-causal methods, which make no tests and promise no blanket."""

from functools import partial

from mbcore.methods.registry.spec import Method, Option
from mbcore.options import SEED

_N_FEATURES = Option(
    "n_features",
    int,
    None,
    "How many features to keep from the top of the ranking.",
    1,
    none="√features, at most 20",
)
_FACE_VALUE = Option(
    "face_value",
    bool,
    False,
    "Read categories labelled with numbers, such as grades, as those numbers, not level by level.",
)
_filter = partial(Method, tests=False, causal=False, roles=())

METHODS = (
    _filter(
        name="fcbf",
        title="FCBF",
        function="mbcore.methods.fcbf:fcbf",
        summary="Keeps each relevant feature unless a better one is closer to it than the target.",
        citation="Yu and Liu, JMLR 5, 2004",
        options=(
            Option(
                "delta",
                float,
                0.01,
                "The symmetric uncertainty with the target that a relevant feature must exceed.",
                0,
                1,
            ),
        ),
        departures="Scores are symmetric uncertainties. Numeric columns are binned.",
    ),
    _filter(
        name="relieff",
        title="ReliefF",
        function="mbcore.methods.relieff:relieff",
        summary="Ranks features by how well they tell a row from similar rows of other classes.",
        citation="Robnik-Šikonja and Kononenko, Machine Learning, 2003",
        options=(
            _N_FEATURES,
            Option("n_neighbours", int, 10, "How many nearest rows of each class count.", 1, 1000),
            Option(
                "max_rows",
                int,
                None,
                "A longer table is sampled, because the cost grows with the square of the rows.",
                10,
                none="5,000, or fewer past 800 columns",
            ),
            SEED,
        ),
        departures=(
            "Rows tied for the last place among the neighbours share it equally, so their order "
            "cannot matter. A missing value differs from any other by the feature's mean "
            "difference. A numeric target is binned."
        ),
    ),
    _filter(
        name="lasso",
        title="LASSO",
        function="mbcore.methods.lasso:lasso",
        summary="Ranks features by how early they enter a linear model as its penalty is relaxed.",
        citation="Tibshirani, JRSS B 58, 1996",
        options=(_N_FEATURES, _FACE_VALUE),
        departures=(
            "The DCMB paper does not say how it ranks, so this is our choice. Standardised "
            "features are fitted to each class's indicator, or to a standardised number, at 100 "
            "penalties over three decades. The score is the penalty at entry; ties go to the "
            "larger coefficient, and features that never enter follow by correlation. The path "
            "ends early once 100 features, or all that are wanted, have entered. A missing value "
            "counts as the mean. A category has a 0/1 term for each level, and ranks with its "
            "best. A table is refused if terms × rows passes 100 million, counting at most twice "
            "as many rows as terms."
        ),
    ),
    _filter(
        name="qpfs",
        title="QPFS",
        function="mbcore.methods.qpfs:qpfs",
        summary="Weighs all features at once, trading relevance against redundancy.",
        citation="Rodriguez-Lujan, Huerta, Elkan and Santa Cruz, JMLR 11, 2010",
        options=(_N_FEATURES,),
        departures=(
            "Negative eigenvalues of the redundancy matrix are set to zero, and features of no "
            "weight follow by relevance. Above 2,000 columns the matrix is a Nyström "
            "approximation from the 1,000 most relevant, with its true diagonal. Numeric columns "
            "take the common bins, not the paper's."
        ),
    ),
    _filter(
        name="fsae",
        title="FSAE",
        function="mbcore.methods.fsae:fsae",
        summary="Ranks features by the fuzziness of rows' likeness to each class, lowest first.",
        citation=(
            "Lohrmann, Luukka, Jablonska-Sabuka and Kauranne, Expert Systems with Applications "
            "110, 2018"
        ),
        options=(_N_FEATURES, _FACE_VALUE),
        departures=(
            "All three exponents are 1, as in the first author's program. Nearly constant "
            "features rank high, which is inherent. A feature is scored on the rows that have it, "
            "and a numeric target is binned. A category scores the mean of its levels' indicators."
        ),
    ),
)
