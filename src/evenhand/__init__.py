"""Evenhand: is this decision system fair, and how do we divide this fairly?

Each command has a function here, whose keyword arguments are its flags. The packages hold the rest.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
