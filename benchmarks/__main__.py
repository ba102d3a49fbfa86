"""Prints each figure as a ratio to a peer in the same run: python -m benchmarks [NAME ...]"""

import subprocess
import sys
from importlib import import_module

NAMES = (
    "training",
    "regression",
    "batches",
    "forests",
    "frames",
    "launch",
    "reading",
    "interface",
    "views",
    "scenes",
    "stalls",
    "comparing",
    "validating",
    "networks",
    "layers",
    "scaling",
    "memory",
    "pages",
    "grading",
    "debugging",
)

if len(names := sys.argv[1:] or NAMES) > 1:
    for name in names:  # each in a process of its own, so that none inherits another's memory
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
else:
    for what, ratio, target in import_module(f"benchmarks.{names[0]}").measure():
        print(f"{what:<76}{ratio:8.2f}×  {target}", flush=True)
