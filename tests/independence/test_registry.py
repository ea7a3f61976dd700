"""The registry of tests, and the manual's recipe for adding to it."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

# A new process, since an entry has to be there before the options are made from the registry.
ADDS_THE_ENTRY = """
import sys
from importlib.machinery import SourceFileLoader

get_code = SourceFileLoader.get_code

def with_entry(self, name):
    if name != "mbcore.independence.registry":
        return get_code(self, name)
    return compile(self.get_source(name) + ENTRY + "TESTS[entry.name] = entry", name, "exec")

SourceFileLoader.get_code = with_entry
import mbcore.independence
mbcore.independence.__path__.append(FOLDER)

from mbcore.methods.registry import COMMON
assert "spearman" in next(option.help for option in COMMON if option.name == "test")
assert "numpy" not in sys.modules

import numpy as np, pandas as pd
far, cause, y, noise = np.random.default_rng(0).normal(size=(4, 300))
cause += far
table = pd.DataFrame({"far": far, "cause": np.exp(cause), "y": y + cause, "coin": noise > 0})
result = mbcore.select(table, "y", "dcmb", test="spearman")
print(result.selected, result.notes[0], result.why("far"), sep="\\n")
"""


def test_the_recipe_for_a_new_test(tmp_path):
    manual = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    recipe = manual.partition("## Adding a test of independence")[2].partition("\n## ")[0]
    file, entry = re.findall(r"```python\n(.*?)```", recipe, re.DOTALL)
    (tmp_path / "spearman.py").write_text(file, encoding="utf-8")
    program = f"ENTRY, FOLDER = {entry!r}, {str(tmp_path)!r}\n{ADDS_THE_ENTRY}"

    ran = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", program],
        capture_output=True,
        encoding="utf-8",
        cwd=ROOT,
    )

    assert ran.returncode == 0, ran.stderr
    selected, note, why = ran.stdout.split("\n", 2)
    assert (selected, note) == ("['cause']", "Dependence is tested with Spearman's test.")
    assert re.search("far.* tells nothing more about .*y.* once .*cause", why)
