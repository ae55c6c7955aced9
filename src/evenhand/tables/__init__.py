"""The one reader: files and frames to count tables, typed rows and small grids of text.

The names that need NumPy are loaded on first use, and DuckDB only when a file calls for it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
