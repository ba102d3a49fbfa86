"""Prints each figure as a ratio to a peer in the same run: python -m benchmarks [NAME ...]"""

import sys
from importlib import import_module

NAMES = ("training", "frames", "launch", "reading", "views", "comparing", "networks", "scaling", "memory")

for name in sys.argv[1:] or NAMES:
    for what, ratio, target in import_module(f"benchmarks.{name}").measure():
        print(f"{what:<76}{ratio:8.2f}×  {target}", flush=True)
