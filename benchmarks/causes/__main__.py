"""Print the tables of docs/causes.md: `python -m benchmarks.causes [marks tiers stable shift]`."""

import inspect
import sys
from importlib import import_module

from benchmarks.__main__ import markdown

for name in sys.argv[1:] or ("marks", "tiers", "stable", "shift"):
    module = import_module(f"benchmarks.causes.{name}")
    print(f"\n{inspect.getdoc(module)}\n\n{markdown(module.measure())}", flush=True)
