"""Measure rube beside its peers, and print a table of ratios.

Exits with 1 if answers differ or a target is missed. To add a family of benchmarks, write a module
with a function `measure` and list it in FAMILIES.
"""
import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Callable

import chain
import continuous
import export
import graph
import mm1
import pending
import recognition
import states
import studies
import table
import waiters
from harness import Bench, Failure, Row

FAMILIES: dict[str, Callable[[Bench], list[Row]]] = {
    "mm1": mm1.measure,
    "chain": chain.measure,
    "pending": pending.measure,
    "continuous": continuous.measure,
    "graph": graph.measure,
    "export": export.measure,
    "recognition": recognition.measure,
    "states": states.measure,
    "studies": studies.measure,
    "waiters": waiters.measure,
}
WITH_NATIVE_TARGETS = ["mm1", "chain", "pending", "continuous"]


def report(bench: Bench, families: list[str]) -> bool:
    """Print the table, and return whether every target was met."""
    table.print_head(bench.repeats)
    met = True
    for family in families:
        for rows in table.by_work(FAMILIES[family](bench)):
            if not bench.brief or any(row.native_at_least for row in rows):
                met &= table.print_work(rows, judge=not bench.quick)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    choices = f"some of {', '.join(FAMILIES)}, or 'targets' alone"
    parser.add_argument("families", nargs="*", help=f"{choices}; default: all")
    parser.add_argument("--programs", type=Path, required=True, help="where make built them")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each side (default: 3)")
    parser.add_argument("--quick", action="store_true",
                        help="one small run each, to check the answers but not the targets")
    parser.add_argument("--keep", type=Path, help="leave the models in this folder, for profiling")
    options = parser.parse_args()
    brief = options.families == ["targets"]
    families = WITH_NATIVE_TARGETS if brief else options.families or list(FAMILIES)
    for family in set(families) - set(FAMILIES):
        parser.error(f"there is no family '{family}'; choose {choices}")
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_CACHE_HOME"] = temporary  # so that native code is compiled anew
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(options.programs, folder, 1 if options.quick else options.repeats,
                      options.quick, brief)
        try:
            return 0 if report(bench, families) else 1
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            return 1


if __name__ == "__main__":
    sys.exit(main())
