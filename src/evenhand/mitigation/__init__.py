"""Mending a gap: before training, during it, or after it.

The estimators and scorers are loaded on first use, so that the commands never import scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
