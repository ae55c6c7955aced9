"""The summary and report of an audit of amounts."""

from evenhand.reports.amounts.overview import report, summary

__all__ = ["report", "summary"]
