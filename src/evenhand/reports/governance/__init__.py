"""A governed audit's summary and report: the audit's own, with more sections."""

from evenhand.reports.governance.overview import report, summary

__all__ = ["report", "summary"]
