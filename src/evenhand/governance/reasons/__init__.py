"""The principal reasons for a refusal, by a scorecard or by any model. It needs nothing else of governance."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
