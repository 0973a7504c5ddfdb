"""Checks that models of other tools give the same results after a round trip.

Each SCXML, PNML and XMILE file below a folder is imported. So is what rube exports of it in the
same format, and what it writes as MXL. An exporter may refuse a model, but any difference in the
results is a failure.
"""
import argparse
import collections
import csv
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

FORMATS = {".scxml": "scxml", ".pnml": "pnml", ".xml": "pnml", ".xmile": "xmile", ".stmx": "xmile"}
VERDICTS = PASSED, REFUSED, DIFFERENT, NOT_READ = "passed", "refused", "different", "not read"

Results = dict[str, object]


class Fault(Exception):
    """The command has found fault with a model."""


@dataclass
class Case:
    rube: Path
    source: Path

    @property
    def format(self) -> str:
        return FORMATS[self.source.suffix]

    def beside(self, ending: str) -> Path:
        """A new file, from which the links of the source still hold."""
        return self.source.with_name(f"{self.source.name}.{ending}")

    def call(self, *arguments: object, given: str = "") -> str:
        done = subprocess.run([self.rube, *map(str, arguments)], input=given, capture_output=True,
                              encoding="utf-8", errors="replace", timeout=120)
        if done.returncode == 1:
            raise Fault(next((line for line in done.stderr.splitlines() if "error: " in line), ""))
        if done.returncode:
            raise RuntimeError(f"exit status {done.returncode}: {done.stderr.strip()[:200]}")
        return done.stdout


def script_of(chart: Path) -> Iterator[tuple[str, float]]:
    """The inputs and the end of each run: up to each event of a script, if there is one."""
    inputs, milliseconds = "time,port,value\n", 0
    script = chart.with_suffix(".json")
    yield inputs, 0 if script.exists() else 600
    for step in json.loads(script.read_bytes())["events"] if script.exists() else []:
        milliseconds += step.get("after", 0)
        inputs += f"{milliseconds / 1000},{step['event']['name']},\n"
        yield inputs, milliseconds / 1000


def chart_results(case: Case, dxl: Path) -> Results:
    runs = (case.call("run", dxl, "--input", "-", "--until", end, "--format", "json", given=inputs)
            for inputs, end in script_of(case.source))
    return {f"the states after {count} events": sorted(json.loads(run)["active"])
            for count, run in enumerate(runs)}


def net_results(case: Case, dxl: Path) -> Results:
    found = json.loads(case.call("check", dxl, "--reach-limit", 5000, "--format", "json"))
    run = json.loads(case.call("run", dxl, "--until", 20, "--format", "json"))
    counts = {kind: found["counts"].get(kind) for kind in ("place", "net-transition", "arc")}
    return {**counts, **found["reach"], **run["statistics"]}


def table_results(case: Case, dxl: Path) -> Results:
    names, *rows = csv.reader(case.call("run", dxl, "-o", "csv:-").splitlines())
    return {"rows": len(rows)} | {f"{name} in row {number}": float(cell)
                                  for number, row in enumerate(rows, 1)
                                  for name, cell in zip(names, row)}


RESULTS: dict[str, Callable[[Case, Path], Results]] = {
    "scxml": chart_results, "pnml": net_results, "xmile": table_results}


def agree(a: object, b: object) -> bool:
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-12) or (math.isnan(a) and math.isnan(b))
    return a == b


def program_in(dxl: Path) -> bytes:
    return re.sub(rb' origin="[^"]*"', b"", dxl.read_bytes())


def difference(case: Case, copy: Path) -> str | None:
    """Runs are reproducible, so only a copy that has become another program needs any."""
    original, dxl = case.beside("dxl"), copy.with_name(copy.name + ".dxl")
    try:
        case.call("convert", copy, "-o", dxl)
        if program_in(dxl) == program_in(original):
            return None
        expected, found = (RESULTS[case.format](case, program) for program in (original, dxl))
    except Fault as fault:
        return f"as {copy.suffix}, {fault}"
    return next((f"as {copy.suffix}, {name} is {found.get(name, 'missing')}, not {value}"
                 for name, value in expected.items() if not agree(found.get(name), value)), None)


def fault_in_converting(case: Case, *outputs: Path) -> str | None:
    try:
        case.call("convert", case.source, *(f"--output={path}" for path in outputs))
    except Fault as fault:
        return str(fault)
    return None


def travel(case: Case) -> tuple[str, str]:
    dxl, mxl, exported = case.beside("dxl"), case.beside("mxl"), case.beside(case.format)
    if (refusal := fault_in_converting(case, dxl, mxl, exported)) is None:
        found = difference(case, mxl) or difference(case, exported)
        return (DIFFERENT, found) if found else (PASSED, "")
    if (fault := fault_in_converting(case, dxl, mxl)) is not None:
        return NOT_READ, fault
    found = difference(case, mxl)
    return (DIFFERENT, found) if found else (REFUSED, refusal)


def judge(case: Case) -> tuple[str, str]:
    """The verdict, and its reason."""
    try:
        return travel(case)
    except (RuntimeError, subprocess.TimeoutExpired) as failure:
        return DIFFERENT, str(failure)


def print_counts(counts: collections.Counter[tuple[str, str]]) -> None:
    print(f"{'round trips':12}" + "".join(f"{verdict:>11}" for verdict in VERDICTS))
    for name in RESULTS:
        print(f"{name:12}" + "".join(f"{counts[name, verdict]:11}" for verdict in VERDICTS))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rube", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true",
                        help="say why each model was refused or not read")
    options = parser.parse_args()
    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        shutil.copytree(options.folder, scratch, dirs_exist_ok=True)
        for folder, _, _ in os.walk(scratch):
            os.chmod(folder, 0o700)
        cases = [Case(options.rube.resolve(), path)
                 for path in sorted(Path(scratch).rglob("*")) if path.suffix in FORMATS]
        for case, (verdict, reason) in zip(cases, pool.map(judge, cases)):
            counts[case.format, verdict] += 1
            if verdict == DIFFERENT or (options.verbose and verdict != PASSED):
                print(f"{verdict}: {case.source}: {reason}".replace(scratch + "/", ""))
    print_counts(counts)
    verdicts = {verdict for _, verdict in counts}
    return 0 if PASSED in verdicts and DIFFERENT not in verdicts else 1


if __name__ == "__main__":
    sys.exit(main())
