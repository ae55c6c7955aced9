"""Model and dataset cards in Markdown, and the public summary of Local Law 144."""

from evenhand.reports.cards._dataset import dataset_card
from evenhand.reports.cards._model import model_card
from evenhand.reports.governance.law144 import public_summary

__all__ = ["dataset_card", "model_card", "public_summary"]
