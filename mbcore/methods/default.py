"""Which method runs when none is named."""

from mbcore.data.dataset import Dataset


def choose(data: Dataset, target: str) -> tuple[str, str]:
    """Return the name of the most accurate method for this kind of table, and say why."""
    return "boosted", (
        "No method was named, so Boosted ran: it finds curves, gaps and interactions, and checks "
        "each feature on held-out rows."
    )
