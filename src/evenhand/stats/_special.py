"""SciPy's special functions, imported on first use: that takes as long as counting a million rows."""

import sys
from functools import cache
from importlib.util import LazyLoader, find_spec, module_from_spec
from types import ModuleType

import numpy as np


@cache
def special() -> ModuleType:
    # SciPy copies every name of NumPy's. Half of its import is then NumPy's tools for Fortran and for tests.
    for name in ("f2py", "testing"):
        _defer(name)
    import scipy.special

    return scipy.special


def _defer(name: str) -> None:
    """Have a package of NumPy's load when it is first used, rather than when it is first named."""
    if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
        spec.loader = LazyLoader(spec.loader)
        module = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(module)
        setattr(np, name, module)
