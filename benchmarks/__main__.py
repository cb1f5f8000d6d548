"""`python -m benchmarks [NAME...]` runs those benchmarks, or all, each in a process of its own."""

import subprocess
import sys

NAMES = (
    *("em", "lp", "growth", "memory", "accuracy", "reading", "lookup", "expression", "enrichment"),
    *("set_tests", "contacts", "screens", "partners", "variants", "structures", "complexes"),
    *("service", "interfaces", "reliability"),
)

chosen = sys.argv[1:] or NAMES
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"No benchmark is called {min(unknown)}. Choose from: {', '.join(NAMES)}.")
failed = [n for n in chosen if subprocess.call([sys.executable, "-m", f"benchmarks.{n}"])]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
