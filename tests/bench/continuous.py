"""Differential equations beside SciPy, CVODE and OpenModelica, and how the heated rod grows.

SciPy runs at the problem's tolerance. Tolerances mean something else to each solver, so the others'
are tightened from there until their error is no greater than SciPy's. All sides but OpenModelica,
which has only one tolerance, have an absolute one of a hundredth of the relative.
"""
import cmath
import math
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

import openmodelica
from harness import Bench, Command, Failure, Row, time_once

KICKS, KICK_PERIOD, KICK, DAMPING = 100_000, 0.1, 0.1, 0.1
POINTS = 200

Side = Callable[[float, float], Command]  # for a relative tolerance and an end


@dataclass(frozen=True)
class Problem:
    """The variable x is compared with `reference` at the time `judged`, and timed to `end`,
    where it should be `final` unless the problem is chaotic."""

    name: str
    title: str
    equations: dict[str, tuple[float, str]]
    rtol: float
    judged: float
    reference: float
    end: float
    final: float | None
    method: str
    at_least: float
    native_at_least: float | None = None


def kicked_position(kicks: int) -> float:
    """The closed form, half a period after the last kick: x is the real part of z exp(root t)."""
    root = complex(-DAMPING / 2, math.sqrt(1 - DAMPING ** 2 / 4))
    z = complex(1, root.real / root.imag)
    for _ in range(kicks):
        z = z * cmath.exp(root * KICK_PERIOD) - 1j * KICK / root.imag
    return (z * cmath.exp(root * KICK_PERIOD / 2)).real


def problems(bench: Bench) -> list[Problem]:
    """Lorenz's reference is by Taylor series in 50 digits, and Van der Pol's is published."""
    few, kicks, van_der_pol = 100, bench.size(KICKS), 1.706167732170483
    return [
        Problem("lorenz", "Lorenz", {"x": (1, "10 * (y - x)"), "y": (1, "x * (28 - z) - y"),
                                     "z": (1, "x * y - 8 / 3 * z")},
                rtol=1e-8, judged=10, reference=-4.902687541134646, end=100, final=None,
                method="RK45", at_least=150, native_at_least=300),
        Problem("hybrid", f"{kicks:,} hybrid events",
                {"x": (1, "v"), "v": (0, f"-x - {DAMPING} * v")},
                rtol=1e-6, judged=(few + 0.5) * KICK_PERIOD, reference=kicked_position(few),
                end=(kicks + 0.5) * KICK_PERIOD, final=kicked_position(kicks),
                method="RK45", at_least=200, native_at_least=400),
        Problem("vanderpol", "Van der Pol",
                {"x": (2, "y"), "y": (0, "((1 - x * x) * y - x) / 1e-6")},
                rtol=1e-6, judged=2, reference=van_der_pol, end=2, final=van_der_pol,
                method="LSODA", at_least=5)]


def model(problem: Problem, rtol: float, end: float) -> list[str]:
    lines = ["<mxl>"]
    lines += [f'<var name="{name}" value="{x}"/>' for name, (x, _) in problem.equations.items()]
    lines.append('<fbm><block id="plant"><continuous>')
    lines += [f'<rate var="{name}" value="{f}"/>' for name, (_, f) in problem.equations.items()]
    lines.append("</continuous></block>")
    if problem.name == "hybrid":
        lines.append(f'<clock id="beat" start="{KICK_PERIOD}" period="{KICK_PERIOD}"/>'
                     f'<block id="kick"><input id="in"/><script>v += {KICK};</script></block>'
                     '<trace from="beat" to="kick"/>')
    return lines + [f'</fbm><simulation end="{end}" rtol="{rtol}" atol="{rtol / 100}"/></mxl>']


def modelica(problem: Problem) -> list[str]:
    lines = [f"Real {name}(start = {x}, fixed = true);"
             for name, (x, _) in problem.equations.items()]
    lines += ["equation", *(f"der({name}) = {f};" for name, (_, f) in problem.equations.items())]
    if problem.name == "hybrid":
        lines.append(f"when sample({KICK_PERIOD}, {KICK_PERIOD}) then"
                     f" reinit(v, pre(v) + {KICK}); end when;")
    return lines


def error_of(command: Command, problem: Problem) -> float:
    return abs(time_once(command).value - problem.reference)


def as_accurate(side: Side, problem: Problem, error: float) -> Command:
    for halvings in range(20):
        rtol = problem.rtol / 2 ** halvings
        if error_of(side(rtol, problem.judged), problem) <= error:
            return side(rtol, problem.end)
    raise Failure(f"{side.__name__} does not come within {error:.2g} on {problem.name}")


def other_peers(bench: Bench, problem: Problem) -> dict[str, Side | None]:
    """None stands for one that is not installed."""
    def cvode(rtol: float, end: float) -> Command:
        return [bench.programs / "continuous_cvode", problem.name, str(rtol), str(end)]

    return {"CVODE in C": cvode,
            "OpenModelica": openmodelica.build(bench, problem.name, modelica(problem))}


def race(bench: Bench, problem: Problem) -> list[Row]:
    def rube(rtol: float, end: float) -> Command:
        return bench.rube(bench.write(f"{problem.name}.mxl", model(problem, rtol, end)),
                          "var.x.final")

    def scipy(end: float) -> Command:
        return [sys.executable, Path(__file__).with_name("continuous_scipy.py"), problem.name,
                problem.method, str(problem.rtol), str(end)]

    error = error_of(scipy(problem.judged), problem)
    if error > 1e4 * problem.rtol:
        raise Failure(f"SciPy is off by {error:.2g} on {problem.name}")
    first = f"SciPy {problem.method}"
    others = {} if bench.brief else other_peers(bench, problem)
    peers = {first: scipy(problem.end)}
    peers |= {name: as_accurate(side, problem, error) for name, side in others.items() if side}
    vm, native, *theirs = bench.race_both(as_accurate(rube, problem, error), *peers.values())
    for name, timing in zip(["rube", *peers], [vm, *theirs]):
        if problem.final is not None and not abs(timing.value - problem.final) <= 100 * error:
            raise Failure(f"{name} ends {problem.name} at {timing.value!r}, not {problem.final!r}")
    rates = {name: 1 / timing.run for name, timing in zip(peers, theirs)}
    row = Row(f"{problem.title}, to {error:.0e}: runs/s", 1 / vm.run, rates[first], first,
              native=1 / native.run, compiler=native.compiler)
    return [replace(row, at_least=problem.at_least, native_at_least=problem.native_at_least),
            *(replace(row, other=rates.get(name), against=name) for name in others)]


def rod(bench: Bench, n: int) -> Command:
    return bench.rube(bench.write(f"rod{n}.mxl", [
        f'<mxl><var name="u" size="{n + 1}" value="sin(pi * index / {n})"/><var name="middle"/>',
        f'<continuous><rate var="u" from="1" to="{n - 1}"',
        f' value="{n * n} * (u[index - 1] - 2 * u[index] + u[index + 1])"/>',
        f'<event id="read" when="time ge 0.2" do="middle = u[{n // 2}]"/></continuous>',
        '<simulation end="0.2"/></mxl>']), "var.middle.final")


def grow_rod(bench: Bench) -> list[Row]:
    sizes = [POINTS, 10 * POINTS, 100 * POINTS][:2 if bench.quick else 3]
    timings = bench.race(*(rod(bench, n) for n in sizes))
    for n, timing in zip(sizes, timings):
        exact = math.exp(-0.8 * (n * math.sin(math.pi / 2 / n)) ** 2)
        if abs(timing.value - exact) > 1e-7:
            raise Failure(f"the rod of {n} points gives {timing.value!r}, not {exact!r}")
    return [Row(f"rod of {10 * n:,} points: run, s", large.run, small.run, f"{n:,} points",
                at_most=15) for n, small, large in zip(sizes, timings, timings[1:])]


def measure(bench: Bench) -> list[Row]:
    rows = [row for problem in problems(bench) if problem.native_at_least or not bench.brief
            for row in race(bench, problem)]
    return rows if bench.brief else rows + grow_rod(bench)
