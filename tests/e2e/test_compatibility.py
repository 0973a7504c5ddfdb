"""What release 0.1 has written gives the results that it gave then. See tests/compatibility."""
import csv
import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from pytest import approx

from conftest import number_or_text
from support import ROOT, link_with_library

STORED = ROOT / "tests" / "compatibility"
SWEEP = ("sweep", "plant.mxl", "--vary", "pace=1,2", "--replications", 3, "--show",
         "tally.done.count", "--journal", "sweep.journal", "--resume", "-o", "runs:-")
# A solver may take other steps, so long as it keeps to its tolerances.
CLOSE = dict(rel=1e-6, abs=1e-9)


@pytest.fixture(autouse=True)
def stored_files(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)


def rows(text):
    return [{column: number_or_text(cell) for column, cell in row.items()}
            for row in csv.DictReader(text.splitlines())]


def assert_holds(now, then):
    """Later releases may add statistics."""
    promised = {name: value for name, value in then.items() if not name.startswith("solver.")}
    assert {name: now.get(name) for name in promised} == approx(promised, **CLOSE)


def assert_table(text, stored):
    for now, then in zip(rows(text), rows((STORED / stored).read_text()), strict=True):
        assert_holds(now, then)


@pytest.mark.parametrize("model", ["plant.mxl", "plant.dxl", "merged.svg"])
def test_a_model_gives_its_results(rube, model):
    done = rube("run", model, "--input", "orders.csv", "--format", "json", "-o", "now.csv")
    then, now = json.loads((STORED / "results.json").read_text()), json.loads(done.stdout)
    assert_holds(now["statistics"], then.pop("statistics"))
    assert then.keys() <= now.keys()
    for key in then.keys() - {"version", "model_hash"}:
        assert now[key] == then[key], key
    assert_table((rube.folder / "now.csv").read_text(), "table.csv")
    assert done.stderr.endswith("] low at 6\n") and done.stderr.count("\n") == 1


@pytest.mark.parametrize("model", ["plant.mxl", "plant.dxl", "merged.svg"])
def test_the_recording_still_fits_its_model(rube, model):
    done = rube("animate", model, "plant.rec", "-o", "csv:-")
    assert_table(done.stdout, "table.csv")
    assert done.stderr == ""


def test_the_recording_animates_the_merged_drawing(rube):
    (rube.folder / "plant.svg").unlink()
    done = rube("animate", "merged.svg", "plant.rec", "-o", "svg:-")
    drawing = ElementTree.fromstring(done.stdout)
    animated = {element.get("attributeName") for element in drawing.iter()}
    assert {"fill", "transform"} <= animated


def test_the_journal_is_resumed_and_no_run_is_made_again(rube):
    done = rube(*SWEEP)
    assert_table(done.stdout, "sweep.csv")
    assert "warning" not in done.stderr
    assert (rube.folder / "sweep.journal").read_bytes() == (STORED / "sweep.journal").read_bytes()


def test_the_program_builds_and_prints_the_same(rube):
    program = link_with_library("program.c", rube.folder)
    done = subprocess.run([program], cwd=rube.folder, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ((STORED / "program.out").read_text(), "")
    assert done.returncode == 0


@pytest.mark.parametrize("name, format, arguments", [
    ("plant.mxl", "urn:rube:mxl:", ("run", "plant.mxl")),
    ("merged.svg", "urn:rube:mxl:", ("run", "merged.svg")),
    ("plant.mxl", "urn:rube:mxl:", ("run", "imports.mxl")),
    ("merged.svg", "urn:rube:mxl:", ("run", "refers.mxl")),
    ("plant.dxl", "urn:rube:dxl:", ("run", "plant.dxl")),
    ("plant.rec", "urn:rube:recording:", ("animate", "plant.dxl", "plant.rec", "-o", "csv:-")),
    ("sweep.journal", "rube journal ", SWEEP)])
@pytest.mark.parametrize("version", ["2", "10"])
def test_a_newer_format_is_refused_by_name(rube, name, format, arguments, version):
    newer = (STORED / name).read_bytes().replace(f"{format}1".encode(), (format + version).encode())
    (rube.folder / name).write_bytes(newer)
    rube.write('<import href="plant.mxl"/>', "imports.mxl")
    rube.write('<fbm><block id="b" href="merged.svg"/></fbm>', "refers.mxl")
    first, *_ = rube(*arguments, status=(1, 2)).stderr.splitlines()
    assert first.startswith(name) and ": error: " in first
    assert f"'{format}{version}'" in first and f"'{format}1'" in first
    assert (rube.folder / name).read_bytes() == newer
