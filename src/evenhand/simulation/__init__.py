"""How people respond to a rule, and how a rule's decisions shape its next data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
