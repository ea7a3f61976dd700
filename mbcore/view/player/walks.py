"""SA-DCMB's map of k, and its moves on that map, as data for `walks.js`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mbcore.methods.annealing import COLDEST, HOTTEST
from mbcore.methods.sa_dcmb import Tuning
from mbcore.trace import Step
from mbcore.view import vocabulary
from mbcore.view.charts import theme

if TYPE_CHECKING:
    from mbcore.result import Result


def k_map(result: Result) -> dict[str, Any] | None:
    """Return the score of every cell, if the method walked on a map."""
    split = next((step for step in result.trace.steps[:1] if step.line == "sa.split"), None)
    if split is None:
        return None
    tuning = result.details_as(Tuning)
    return {
        "scores": tuning.scores.round(1).tolist(),
        "summit": tuning.summit,
        "measure": "Validation R² × 100" if split.facts["numeric"] else "Validation accuracy (%)",
        "temperatures": [COLDEST, HOTTEST],
        "scale": theme.SCALE,
        "colours": [vocabulary.SERIES[i] for i in (1, 3, 2)],
    }


def move(step: Step) -> dict[str, Any] | None:
    if not step.line.startswith("sa."):
        return None
    facts = ("walk", "origin", "cell", "score", "temperature")
    return {"kind": step.line[3:], **{key: step.facts[key] for key in facts if key in step.facts}}
