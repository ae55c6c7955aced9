"""Audits of yes/no decisions. `audit` does it all; the rest serves the packages that build on it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
