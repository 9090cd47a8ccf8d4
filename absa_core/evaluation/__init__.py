"""Scoring a model on a labelled file."""

from absa_core.evaluation.results import Confusion, Evaluation, Score
from absa_core.evaluation.scoring import Scorable, evaluate

__all__ = ["Confusion", "Evaluation", "Scorable", "Score", "evaluate"]
