"""Run every benchmark, or the named ones, one at a time and each in a process of its own."""

import os
import platform
import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "audit",
    "amounts",
    "kinds",
    "reading",
    "report",
    "scale",
    "explain",
    "mitigation",
    "models",
    "monitoring",
    "goods",
    "leximin",
    "university",
    "money",
    "cake",
    "simulation",
)

print(f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=Path(__file__).parents[1], check=True)
