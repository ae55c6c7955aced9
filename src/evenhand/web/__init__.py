"""The local web app. Its pages call what the commands call, and show the same reports."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
