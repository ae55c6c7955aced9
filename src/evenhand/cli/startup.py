"""Settings for the whole process. They are the command's alone: a library must not make them for its callers."""

import atexit
import gc
import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec
from io import TextIOWrapper


def prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imports make many objects and no garbage. Searching them, then and at exit, would be a tenth of a short command.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    # No command has large matrices, and OpenBLAS's idle threads spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def defer_numpy_tools() -> None:
    """SciPy copies every name of NumPy's. Half of its import is then parts of NumPy that no command uses."""
    import numpy

    for name in ("f2py", "testing", "polynomial", "fft", "ctypeslib"):
        if f"numpy.{name}" not in sys.modules and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
