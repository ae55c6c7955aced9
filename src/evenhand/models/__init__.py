"""Questions put to the model itself: paired tests, and one version against another."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
