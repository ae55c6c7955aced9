"""Each option, once: its default, its check, its help and its spellings.

The options that several commands share are here. A package lists its commands' options in its own ``_options.py``.
From those lists come the flags and their help, a plan's keys, the Python checks and the docstrings' Parameters.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
