"""FMPy validates, simulates and compiles the FMUs that rube writes."""
import csv
import math
import os
import subprocess
import zipfile
from pathlib import Path
from typing import Any

import fmpy
import numpy
import pytest
from fmpy.util import compile_platform_binary
from fmpy.validation import validate_fmu
from lxml import etree

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("RUBE", ROOT / "build" / "rube")
INTERVAL = 0.125
WATCHED = {"ball": ["h", "v", "bounces"],
           "engine": ["engine.angle", "engine.sparks", "engine.began"],
           "carwash": ["waiting", "idle", "mean_wait"]}

both_versions = pytest.mark.parametrize("version", (3, 2))


def rube(*arguments: object) -> str:
    return subprocess.run([BINARY, *map(str, arguments)], check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def example(name: str) -> list[object]:
    return [ROOT / "models" / name / f"{name}.mxl", *(f"--watch={each}" for each in WATCHED[name])]


def convert(folder: Path, version: int, *arguments: object) -> str:
    path = str(folder / "model.fmu")
    rube("convert", *arguments, "-o", path, "--fmi", version)
    assert validate_fmu(path) == []
    return path


def assert_matches_a_run(result: Any, name: str, *arguments: object) -> None:
    """Crossings depend a little on where a run pauses, and CSV rounds the times of samples."""
    table = rube("run", *example(name), *arguments, "--sample", INTERVAL, "-o", "csv:-")
    rows = list(csv.DictReader(table.splitlines()))
    assert len(rows) > 10 and len(result) - len(rows) in (0, 1)  # the moment of a stop()
    for column in "time", *WATCHED[name]:
        assert list(result[column][:len(rows)]) == pytest.approx(
            [float(row[column]) for row in rows], rel=0, abs=0 if name == "carwash" else 1e-9)


@both_versions
@pytest.mark.parametrize("name", WATCHED)
def test_an_example_gives_what_rube_run_does(tmp_path: Path, name: str, version: int) -> None:
    path = convert(tmp_path, version, *example(name))
    assert_matches_a_run(fmpy.simulate_fmu(path, output_interval=INTERVAL), name)


@both_versions
def test_parameters_seed_and_stop_time(tmp_path: Path, version: int) -> None:
    result = fmpy.simulate_fmu(convert(tmp_path, version, *example("carwash")), stop_time=50,
                               start_values={"bays": 2, "simulation.seed": 5},
                               output_interval=INTERVAL)
    assert_matches_a_run(result, "carwash", "--set", "bays=2", "--seed", 5, "--until", 50)


@both_versions
def test_inputs_arrays_and_strings(tmp_path: Path, version: int) -> None:
    model = tmp_path / "lag.mxl"
    model.write_text("""<mxl name="lag"><input id="u"/><input id="note" type="string"/>
      <param name="words" value="['a &amp; b', '']"/><param name="gains" value="[1, 2]"/>
      <param name="on" value="true"/><param name="twice" value="on ? 2 : 0"/><var name="x"/>
      <continuous><rate var="x" value="gains[1] * u - x"/></continuous></mxl>""")
    ramp = numpy.array([(0, 0), (2, 2)], dtype=[("time", float), ("u", float)])
    result = fmpy.simulate_fmu(convert(tmp_path, version, model), stop_time=2, input=ramp,
                               output_interval=INTERVAL)
    x = 0.0
    for held in result["time"][:-1]:
        x = 2 * held + (x - 2 * held) * math.exp(-INTERVAL)
    assert result["x"][-1] == pytest.approx(x) and x > 2


def test_the_build_description_follows_its_schema(tmp_path: Path) -> None:
    schema = Path(fmpy.__file__).parent / "schema/fmi3/fmi3BuildDescription.xsd"
    with zipfile.ZipFile(convert(tmp_path, 3, *example("ball"))) as archive:
        description = etree.fromstring(archive.read("sources/buildDescription.xml"))
    etree.XMLSchema(file=str(schema)).assertValid(description)


@both_versions
def test_the_sources_make_a_binary_that_gives_the_same(tmp_path: Path, version: int) -> None:
    bare = str(tmp_path / "bare.fmu")
    with zipfile.ZipFile(convert(tmp_path, version, *example("ball"))) as whole, \
            zipfile.ZipFile(bare, "w") as archive:
        for name in whole.namelist():
            if not name.startswith("binaries/"):
                archive.writestr(name, whole.read(name))
    assert fmpy.supported_platforms(bare) == ["c-code"]
    compile_platform_binary(bare)
    assert_matches_a_run(fmpy.simulate_fmu(bare, output_interval=INTERVAL), "ball")
