"""Model and dataset cards, in Markdown."""

from evenhand.reports.cards._dataset import dataset_card
from evenhand.reports.cards._model import model_card

__all__ = ["dataset_card", "model_card"]
