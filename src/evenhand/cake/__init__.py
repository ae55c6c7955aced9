"""Cake cutting: dividing a resource on a line, such as hours or land, in exact fractions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
