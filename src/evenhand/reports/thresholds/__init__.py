"""The views of a threshold sweep."""

from evenhand.reports.thresholds.views import report, summary

__all__ = ["report", "summary"]
