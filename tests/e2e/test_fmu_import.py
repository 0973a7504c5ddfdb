"""The <fmu> block, with FMUs that are packed here from lag_fmu.c: tau x' = k u - x."""
import csv
import json
import math
import os
import platform
import shutil
import stat
import struct
import time
import zipfile
from pathlib import Path

import pytest

from serving import Server
from support import tool

ALLOW = "--allow-native"
each_version = pytest.mark.parametrize("version", [2, 3])
FAILS, DIES, ENDS, DISCARDS, GIVES_NAN, WARNS, CRASHES, HANGS = range(1, 9)
FIXED, TUNABLE = (f'causality="parameter" variability="{how}"' for how in ("fixed", "tunable"))
INPUT, OUTPUT = 'causality="input"', 'causality="output"'
# In the order of their value references.
VARIABLES = [("u", "Real", INPUT, "0"), ("x", "Real", OUTPUT + ' initial="exact"', "0"),
             ("k", "Real", FIXED, "1"), ("tau", "Real", TUNABLE, "1.0E0"),
             ("mishap.at", "Real", FIXED, "INF"), ("mishap.sort", "Integer", FIXED, "0"),
             ("a.b[1]", "Integer", INPUT, "4"), ("a_b_1", "Integer", OUTPUT, None),
             ("if", "Boolean", INPUT, "false"), ("off", "Boolean", OUTPUT, None),
             ("word", "String", INPUT, "it's"), ("echo", "String", OUTPUT, None),
             ("time", "Real", OUTPUT, None)]


def variable(version, reference, name, sort, attributes, start):
    head = f'name="{name}" valueReference="{reference}" {attributes}'
    first = "" if start is None else f' start="{start}"'
    if version == 2:
        return f"<ScalarVariable {head}><{sort}{first}/></ScalarVariable>"
    if sort == "String" and start:
        return f'<String {head}><Start value="{start}"/></String>'
    return f"<{dict(Real='Float64', Integer='Int32').get(sort, sort)} {head}{first}/>"


def description(version, only=None, more="", experiment="", token="{lag}", sort="CoSimulation",
                flags='canHandleVariableCommunicationStepSize="true"', identifier="lag"):
    variables = "\n".join(variable(version, reference, *row)
                          for reference, row in enumerate(VARIABLES) if not only or row[0] in only)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <fmiModelDescription fmiVersion="{version}.0" modelName="lag"
            {"guid" if version == 2 else "instantiationToken"}="{token}">
          <{sort} modelIdentifier="{identifier}" {flags}/>{experiment}
          <ModelVariables>{variables}{more}</ModelVariables><ModelStructure/>
        </fmiModelDescription>"""


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("lag"), {}

    def binary(*flags):
        if flags not in made:
            tool("cc", "-shared", "-fPIC", *flags, Path(__file__).with_name("lag_fmu.c"), "-lm",
                 "-o", "lag.so", folder=folder)
            made[flags] = (folder / "lag.so").read_bytes()
        return made[flags]
    return binary


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder for temporary files, which must be left empty."""
    folder = tmp_path / "some 100% temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    deadline = time.monotonic() + 10
    while os.listdir(folder) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert os.listdir(folder) == []


@pytest.fixture
def pack(rube, binaries, scratch):
    def pack(version=3, name="lag.fmu", files=(), code=None, folder=None, **options):
        folder = folder or ("linux64" if version == 2 else f"{platform.machine()}-linux")
        contents = {"modelDescription.xml": description(version, **options),
                    f"binaries/{folder}/lag.so": code or binaries(),
                    "resources/greeting.txt": "hello", **dict(files)}
        with zipfile.ZipFile(rube.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in contents.items():
                if content is not None:
                    archive.writestr(path, content)
        return rube.folder / name
    return pack


def sets(**values):
    return "".join(f'<set name="{name}" value="{value}"/>' for name, value in values.items())


def driven(content="", attributes='step="0.25"', simulation='end="2" watch="lag.x"'):
    return f"""<fbm><constant id="one" value="1"/>
        <fmu id="lag" href="lag.fmu" {attributes}>{content}</fmu>
        <trace from="one" to="lag.u"/></fbm><simulation {simulation}/>"""


def rise(t, k=1, tau=1, x=0):
    return pytest.approx(k + (x - k) * math.exp(-t / tau), rel=1e-9)


# ---- Running ----

@each_version
def test_outputs_follow_the_closed_form(rube, pack, version):
    pack(version)
    rows = rube.table(driven(sets(k="1 + 2", tau=0.5, x_start=-1)), ALLOW)
    assert rows == [[t / 4, rise(t / 4, 3, 0.5, -1)] for t in range(9)]


@each_version
def test_all_types_pass_and_names_become_identifiers(rube, pack, version):
    pack(version)
    assert rube.log("""<fbm><fmu id="f" href="lag.fmu" step="1"/>
        <sequence id="n" values="-21" start="1"/><sequence id="w" values="'wörld'" start="1"/>
        <block id="b"><output id="out" value="time ge 1"/></block>
        <trace from="n" to="f.a_b_1_2"/><trace from="w" to="f.word"/><trace from="b" to="f.if_"/>
        </fbm><process>while (true) { print(f.a_b_1, f.off, f.echo, f.time_2); wait(1) }
        </process><simulation end="2"/>""", ALLOW) == (
        "0:8 true hello it's 0 1:8 true hello it's 1 2:-42 false hello wörld 2")


def test_arrays_have_a_port_for_each_item(rube, pack):
    shape = '<Dimension start="2"/><Dimension valueReference="30"/>'
    pack(more=f"""<UInt64 name="m" valueReference="30" causality="structuralParameter" start="2"/>
        <Float32 name="v" valueReference="20" {INPUT} start="1 2 3 4">{shape}</Float32>
        <Int8 name="w" valueReference="21" {OUTPUT}>{shape}</Int8>
        <Binary name="blob" valueReference="22" {OUTPUT}/>""")
    warning, _, _, line = rube.printed("""<fbm><constant id="c" value="0.5"/>
        <fmu id="f" href="lag.fmu" step="1"><set name="v_2_2_start" value="-9"/></fmu>
        <trace from="c" to="f.v_1_2"/></fbm><simulation end="1"/>
        <process>wait(1); print(f.w_1_1, f.w_1_2, f.w_2_1, f.w_2_2)</process>""", ALLOW)
    assert "leaves out" in warning and "'blob'" in warning
    assert line == "[1] -2 -1 -6 18"


def test_a_loop_is_a_sampled_control_system(rube, pack):
    pack(only=["u", "x"])
    rows = rube.table("""<fbm><constant id="goal" value="1"/><sum id="error"/><gain id="p" k="4"/>
        <fmu id="lag" href="lag.fmu" step="0.1"/>
        <trace from="goal" to="error"/><trace from="lag" to="error.minus"/>
        <trace from="error" to="p"/><trace from="p" to="lag"/></fbm>
        <simulation end="1" watch="lag.x"/>""", ALLOW)
    pole = math.exp(-0.1) - 4 * (1 - math.exp(-0.1))
    assert [x for _, x in rows] == pytest.approx([0.8 * (1 - pole ** n) for n in range(11)])


@pytest.mark.parametrize("attribute, experiment, ticks, steps", [
    ('step="0.5"', 'stepSize="0.25"', 'step="0.1"', 4), ("", 'stepSize="0.25"', 'step="0.1"', 8),
    ("", "", 'step="0.1"', 20), ('step="0.75"', "", "", 3)])
def test_the_step_and_a_shorter_last_one(rube, pack, attribute, experiment, ticks, steps):
    pack(experiment=f"<DefaultExperiment {experiment}/>")
    model = driven("", attribute, f'start="1" end="3" watch="lag.x" {ticks}')
    found = rube.statistics(model, ALLOW)
    assert (found["block.lag.steps"], found["port.lag.x.final"]) == (steps, rise(2))


def test_a_step_that_cannot_vary_is_never_shortened(rube, pack):
    pack(flags="")
    assert rube.statistics(driven("", 'step="0.75"'), ALLOW)["port.lag.x.final"] == rise(1.5)


@pytest.mark.parametrize("step", [0.1, 0.3, 0.6])
def test_a_tick_sees_the_outputs_of_its_own_instant(rube, pack, step):
    pack()
    rows = rube.table(f"""<fbm><fmu id="f" href="lag.fmu" step="{step}"/><hold id="h"/>
        <trace from="f.time_2" to="h"/></fbm><simulation end="6" step="0.3" watch="h"/>""", ALLOW)
    assert len(rows) == 21
    assert [h for _, h in rows[::2]] == pytest.approx([t for t, _ in rows[::2]])


@each_version
def test_it_starts_anew_in_a_state(rube, pack, version):
    pack(version)
    lines = rube.printed("""<fsm><state id="On"><fbm><constant id="one" value="1"/>
          <fmu id="lag" href="lag.fmu" step="0.5"/><trace from="one" to="lag.u"/></fbm>
          <process>print(lag.x, lag.time_2); wait(1); print(lag.x, lag.time_2)</process></state>
        <state id="Off"/><transition from="On" to="Off" after="1.2"/>
        <transition from="Off" to="On" after="0.55"/></fsm><simulation end="3"/>""", ALLOW)
    assert [[float(word.strip("[]")) for word in line.split()] for line in lines] == [
        [0, 0, 0], [1, rise(1), 1], [1.75, 0, 0], [2.75, rise(1), 1]]


def test_settings_and_sweeps_reach_parameters_and_start_values(rube, pack):
    pack()
    model = '<param name="gain" value="2"/>' + driven(sets(k="gain"))
    found = rube.statistics(model, ALLOW, "--set", "gain=5", "--set", "lag.x_start=7")
    assert found["port.lag.x.final"] == rise(2, 5, x=7)
    lines = rube("sweep", "m.mxl", ALLOW, "--vary", "lag.tau=1,2,4", "--show", "port.lag.x.final",
                 "--jobs", 2, "-o", "csv:-").stdout.splitlines()
    finals = [row for row in csv.DictReader(lines) if row["statistic"] == "port.lag.x.final"]
    assert [float(row["mean"]) for row in finals] == [rise(2, 2, tau) for tau in (1, 2, 4)]


def test_only_a_tunable_parameter_can_be_set_during_the_run(rube, pack):
    pack()
    (rube.folder / "tau.csv").write_text("time,port,value\n1,lag.tau,0.5\n")
    (rube.folder / "k.csv").write_text("time,port,value\n1,lag.k,0.5\n")
    assert rube.statistics(driven(), ALLOW, "--input", "tau.csv")["port.lag.x.final"] == rise(3)
    assert "fixed before the run" in rube.error(driven(), ALLOW, "--input", "k.csv", status=(1, 2))


@pytest.mark.parametrize("single", [False, True])
def test_threads_and_copies_have_instances_of_their_own(rube, pack, binaries, single):
    pack(code=binaries(*["-DSINGLE"] * single),
         flags=f'canBeInstantiatedOnlyOncePerProcess="{str(single).lower()}"')
    model = f"""<component id="C"><param name="k"/><output id="x" value="lag.x"/><fbm>
        <fmu id="lag" href="lag.fmu" step="0.5">{sets(k="k", u_start=1)}</fmu></fbm></component>
        <fbm><use id="c" component="C" count="2">{sets(k="index + 1")}</use></fbm>
        <simulation end="2" watch="c[0].x c[1].x"/>"""
    found = rube.statistics(model, ALLOW, "--replications", 6, "--jobs", 3)
    assert [found[f"port.c[{i}].x.final"] for i in (0, 1)] == [rise(2, 1), rise(2, 2)]


# ---- What the FMU says ----

@each_version
@pytest.mark.parametrize("sort, words", [
    (FAILS, "has failed in fmi{}DoStep: the valve is 100% stuck?"),
    (DIES, 'has failed in fmi{}DoStep; to hear more from it, give it log="true"'),
    (DISCARDS, "has failed in fmi{}DoStep; try a smaller 'step'"),
    (GIVES_NAN, "gives NaN (not a number) for 'x'")])
def test_a_failure_has_its_time_and_place(rube, pack, monkeypatch, version, sort, words):
    pack(version)
    if sort == DIES:  # such an instance may not even be freed
        monkeypatch.setenv("ASAN_OPTIONS", os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0")
    assert rube.error(driven(sets(mishap_at=0.5, mishap_sort=sort)), ALLOW) == (
        "m.mxl:2:9: error: at time 0.5, the FMU 'lag' " + words.format(version))


@each_version
def test_warnings_logging_and_the_wish_to_end(rube, pack, version):
    pack(version)
    warnings = rube.errors(driven(sets(mishap_at=0.5, mishap_sort=WARNS)), ALLOW, "--until", 9,
                           status=0)
    assert warnings[0] == "m.mxl:2:9: warning: at time 0.5, the FMU 'lag' says: running hot"
    assert len(warnings) == 10
    model = driven(sets(mishap_at=1, mishap_sort=ENDS), 'step="0.5" log="true"')
    assert rube.log(model, ALLOW) == ("0.5:lag: stepped 1:lag: stepped "
                                      "1:lag: the FMU has ended the simulation 1:lag: terminated")
    found = rube.statistics(model, ALLOW)
    assert (found["clock"], found["port.lag.x.final"]) == (1, rise(1))


def test_the_folder_goes_even_if_the_fmu_ends_the_process(rube, pack):
    pack()
    rube("run", rube.write(driven(sets(mishap_at=1, mishap_sort=CRASHES))), ALLOW, status=CRASHES)


def test_a_timeout_ends_an_fmu_that_hangs(rube, pack):
    pack()
    model = driven(sets(mishap_at=1, mishap_sort=HANGS))
    assert "--timeout" in rube.error(model, ALLOW, "--timeout", 0.3, "-o", "o.csv")
    assert not list(rube.folder.glob("o.csv*"))


@pytest.mark.parametrize("model, words", [
    (driven(sets(tau=-1)), "in fmi3SetFloat64 of 'tau': tau must be positive"),
    (driven(sets(mishap_sort=1.5)), "cannot take 1.5 for 'mishap.sort', which is of the type"),
    (driven(sets(mishap_sort="2^31")), "cannot take 2147483648"),
    (driven(sets(taus=1)), "'lag.fmu' has no parameter 'taus'; did you mean 'tau'?"),
    (driven(sets(x=1)), "its start value is 'x_start'"),
    (driven(sets(k=1) * 2), "'k' is set twice"),
    (driven(sets(k="'a'")), "'lag.k' must be a number"),
    (driven("", ""), "the FMU suggests no communication step"),
    (driven("", 'step="0"'), "'step' must be more than 0"),
    (driven(simulation=""), "'lag' would go on for ever"),
    (driven().replace("lag.u", "lag.word"), "carries numbers, but 'lag.word' takes strings"),
    (driven().replace("lag.u", "lag"), "say which input of 'lag' is meant")])
def test_faults_in_the_model(rube, pack, model, words):
    pack()
    assert words in rube.error(model, ALLOW)


# ---- Other commands ----

def test_stepping_back_and_explaining(rube, pack):
    pack()
    rube.write(driven("", 'step="0.001"', 'end="5"'))
    told = rube("debug", "m.mxl", ALLOW, input="goto 4\nprint lag.x\ngoto 1\nprint lag.x\n").stdout
    assert f"{1 - math.exp(-4):.5f}"[:6] in told and f"{1 - math.exp(-1):.5f}"[:6] in told
    answer = rube("explain", "m.mxl", ALLOW, "how lag.x at 1").stdout
    assert "lag finished a step at 1 that its FMU began at 0.999: u was 1" in answer


def test_a_recording_animates_without_the_code(rube, pack, monkeypatch):
    pack()
    rube("run", rube.write(driven()), ALLOW, "-o", "m.rec", "-o", "live.svg", "-o", "live.csv")
    monkeypatch.setenv("TMPDIR", str(rube.folder / "nowhere"))
    rube("animate", "m.mxl", "m.rec", "-o", "m.svg", "-o", "m.csv", "-o", "m.html")
    for ending in "svg", "csv":
        assert (rube.folder / f"m.{ending}").read_text() == (
            rube.folder / f"live.{ending}").read_text()
    assert "no native code is run" in (rube.folder / "m.html").read_text()
    assert "set TMPDIR" in rube.error(driven(), ALLOW)


def test_converted_and_enclosing_models_find_the_file(rube, pack):
    pack()
    (rube.folder / "out").mkdir()
    rube("convert", rube.write(driven()), "-o", "out/m.dxl", "-o", "out/m.mxl", "-o", "m.svg")
    rube("merge", "m.mxl", "m.svg", "-o", "out/m.svg")
    assert "interface" not in (rube.folder / "out/m.mxl").read_text()
    rube.write('<fbm><block id="b" href="../m.mxl"/></fbm><simulation end="2" watch="b.lag.x"/>',
               "out/outer.mxl")
    for name in "m.dxl", "m.mxl", "m.svg", "outer.mxl":
        rube("run", f"out/{name}", ALLOW, "-o", "r.json", "--depfile", "r.d")
        found = json.loads((rube.folder / "r.json").read_text())["statistics"]
        assert found["port.b.lag.x.final" if "outer" in name else "port.lag.x.final"] == rise(2)
        assert "lag.fmu" in (rube.folder / "r.d").read_text()
    pack(token="other")
    assert "has changed since" in rube("run", "out/m.dxl", ALLOW, status=1).stderr
    assert "fmi3InstantiateCoSimulation: wrong token" in rube.error(driven(), ALLOW)


def test_no_code_is_loaded_without_permission(rube, pack):
    """Loading this one would fail in other words."""
    pack(code=b"no library")
    rube.write(driven())
    assert rube("check", "m.mxl").stderr == ""
    assert rube("convert", "m.mxl", "-o", "m.dxl", "-o", "m.dot", "-o", "m.svg").stderr == ""
    for call in (["run", "m.mxl"], ["run", "m.dxl"], ["run", "m.mxl", "--replications", 2],
                 ["run", "m.mxl", "--set", "fmu:allow-native=true"], ["warmup", "m.mxl"],
                 ["sweep", "m.mxl", "--vary", "lag.k=1,2"], ["explain", "m.mxl", "why lag"],
                 ["debug", "m.mxl"]):
        assert "if you trust it, pass --allow-native" in rube(*call, status=1).stderr
    assert "'lag' cannot be loaded: " in rube.error(driven(), ALLOW)


def test_a_served_model_runs_only_with_permission(rube, pack):
    pack()
    with Server(rube.folder, rube.write(driven())) as server:
        state = server.json("/state")
        assert not state["runs"] and ALLOW in state["faults"][0]["text"]
    with Server(rube.folder, "m.mxl", ALLOW) as server:
        assert "failed" not in server.json("/view")
        assert (server.value(2, "lag.x"), server.value(1, "lag.x")) == (rise(2), rise(1))


def test_a_journal_does_not_carry_the_permission(rube, pack):
    pack()
    study = "run", rube.write(driven()), "--replications", 2, "--journal", "j"
    rube(*study, ALLOW)
    assert ALLOW in rube(*study, "--resume", status=1).stderr


# ---- Archives ----

def link():
    entry = zipfile.ZipInfo("resources/link")
    entry.create_system, entry.external_attr = 3, (stat.S_IFLNK | 0o777) << 16
    return entry


@pytest.mark.parametrize("options, words", [
    (dict(files={"../out.txt": ""}), "its file '../out.txt' would lie outside it"),
    (dict(files={"resources\\..\\..\\out.txt": ""}), "would lie outside it"),
    (dict(files={"/out.txt": ""}), "would lie outside it"),
    (dict(files={link(): ".."}), "'resources/link' is a symbolic link"),
    (dict(files={"./resources//greeting.txt": ""}), "holds 'resources/greeting.txt' twice"),
    (dict(files={f"{n}": "" for n in range(20000)}), "more than 20000 files"),
    (dict(files={"modelDescription.xml": None}), "it has no modelDescription.xml"),
    (dict(files={"modelDescription.xml": "<a/>"}), "describes no FMU"),
    (dict(files={"modelDescription.xml": "<a>\n<b>"}), "lag.fmu/modelDescription.xml:2"),
    (dict(version=1), "it is of FMI 1.0"),
    (dict(sort="ModelExchange"), "it is only for model exchange; export it again"),
    (dict(identifier="../lag"), "its modelIdentifier is missing, or is no name"),
    (dict(more=f"<Float64 {INPUT}/>"), "lacks its name, its type or its valueReference")])
def test_unusable_archives_are_refused_on_reading(rube, pack, options, words):
    pack(**options)
    assert words in rube("check", rube.write(driven()), status=1).stderr


def restate_size(path, name, size):
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(name.encode()) - 22, size)
    path.write_bytes(data)


def test_sizes_are_bounded_and_not_believed(rube, pack):
    files = {"resources/big": "0" * 100000}
    restate_size(pack(files=files), "resources/big", 3 * 10 ** 9)
    assert "would unpack to more than 2000 MB" in rube.error(driven(), ALLOW)
    restate_size(pack(files=files), "resources/big", 10)
    assert "its file 'resources/big' is damaged" in rube.error(driven(), ALLOW)


def test_damaged_and_missing_files(rube, pack):
    path = pack()
    path.write_bytes(path.read_bytes()[:-40])
    assert "'lag.fmu' cannot be used: it is damaged" in rube.error(driven(), ALLOW)
    path.write_bytes(b"")
    assert "'lag.fmu' cannot be used" in rube.error(driven(), ALLOW)
    shutil.move(path, rube.folder / "elsewhere")
    assert "lag.fmu" in rube.error(driven(), ALLOW, status=2)


def test_an_fmu_is_no_model(rube, pack):
    assert '<fmu id="f" href="lag.fmu"/>' in rube("run", pack(), ALLOW, status=1).stderr


def test_an_fmu_for_windows_can_only_be_checked(rube, pack):
    pack(2, folder="win64")
    words = "has no binary for this kind of Linux, 'binaries/linux64/lag.so'"
    assert words in rube.error(driven(), ALLOW)
    assert words in rube("check", "m.mxl").stderr


def test_paths_may_be_written_backwards(rube, pack):
    pack(files={"resources/greeting.txt": None, "resources\\greeting.txt": "hi"})
    assert rube.statistics(driven(), ALLOW)["port.lag.x.final"] == rise(2)


# ---- Our own ----

@each_version
def test_an_exported_model_runs_inside_another(rube, scratch, version):
    rube.write("""<param name="k" value="1"/><param name="tau" value="1"/><input id="u"/>
        <var name="level"/><output id="x" value="level"/><simulation end="1"/>
        <continuous><rate var="level" value="(k * u - level) / tau"/></continuous>""", "lag.mxl")
    rube("convert", "lag.mxl", "-o", "lag.fmu", "--fmi", version)
    rows = rube.table(driven(sets(k=3, tau=0.5)), ALLOW)
    assert [x for _, x in rows] == pytest.approx([3 - 3 * math.exp(-n / 2) for n in range(9)])
    refusal = rube("convert", "m.mxl", "-o", "m.fmu", status=1).stderr
    assert refusal.count(": error: ") == 1 and "'lag'" in refusal
