"""The roles, and the options of `find_causes`. Nothing here imports NumPy."""

from mbcore.options import Option

ROLES = {
    "cause": "It causes the target, directly or through hidden variables.",
    "not an effect": "It is a cause, or shares a hidden cause with the target.",
    "confounded": "Neither causes the other: something hidden drives both.",
    "unknown": "The tests do not settle its direction.",
    "not a cause": "It is an effect, or shares a hidden cause with the target.",
    "effect": "The target causes it, directly or through hidden variables.",
    "spouse": "It tells about the target only once a common effect is known.",
}
"""What each role claims, from the causes down to the effects."""

SUBSAMPLES = Option(
    "subsamples",
    int,
    4,
    "Random halves of the rows on which each mark is tried again. It must hold in three quarters.",
    0,
    1000,
)
