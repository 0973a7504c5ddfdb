"""The time and size of an animation with many changes, and how long Chromium takes to load it.

A machine steps round a ring of states at uneven times. Each step makes four changes to the
picture: one state goes dark, the next lights up, and a marker moves in x and in y.
"""
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

from harness import Bench, Command, Failure, Row, cpu_seconds, require_equal

CHANGES = 100_000
CHANGES_PER_STEP = 4
STATES = 100
SIZE_LIMIT = 3e6
DARK, LIT = "#dde3ea", "#ffb020"

# From the start of navigation until the page has both loaded and been painted, in milliseconds.
LOAD_TIME = """
    const done = arguments[0];
    new PerformanceObserver(paints => done(Math.max(
        paints.getEntries()[0].startTime, performance.getEntriesByType('navigation')[0].duration))
    ).observe({type: 'paint', buffered: true});
"""

Changes = dict[str, list[tuple[float, str]]]


def step_times(steps: int) -> list[int]:
    """The time of each step, and then the end. The shortest wait is a 500th of the mean."""
    times = [0]
    for step in range(steps + 1):
        times.append(times[-1] + 1 + step * step % 997)
    return times[1:]


def drawing(bench: Bench) -> Path:
    lines = ['<svg xmlns="http://www.w3.org/2000/svg" width="600" height="600">']
    for i in range(STATES):
        x, y = 30 + 60 * (i % 10), 30 + 60 * (i // 10)
        lines += [f'<circle id="s{i}" cx="{x}" cy="{y}" r="24" fill="{DARK}" stroke="black"/>',
                  f'<text x="{x}" y="{y + 5}" text-anchor="middle">{i}</text>']
    return bench.write("ring.svg", lines + ['<rect id="marker" width="9" height="9"/></svg>'])


def record(bench: Bench, steps: int) -> Command:
    """Run the model, and return the command that makes ring{steps}.svg from its recording."""
    lines = ['<mxl><var name="n"/><fsm>'] + [f'<state id="s{i}"/>' for i in range(STATES)]
    lines += [f'<transition from="s{i}" to="s{(i + 1) % STATES}" after="1 + n * n % 997"'
              ' do="n += 1"/>' for i in range(STATES)]
    lines += [f'</fsm><simulation end="{step_times(steps)[-1] - 0.5}"/>',
              f'<scene href="ring.svg" highlight="{LIT}">',
              '<animate shape="marker" property="x" value="n * 37 % 590"/>',
              '<animate shape="marker" property="y" value="n * 101 % 590"/></scene></mxl>']
    model = bench.write(f"ring{steps}.mxl", lines)
    recording = model.with_suffix(".rec")
    cpu_seconds([bench.command, "run", model, "-o", recording])
    return [bench.command, "animate", model, recording, "-o", model.with_suffix(".svg"),
            "--budget", str(2 * CHANGES_PER_STEP * steps + 1000)]


def expected_changes(steps: int) -> Changes:
    *times, end = step_times(steps)
    changes: Changes = {}
    for n, time in enumerate(times, 1):
        for name, value in ((f"s{(n - 1) % STATES}", DARK), (f"s{n % STATES}", LIT),
                            ("x", f"{n * 37 % 590} 0"), ("y", f"0 {n * 101 % 590}")):
            changes.setdefault(name, []).append((time / (end - 0.5), value))
    return changes


def written_changes(path: Path) -> Changes:
    changes: Changes = {}
    motions = iter("xy")
    for shape in ElementTree.parse(path).iter():
        for node in shape.findall("*[@keyTimes]"):
            times = map(float, node.attrib["keyTimes"].split(";"))
            keys = list(zip(times, node.attrib["values"].split(";"), strict=True))
            changes[shape.get("id") or next(motions)] = keys[1:]
    return changes


def require_every_change(path: Path, steps: int) -> None:
    """Each must have its value, and a time of its own within a millionth of the true one."""
    written = written_changes(path)
    require_equal("the changes in the SVG and in the model", sum(map(len, written.values())),
                  CHANGES_PER_STEP * steps)
    for name, expected in expected_changes(steps).items():
        before = 0.0
        for (time, value), (true_time, true_value) in zip(written[name], expected):
            if value != true_value or time <= before or abs(time - true_time) > 1e-6:
                raise Failure(f"{name} becomes {value} at {time}, not {true_value} at {true_time}")
            before = time


def load_times(bench: Bench, *paths: Path) -> list[float]:
    """The best wall times in one Chromium, after a lap that warms it up."""
    from selenium.webdriver.chrome.options import Options
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.chrome.webdriver import WebDriver

    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not browser or not driver:
        raise Failure("Chromium or its driver is not installed; run 'make setup-bench'")
    options = Options()
    options.binary_location = browser
    flags = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
             "--disable-background-networking", "--disable-component-update"]
    options.arguments.extend(flags + ["--no-sandbox"] * (os.geteuid() == 0))
    with WebDriver(service=Service(driver), options=options) as chromium:
        def load(path: Path) -> float:
            chromium.get("about:blank")
            chromium.get(path.resolve().as_uri())
            return float(chromium.execute_async_script(LOAD_TIME))

        laps = [[load(path) for path in paths] for _ in range(1 + bench.repeats)]
    return [min(times) for times in zip(*laps[1:])]


def measure(bench: Bench) -> list[Row]:
    few = bench.size(CHANGES)
    steps = [few // CHANGES_PER_STEP, 10 * few // CHANGES_PER_STEP]
    still = drawing(bench)
    commands = [record(bench, count) for count in steps]
    laps = [[cpu_seconds(command) for command in commands] for _ in range(bench.repeats)]
    short, long = (min(times) for times in zip(*laps))
    for count in steps:
        require_every_change(bench.folder / f"ring{count}.svg", count)
    animated = bench.folder / f"ring{steps[0]}.svg"
    moving, standing = load_times(bench, animated, still)
    return [Row(f"{10 * few:,} changes: export, s", long, short, f"{few:,}", at_most=15),
            Row(f"{few:,} changes: SVG, MB", animated.stat().st_size / 1e6, SIZE_LIMIT / 1e6,
                "the limit", at_most=1),
            Row(f"{few:,} changes: Chromium, wall ms", moving, standing, "still drawing",
                at_most=5)]
