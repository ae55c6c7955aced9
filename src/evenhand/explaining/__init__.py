"""Why a gap exists, and what would change it. Each method states its uncertainty, and none shows a cause.

Strata, representation and unknown groups are part of `evenhand.audit`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
