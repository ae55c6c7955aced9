"""SciPy's special functions, imported on first use: that takes as long as counting a million rows."""

from functools import cache
from types import ModuleType


@cache
def special() -> ModuleType:
    import scipy.special

    return scipy.special
