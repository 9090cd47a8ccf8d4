"""Why reviewers complain and praise: each aspect's opinions, grouped into counted reasons."""

from absa_core.report.reasons.table import Reasons, find_reasons

__all__ = ["Reasons", "find_reasons"]
