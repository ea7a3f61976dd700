"""A learner for any table: a ridge regression, and boosted trees on what it leaves."""

from mbcore.prediction.boosting.learner import Learner, predict

__all__ = ["Learner", "predict"]
