"""Intervals and tests, on NumPy arrays. ``alpha`` is always the two-sided chance of a miss."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
