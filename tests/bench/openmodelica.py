"""Builds a model with OpenModelica, and as a program times one that has been built.

usage: openmodelica.py SIMULATOR TOLERANCE END
"""
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Callable
from xml.etree import ElementTree

from harness import Bench, Command, Failure, children_seconds, execute


def build(bench: Bench, name: str, body: list[str]) -> Callable[[float, float], Command] | None:
    """What makes the command for a tolerance and an end, or None if there is no omc."""
    prefix = os.environ.get("INTEROP_PREFIX")
    path = os.pathsep.join([*([f"{prefix}/bin"] if prefix else []), *os.get_exec_path()])
    if not shutil.which("omc", path=path):
        return None
    source = bench.write(f"{name}.mo", [f"model {name}", *body, f"end {name};"])
    script = bench.write(f"{name}.mos", [f'loadFile("{source.name}");', f"buildModel({name});",
                                         "getErrorString();"])
    compiler = os.environ.get("CC", "cc")  # omc's default is the one that it was built with
    omc: Command = ["env", f"PATH={path}", f"CC={compiler}", "omc"]
    said = execute([*omc, script.name], bench.folder).stdout
    simulator = bench.folder / name
    if not simulator.exists():
        raise Failure(f"omc did not build {source.name}:\n{said}")
    return lambda tolerance, end: [sys.executable, __file__, simulator, str(tolerance), str(end)]


def simulate(simulator: Path, tolerance: str, end: str) -> tuple[float, float]:
    """The CPU seconds and the last x of a run in one output interval, which writes no results.

    The settings go into the simulator's file, since the flags for them differ between versions.
    """
    settings = simulator.with_name(f"{simulator.name}_init.xml")
    tree = ElementTree.parse(settings)
    for experiment in tree.iter("DefaultExperiment"):
        experiment.attrib.update(tolerance=tolerance, stopTime=end, stepSize=end)
    tree.write(settings)
    before = children_seconds()
    said = execute([simulator, "-noemit", "-output=x"], simulator.parent).stdout
    seconds = children_seconds() - before
    if not (found := re.search(r"\bx=([^,\s]+)", said)):
        raise Failure(f"{simulator.name} did not print x:\n{said}")
    return seconds, float(found[1])


if __name__ == "__main__":
    program = Path(sys.argv[1])
    startup = min(simulate(program, sys.argv[2], "1e-9")[0] for _ in range(5))
    whole, value = simulate(program, sys.argv[2], sys.argv[3])
    print("startup", startup, "run", whole - startup, "value", repr(value))
