"""Governing a system: audit plans, legal profiles, suppression, monitoring and reasons for refusals.

Names are loaded on first use, so that a plain audit imports none of the rest.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
