"""The picking game: state, levels, opponents and the review of a round. Nothing here reads or prints."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
