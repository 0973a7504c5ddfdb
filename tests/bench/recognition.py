"""How the time to recognise a drawing grows with its shapes.

States stand in rows, and arrows lead through them all as a plough does. Nothing is tagged or
connected, so every head, end and label has to be found by where it is.
"""
import math
from pathlib import Path
from typing import Callable
from xml.etree import ElementTree

from harness import Bench, Command, Failure, Row, cpu_seconds

SHAPES = 5_000
SHAPES_PER_STATE = 5
PITCH, RADIUS, HEAD = 200, 40, 12

Places = list[complex]


def places(count: int) -> Places:
    width = math.isqrt(count)
    rows = [divmod(i, width) for i in range(count)]
    return [PITCH * complex(width - 1 - column if row % 2 else column, row) for row, column in rows]


def flat(states: Places) -> list[str]:
    def points(*corners: complex) -> str:
        return " ".join(f"{z.real:g},{z.imag:g}" for z in corners)

    def text(at: complex, words: str) -> str:
        return f'<text x="{at.real:g}" y="{at.imag + 4:g}">{words}</text>'

    lines = ['<svg xmlns="http://www.w3.org/2000/svg" font-size="12" text-anchor="middle">']
    for i, at in enumerate(states):
        lines += [f'<circle cx="{at.real:g}" cy="{at.imag:g}" r="{RADIUS}" fill="#ccf">'
                  + "<desc>initial: yes</desc>" * (i == 0) + "</circle>", text(at, f"s{i}")]
    for i, (a, b) in enumerate(zip(states, states[1:])):
        ahead = (b - a) / PITCH
        tip, neck, middle = b - RADIUS * ahead, b - (RADIUS + HEAD) * ahead, (a + b) / 2
        lines += [f'<path d="M{points(a + RADIUS * ahead)} Q{points(middle + 10j * ahead, neck)}" '
                  'fill="none" stroke="black"/>',
                  f'<polygon points="{points(tip, neck + 5j * ahead, neck - 5j * ahead)}"/>',
                  text(middle + 22j * ahead, f"e{i % 7}")]
    return lines + ["</svg>"]


def solid(states: Places) -> list[str]:
    def thing(at: complex, geometry: str, ahead: complex = 1j, tags: str = "") -> str:
        return (f'<Transform translation="{at.real:g} {at.imag:g} 0" '
                f'rotation="0 0 1 {math.atan2(-ahead.real, ahead.imag)}">{tags}'
                f"<Shape>{geometry}</Shape></Transform>")

    def text(at: complex, words: str) -> str:
        return thing(at, f"""<Text string='"{words}"'>"""
                         """<FontStyle size="12" justify='"MIDDLE" "MIDDLE"'/></Text>""")

    lines = ["<X3D><Scene>"]
    for i, at in enumerate(states):
        first = """<MetadataString name="initial" value='"yes"'/>""" * (i == 0)
        lines += [thing(at, f'<Sphere radius="{RADIUS}"/>', tags=first),
                  text(at + RADIUS * (1 + 1j), f"s{i}")]
    for i, (a, b) in enumerate(zip(states, states[1:])):
        ahead, middle = (b - a) / PITCH, (a + b) / 2
        lines += [thing(middle - HEAD / 2 * ahead,
                        f'<Cylinder radius="2" height="{PITCH - 2 * RADIUS - HEAD}"/>', ahead),
                  thing(b - (RADIUS + HEAD / 2) * ahead,
                        f'<Cone bottomRadius="5" height="{HEAD}"/>', ahead),
                  text(middle + 16j * ahead, f"e{i % 7}")]
    return lines + ["</Scene></X3D>"]


def require_chain(model: Path, count: int) -> None:
    root = ElementTree.parse(model)
    arrows = [(arrow.get("from"), arrow.get("to"), arrow.get("on"))
              for arrow in root.iterfind(".//{*}transition")]
    if (len(root.findall(".//{*}state")) != count
            or arrows != [(f"s{i}", f"s{i + 1}", f"e{i % 7}") for i in range(count - 1)]):
        raise Failure(f"{model.name} is not the chain of {count} states that was drawn")


def growth(bench: Bench, suffix: str, draw: Callable[[Places], list[str]]) -> Row:
    shapes = max(bench.size(SHAPES), 200)
    counts = [shapes // SHAPES_PER_STATE // 10, shapes // SHAPES_PER_STATE]
    drawings = [bench.write(f"chain{count}.{suffix}", draw(places(count))) for count in counts]
    commands: list[Command] = [
        [bench.command, "convert", path, "--as", "fsm", "-o", path.with_suffix(".mxl")]
        for path in drawings]
    laps = [[cpu_seconds(command) for command in commands] for _ in range(bench.repeats)]
    for path, count in zip(drawings, counts):
        require_chain(path.with_suffix(".mxl"), count)
    short, long = (min(times) for times in zip(*laps))
    return Row(f"{shapes:,} shapes in {suffix.upper()}: recognise, s", long, short,
               f"{shapes // 10:,} shapes", at_most=15)


def measure(bench: Bench) -> list[Row]:
    return [growth(bench, "svg", flat), growth(bench, "x3d", solid)]
