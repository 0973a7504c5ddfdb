"""What the families of benchmarks share: running programs, and the rows of the table."""
import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


class Failure(Exception):
    """A program failed, or two sides gave different answers."""


@dataclass(frozen=True)
class Timing:
    """What a program prints as 'name number' pairs. Times are CPU seconds, but for `wall`."""

    startup: float
    run: float
    value: float
    firings: float = 0
    memory: float = 0
    wall: float = 0  # of a study
    compiler: float = 0  # for native code; it is part of neither start-up nor run


@dataclass(frozen=True)
class Row:
    """A figure of ours beside another, which is None for a peer that is not installed.

    `ours` is of the VM. A target bounds the ratio of our figure to the other.
    """

    title: str
    ours: float
    other: float | None
    against: str
    at_least: float | None = None
    at_most: float | None = None
    native: float | None = None
    native_at_least: float | None = None
    compiler: float | None = None  # the seconds that it took to make the native code


@dataclass(frozen=True)
class Bench:
    programs: Path
    folder: Path
    repeats: int
    quick: bool
    brief: bool  # only the work that has a target for native code is wanted

    @property
    def command(self) -> Path:
        """The rube command of the same build."""
        return self.programs.resolve().parents[1] / "rube"

    def size(self, full: int) -> int:
        """A number of ticks or elements, which a quick run cuts down."""
        return full // 100 if self.quick else full

    def write(self, name: str, lines: list[str]) -> Path:
        path = self.folder / name
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    def rube(self, model: Path, statistic: str) -> Command:
        return [self.programs / "stopwatch", model, statistic]

    def race_both(self, ours: Command, *peers: Command) -> list[Timing]:
        """Races a command of the stopwatch on the VM, the same as native code, and the peers."""
        timings = self.race(ours, natively(ours), *peers)
        require_same_bits(ours, *timings[:2])
        return timings

    def race(self, *commands: Command) -> list[Timing]:
        """The best times of each command. They take turns, so that all meet the same noise."""
        laps = [[time_once(command) for command in commands] for _ in range(self.repeats)]
        return [best(timings) for timings in zip(*laps)]


def natively(stopwatch: Command) -> Command:
    return [stopwatch[0], "--native", *stopwatch[1:]]


def execute(command: Command, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder,
                          env=os.environ | {"SC_COPYRIGHT_MESSAGE": "DISABLE"})
    if done.returncode != 0:
        raise Failure(f"{command[0]} ended with status {done.returncode}:\n"
                      f"{done.stderr or done.stdout}")
    return done


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(command: Command) -> float:
    """Of a whole command, which must not warn."""
    before = children_seconds()
    if warnings := execute(command).stderr:
        raise Failure(f"{command[0]} warned:\n{warnings}")
    return children_seconds() - before


def time_once(command: Command) -> Timing:
    words = execute(command).stdout.split()
    return Timing(**dict(zip(words[::2], map(float, words[1::2]))))


def best(timings: tuple[Timing, ...]) -> Timing:
    """Only the first run compiles; the others find its code in the cache."""
    first = timings[0]
    for timing in timings[1:]:
        require_equal("two runs of one program", first.value, timing.value)
    return Timing(startup=min(timing.startup for timing in timings),
                  run=min(timing.run for timing in timings),
                  wall=min(timing.wall for timing in timings),
                  memory=max(timing.memory for timing in timings),
                  value=first.value, firings=first.firings, compiler=first.compiler)


def require_equal(sides: str, one: float, other: float) -> None:
    if one != other:
        raise Failure(f"{sides} disagree: {one!r} and {other!r}")


def require_same_bits(stopwatch: Command, vm: Timing, native: Timing) -> None:
    if vm.value.hex() != native.value.hex():
        raise Failure(f"the VM and native code disagree on {Path(stopwatch[1]).name}: "
                      f"{vm.value!r} and {native.value!r}")


def require_near(what: str, value: float, expected: float, standard_error: float) -> None:
    """For sides that draw different random numbers, and so can agree only with the theory."""
    if not abs(value - expected) <= 4 * standard_error:
        raise Failure(f"{what} is {value:g}, but should be within {4 * standard_error:g} "
                      f"of {expected:g}")
