"""The views of a threshold sweep."""

from evenhand.reports.thresholds.views import report, summary
from evenhand.reports.thresholds.withholding import without_few

__all__ = ["report", "summary", "without_few"]
