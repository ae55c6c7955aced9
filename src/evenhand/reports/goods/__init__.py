"""The summary and the report of a division of goods."""

from evenhand.reports.goods.overview import report, summary
from evenhand.reports.goods.pages import pages

__all__ = ["pages", "report", "summary"]
