"""FMUs that rube writes, driven through their binary interface."""
import csv
import ctypes
import json
import math
import os
import re
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

from fmu_master import Fmu, Instance, Refused
from support import BINARY, ROOT, tool

# A sanitized binary loads only into a process that began with the sanitizer.
NEEDS_PRELOAD = "-fsanitize=address" in os.environ.get("RUBE_CFLAGS", "") and \
    "asan" not in os.environ.get("LD_PRELOAD", "")

TANK = """<param name="leak" value="0.5"/><param name="half_life" value="ln(2) / leak"/>
  <input id="inflow"/><var name="level" value="1"/>
  <continuous><rate var="level" value="inflow - leak * level"/></continuous>
  <output id="depth" value="level"/><output id="surplus" value="inflow - leak * level"/>
  <simulation end="10"/>"""
CARWASH = ROOT / "models/carwash/carwash.mxl"


@pytest.fixture(params=(3, 2), ids=("fmi3", "fmi2"))
def export(request, rube, tmp_path):
    """Converts a file or the body of a model, and unpacks it where a URI needs escapes."""
    if NEEDS_PRELOAD:
        pytest.skip("run by test_under_the_sanitizers")

    def export(model, *arguments):
        path = rube.write(model) if isinstance(model, str) else model
        rube("convert", path, "-o", "m.fmu", "--fmi", request.param, *arguments)
        return Fmu(tmp_path / "m.fmu", tmp_path / f"50% of é {len(os.listdir(tmp_path))}")
    return export


@pytest.mark.skipif(not NEEDS_PRELOAD, reason="the binary is not sanitized")
def test_under_the_sanitizers(tmp_path):
    library = tool("cc", "-print-file-name=libasan.so", folder=tmp_path, text=True).strip()
    settings = {"LD_PRELOAD": library, "ASAN_OPTIONS": "detect_leaks=0", "RUBE": str(BINARY)}
    done = subprocess.run([sys.executable, "-m", "pytest", "-qs", "-p", "no:cacheprovider",
                           __file__, "-k", "fmi3", "--basetemp", tmp_path / "inner"],
                          env={**os.environ, **settings}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def refusal(action, *arguments):
    with pytest.raises(Refused) as caught:
        action(*arguments)
    return str(caught.value)


# ---- Results -------------------------------------------------------------------------------------

def test_the_ball_stops_at_the_bounce_that_its_series_gives(export):
    ball = Instance(export(ROOT / "models/ball/ball.mxl"))
    ball["drop"] = 2
    ball.start(stop=10)
    assert ball.step(0.5)["h"] == approx(2 - 9.81 / 2 * 0.5 ** 2)
    while not ball.has_ended:
        ball.step(0.25)
    bounces = math.ceil(math.log(0.1 / math.sqrt(4 * 9.81), 0.7))
    assert ball["bounces"] == bounces
    falls = sum(2 * 0.7 ** k for k in range(bounces)) - 1
    assert ball.time == approx(falls * math.sqrt(4 / 9.81))
    ball.call("Terminate")


def test_random_numbers_are_those_of_a_run_with_that_seed(export, rube):
    wash = Instance(export(CARWASH))
    wash["simulation.seed"], wash["rate"] = 7, 2.75
    wash.start(stop=20)
    table = rube("run", CARWASH, "--seed", 7, "--set", "rate=2.75", "--sample", 0.5, "-o", "csv:-")
    for row in list(csv.DictReader(table.stdout.splitlines()))[1:]:
        wash.step(0.5)
        assert {name: wash[name] for name in row} == {name: float(row[name]) for name in row}
    assert wash.time == 20 and not wash.has_ended


def test_an_input_is_held_and_a_parameter_is_tuned(export):
    tank = Instance(export(TANK)).start()
    tank["inflow"] = 2
    assert tank["surplus"] == 1.5
    level = 4 - 3 * math.exp(-1)
    assert tank.step(1).step(1)["depth"] == approx(level)
    tank["leak"], tank["inflow"] = 0.125, 0
    assert tank["half_life"] == approx(8 * math.log(2))
    assert tank.step(16)["level"] == approx(level * math.exp(-2))  # past the model's own end


def test_a_plant_can_rest_for_long_in_a_run_without_an_end(export):
    it = Instance(export("""<input id="u"/><var name="x"/><var name="hits"/><continuous>
      <rate var="x" value="u"/><event id="e" when="x gt 1" do="hits += 1"/>
      </continuous>""")).start()
    for size in 1e-6, 1, 1e6:
        assert it.step(size)["x"] == 0
    it["u"] = 0.5
    assert (it.step(1.5)["hits"], it.step(1)["hits"], it["x"]) == (0, 1, approx(1.25))


def test_only_a_change_is_a_message_but_inputs_that_meet_are_sent_together(export):
    fmu = export("""<input id="a"/><input id="b"/><input id="coin"/>
      <fbm><block id="add"><input id="x"/><input id="y"/><var name="sum"/>
          <script>sum = x + y</script></block>
        <block id="till"><input id="in"/><var name="coins"/><script>coins += 1</script></block>
        <trace from="a" to="add.x"/><trace from="b" to="add.y"/><trace from="coin" to="till"/>
      </fbm>""")
    it = Instance(fmu).start()
    seen = []
    for a, b, coin in (1, 0, 0), (2, 0, 5), (2, 10, 5), (3, 10, 6):
        it["a"], it["b"], it["coin"] = a, b, coin
        seen.append((it.step(1)["add.sum"], it["till.coins"]))
    assert seen == [(1, 0), (2, 1), (12, 1), (13, 2)]


def test_values_of_every_type_and_arrays(export):
    fmu = export("""<param name="word" value="'a &lt; b'"/><param name="on" value="true"/>
      <param name="gains" value="[1, -2, inf]"/><param name="names" value="['x', 'y']"/>
      <param name="flags" value="[true, false]"/>
      <input id="text" type="string"/><input id="flag" type="boolean"/>
      <var name="doubled" size="3" value="2 * gains[index]"/><var name="secret" private="true"/>
      <output id="said" value="flag and on ? text : word"/><output id="off" value="not flag"/>
      <output id="second" value="flags[1] ? names[1] : ''"/>""")
    assert fmu.named("output") == ["said", "off", "second"] and "secret" not in fmu.variables
    it = Instance(fmu)
    assert (it["word"], it["on"], it["gains"]) == ("a < b", True, [1, -2, math.inf])
    awkward = "'\"\\n\n é"
    it["word"], it["names"] = awkward, ["", awkward + "!"]
    it["gains"], it["flags"] = [0.1, -1e-300, -math.inf], [False, True]
    it.start()
    assert (it["said"], it["second"], it["off"]) == (awkward, awkward + "!", True)
    assert it["doubled"] == [0.2, -2e-300, -math.inf]
    it["text"], it["flag"] = "grüß", True
    assert (it["said"], it["off"]) == ("grüß", False)


def test_what_kind_each_variable_is(export):
    fmu = export(TANK + '<param name="n" value="2"/><var name="row" size="n"/>', "--set", "leak=2")
    assert [fmu.kind(name) for name in ("leak", "n", "half_life", "inflow", "depth", "level")] == [
        ("parameter", "tunable"), ("parameter", "fixed"), ("calculatedParameter", "tunable"),
        ("input", "continuous"), ("output", "continuous"), ("local", "continuous")]
    it = Instance(fmu)
    assert it["leak"] == 2
    it["n"] = 3
    assert "would remove 'row' or change its size" in refusal(it.start)


def test_the_master_gives_the_times(export):
    fmu = export("""<var name="began" value="time"/><var name="ticks"/>
      <fsm><state id="S"><during>ticks += 1</during></state></fsm>
      <simulation start="1" end="2" step="0.1" warmup="1.5"/>""")
    assert fmu.root.find("DefaultExperiment").attrib == {
        "startTime": "1", "stopTime": "2", "stepSize": "0.1"}
    it = Instance(fmu).start(-3, 1.05)
    assert it["began"] == -3
    assert [it.step(0.1)["ticks"] for _ in range(40)] == list(range(1, 41))  # despite rounding
    assert not it.has_ended and it.step(0.1).has_ended and it.time == 1.05


def test_outputs_can_be_read_during_initialisation_without_a_trace(export):
    it = Instance(export("""<param name="k" value="2"/><input id="u"/><var name="calls"/>
      <script>calls += 1; print('100% of #', u)</script><output id="y" value="k * u"/>"""), True)
    it.enter()
    it["u"] = 3
    assert it["y"] == 6
    it["u"], it["k"] = 4, 10
    assert it["y"] == 40
    it.call("ExitInitializationMode")
    assert (it["y"], it["calls"], it.log) == (40, 1, ["[0] 100% of # 4"])
    it.call("SetDebugLogging", False, ctypes.c_size_t(0), None)
    it["u"] = 5
    assert (it["calls"], len(it.log)) == (2, 1)


# ---- States and instances ------------------------------------------------------------------------

def history(instance, name, steps=30):
    return [instance.step(0.5)[name] for _ in range(steps)]


@pytest.mark.parametrize("model, name, parameter", [(CARWASH, "mean_wait", "rate"),
                                                    (TANK, "level", "leak")], ids=("wash", "tank"))
def test_a_state_gives_the_same_future_even_after_a_reset(export, model, name, parameter):
    it = Instance(export(model))
    new = it.save()
    past = history(it.start(), name)
    saved = it.save()
    future = history(it, name)
    it[parameter] = 20
    history(it, name)
    assert history(it.restore(saved), name) == future != past
    it.call("Reset")
    it[parameter] = 1
    assert history(it.start(), name) != past
    assert history(it.restore(saved), name) == future
    it.forget(saved)
    assert not saved
    assert history(it.restore(new).start(), name) == past
    assert "no state of this instance" in refusal(Instance(it.fmu).restore, new)
    it.forget(new)
    it.free()


def test_instances_run_side_by_side(export, rube):
    fmu = export(CARWASH)

    def mean_wait(seed):
        it = Instance(fmu)
        it["simulation.seed"] = seed
        return it.start().step(2000).step(3000)["mean_wait"]
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(mean_wait, range(3)))
    runs = (rube("run", CARWASH, "--seed", seed, "--until", 5000, "--format", "json")
            for seed in range(3))
    assert found == [json.loads(run.stdout)["statistics"]["var.mean_wait.final"] for run in runs]


# ---- Faults --------------------------------------------------------------------------------------

def test_wrong_calls_are_explained_and_change_nothing(export):
    fmu = export(TANK + '<param name="n" value="2"/><var name="row" size="n"/>')
    assert "is not the model that 'other' stands for" in refusal(Instance, fmu, False, "other")
    it = Instance(fmu)
    assert refusal(it.step, 1).endswith("DoStep: this cannot be called before initialisation")
    assert "cannot go from 2 to 1" in refusal(it.enter, 2, 1)
    it.start()
    assert "cannot be called after initialisation" in refusal(it.enter)
    assert "'n': it is fixed once the run has started" in refusal(it.__setitem__, "n", 2)
    assert "'level': it is computed by the model" in refusal(it.__setitem__, "level", 2)
    assert "NaN" in refusal(it.__setitem__, "inflow", math.nan)
    assert "cannot take a step of -1" in refusal(it.step, -1)
    one, room = ctypes.c_size_t(1), (ctypes.c_double * 1)()
    for reference, reason in (99, "no variable has the reference 99"), (0, "of another type"):
        references = (ctypes.c_uint32 * 1)(reference)
        assert reason in refusal(it.call, "GetBoolean", references, one, room, one)
    assert "does not offer" in refusal(it.call, "SerializeFMUState")
    it.time = 5
    assert "begins at 5, but the FMU is at 0" in refusal(it.step, 1)
    it.time = 0
    assert it.step(2)["level"] == approx(math.exp(-1))
    it.call("Terminate")
    assert "after termination" in refusal(it.step, 1)
    (fmu.folder / "resources/model.graph").write_text("3:cut")
    assert "is not the model" in refusal(Instance, fmu)


def test_a_fault_names_its_line_and_a_state_undoes_it(export):
    it = Instance(export("""<input id="i"/><var name="row" size="2" value="7"/><var name="got"/>
      <script>got = row[i]</script>
      <fbm><expect id="used" at="end" that="got == 0" message="it was read"/></fbm>""")).start()
    saved = it.save()
    it["i"] = 2
    assert re.match(r"m\.mxl:2: .*'row'", refusal(it.step, 1))
    assert "after the run has failed" in refusal(it.step, 1)
    it.restore(saved)["i"] = 1
    assert it.step(1)["got"] == 7
    assert re.match(r"m\.mxl:3: .*it was read", refusal(it.call, "Terminate"))


@pytest.mark.parametrize("body, words", [
    ('<var name="x"/>\n<script lang="javascript">x = 1</script>', "m.mxl:2:.*code in javascript"),
    ('<var name="x"/><continuous><rate var="x" value="1"/></continuous>\n'
     '<simulation end="1" solver="bdf"/>', "m.mxl:2:.*the solver 'bdf'"),
    ('\n<param name="x"/>', "m.mxl:2:.*error: the parameter 'x' has no value"),
], ids=("javascript", "cvode", "parameter"))
def test_what_an_fmu_cannot_hold_is_refused(rube, body, words):
    assert re.search(words, rube("convert", rube.write(body), "-o", "m.fmu", status=1).stderr)
    assert not (rube.folder / "m.fmu").exists()


@pytest.mark.parametrize("block, words", [('OPEN "notes.txt"', "cannot OPEN files"),
                                          ("HELP outside", "there is no function")])
def test_gpss_that_reaches_outside_is_refused(rube, block, words):
    (rube.folder / "m.gps").write_text(f" GENERATE 1\n {block}\n TERMINATE 1\n START 1\n")
    errors = rube("convert", "m.gps", "-o", "m.fmu", status=1).stderr
    assert re.search(f"m.gps:2:.*error: .*{words}", errors)


def test_an_fmu_within_the_model_is_refused(rube):
    rube("convert", rube.write(TANK), "-o", "tank.fmu")
    model = rube.write('<fbm>\n<fmu id="inner" href="tank.fmu"/></fbm><simulation step="1"/>')
    errors = rube("convert", model, "-o", "m.fmu", status=1).stderr
    assert re.search("m.mxl:2:.*cannot hold 'inner', since a block of kind 'fmu'", errors)


def test_the_version_is_checked(rube):
    model = rube.write(TANK)
    assert "2 or 3, not '1'" in rube("convert", model, "-o", "m.fmu", "--fmi", 1, status=2).stderr
    assert "no output is one" in rube("convert", model, "-o", "m.dxl", "--fmi", 2, status=2).stderr


# ---- The archive ---------------------------------------------------------------------------------

def test_the_bytes_depend_on_neither_the_folder_nor_the_time_zone(rube, tmp_path):
    rube("convert", rube.write(TANK), "-o", "m.fmu")
    piped = subprocess.run([BINARY, "convert", tmp_path / "m.mxl", "-o", "fmu:-"], check=True,
                           capture_output=True, env={**os.environ, "TZ": "XYZ-9", "PATH": ""})
    assert piped.stdout == (tmp_path / "m.fmu").read_bytes()


def test_the_sources_are_whole_and_the_binary_needs_only_libc_and_libm(rube, tmp_path):
    rube("convert", rube.write(TANK), "-o", "m.fmu")
    with zipfile.ZipFile(tmp_path / "m.fmu") as archive:
        archive.extractall(tmp_path)
    sources = tmp_path / "sources"
    listed = re.findall(r'<SourceFile name="(.*?)"', (sources / "buildDescription.xml").read_text())
    assert sorted(listed) == sorted(path.name for path in sources.rglob("*.c"))
    for path in sources.rglob("*.[ch]"):
        for header in re.findall(r'#include "(.*?)"', path.read_text()):
            assert (sources / header).exists(), path
    binary = next(tmp_path.glob("binaries/*/*.so"))
    dynamic = tool("readelf", "-d", binary, folder=tmp_path, text=True)
    assert set(re.findall(r"NEEDED.*\[lib(\w+)", dynamic)) - {"asan", "ubsan"} == {"c", "m"}
    names = tool("nm", "-Dj", "--defined-only", binary, folder=tmp_path, text=True).split()
    assert {name[:4] for name in names} == {"fmi2", "fmi3"}


def test_the_prelude_includes_each_standard_header_that_the_sources_do():
    """One that came after it would have its names hidden, and the sources would not link."""
    def headers(path):
        return set(re.findall(r"#include <(.*?)>", path.read_text()))
    layers = ("base", "expr", "solver", "kernel", "blocks", "fmi")
    used = set().union(*(headers(path) for layer in layers
                         for path in (ROOT / "engine" / layer).rglob("*.[ch]")))
    without_functions = {"stdbool.h", "stddef.h", "stdint.h"}
    assert used - without_functions <= headers(ROOT / "engine/fmi/runtime/prelude.h")
