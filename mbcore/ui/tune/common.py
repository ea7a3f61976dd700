"""What the Tune page's views share: the settings that are not k."""

from collections.abc import Hashable
from typing import Any

from mbcore.ui.shell.choice import Choice


def without_k(choice: Choice) -> dict[str, Any]:
    """Return the visitor's options for DCMB, other than k."""
    return choice.common() | {"correct_neighbours": choice.options["correct_neighbours"]}


def map_key(choice: Choice) -> Hashable:
    return choice.data_key, choice.target, tuple(without_k(choice).items())
