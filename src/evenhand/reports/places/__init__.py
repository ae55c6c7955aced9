"""The summary, the report and each person's page, for an assignment of places."""

from evenhand.reports.places.overview import report, summary
from evenhand.reports.places.pages import pages

__all__ = ["pages", "report", "summary"]
