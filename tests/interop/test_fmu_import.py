"""An FMU that OpenModelica has made, inside our models."""
import csv
import json
import math
import os
import subprocess
from pathlib import Path

import pytest

RUBE = Path(os.environ.get("RUBE", Path(__file__).parents[2] / "build" / "rube")).resolve()

SPRING = """model Spring "A mass on a damped spring"
  parameter Real m = 1;
  parameter Real c[2] = {3, 1} "Two springs side by side";
  parameter Real d = 0.4;
  parameter Real x0 = 1;
  input Real f(start = 0);
  output Real x(start = x0, fixed = true);
  output Real v(start = 0, fixed = true);
  output Boolean stretched = x > 0;
equation
  assert(x < 50, "the spring has snapped");
  der(x) = v;
  m * der(v) = f - (c[1] + c[2]) * x - d * v;
end Spring;
"""

# The loop pulls with 2 - 3 x, which acts as a third spring.
CONTROLLED = """<mxl>
  <param name="pull" value="2"/>
  <var name="releases"/>
  <fbm>
    <fmu id="spring" href="Spring.fmu" step="0.0001">
      <set name="m" value="2"/>
      <set name="c_2" value="2"/>
    </fmu>
    <block id="control"><input id="x"/><output id="f" value="pull - 3 * x"/></block>
    <trace from="spring.x" to="control"/>
    <trace from="control" to="spring"/>
  </fbm>
  <continuous><event id="slack" when="not spring.stretched" do="releases += 1"/></continuous>
  <simulation end="5" watch="spring.x"/>
</mxl>"""

# The FMU takes one step of Euler's method for each communication step.
TOLERANCE = 1e-3


def position(t, x0=1.0, m=2.0, c=8.0, d=0.4, f=2.0):
    decay = d / (2 * m)
    omega = math.sqrt(c / m - decay ** 2)
    swing = math.cos(omega * t) + decay / omega * math.sin(omega * t)
    return f / c + (x0 - f / c) * math.exp(-decay * t) * swing


@pytest.fixture(scope="module")
def rube(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spring")
    (folder / "m.mxl").write_text(CONTROLLED)
    (folder / "Spring.mo").write_text(SPRING)
    (folder / "make.mos").write_text("""loadFile("Spring.mo");
        buildModelFMU(Spring, version="2.0", fmuType="cs"); getErrorString();""")
    made = subprocess.run(["omc", "make.mos"], cwd=folder, capture_output=True, text=True)
    assert (folder / "Spring.fmu").exists(), made.stdout + made.stderr

    def call(command, *arguments, status=0):
        done = subprocess.run([RUBE, command, "m.mxl", "--allow-native", *arguments], cwd=folder,
                              capture_output=True, text=True, timeout=120)
        assert done.returncode == status, done.stderr
        return done
    return call


def table(done):
    return list(csv.DictReader(done.stdout.splitlines()))


def test_a_controlled_spring_follows_the_closed_form(rube):
    rows = table(rube("run", "-o", "csv:-", "--sample", "0.25"))
    assert [float(row["spring.x"]) for row in rows] == pytest.approx(
        [position(n / 4) for n in range(21)], abs=TOLERANCE)


def test_a_boolean_output_fires_our_events(rube):
    found = json.loads(rube("run", "--format", "json").stdout)["statistics"]
    crossings = sum(position(n / 100) > 0 >= position((n + 1) / 100) for n in range(500))
    assert found["var.releases.final"] == crossings == 2


def test_a_sweep_on_threads_sets_its_parameters(rube):
    rows = table(rube("sweep", "--vary", "spring.x0=-1,0,2", "--vary", "spring.d=0.4,1",
                      "--show", "port.spring.x.final", "--replications", "2", "--jobs", "3",
                      "-o", "csv:-"))
    rows = [row for row in rows if row["statistic"] == "port.spring.x.final"]
    assert len(rows) == 6
    for row in rows:
        expected = position(5, x0=float(row["spring.x0"]), d=float(row["spring.d"]))
        assert float(row["mean"]) == pytest.approx(expected, abs=2 * TOLERANCE)


def test_a_failed_assertion_is_our_error(rube):
    done = rube("run", "--set", "pull=1000", status=1)
    assert "the FMU 'spring' has failed in fmi2DoStep" in done.stderr
    assert "the spring has snapped" in done.stdout + done.stderr  # it prints that itself
    time = float(done.stderr.split("error: at time ")[1].split(",")[0])
    assert position(time, f=1000) == pytest.approx(50, abs=0.1)
