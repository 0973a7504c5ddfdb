"""Depfiles, as Make and Ninja read them; pipes; and the Makefile of the examples."""
import base64
import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from support import BINARY, ROOT, tool

PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
DATA = "time,value\n0,1\n"


def save(rube, files):
    for name, content in files.items():
        path = rube.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def rule_of(rube, *arguments, **options):
    """The targets and the set of prerequisites, for names that need no escapes."""
    rube(*arguments, "--depfile", "out.d", **options)
    rule, *phony = (rube.folder / "out.d").read_text().replace("\\\n", "").split("\n\n")
    targets, files = (side.split() for side in rule.split(":"))
    assert [line.strip() for line in phony] == [name + ":" for name in files]
    assert len(set(files)) == len(files)
    return targets, set(files)


def test_all_that_a_run_reads_is_listed(rube):
    files = {
        "m.mxl": """<mxl><import href="parts/library.mxl"/><import href="rube:business"/>
            <input id="coin"/><fbm><block id="shop" href="parts/shop.gps"/>
            <csv id="rain" href="rain.csv"/></fbm><scene href="art/scene.svg"/>
            <scene href="unused.x3d"/><simulation end="3"/></mxl>""",
        "parts/library.mxl": "<mxl/>",
        "parts/shop.gps": ' INCLUDE "more.txt"\n GENERATE ,,,1\n OPEN ("orders.txt"),1\n READ 1,1\n'
                          ' CLOSE 2,1\n OPEN ("log.txt"),2\n WRITE P1,2\n CLOSE 2,2\n TERMINATE\n',
        "parts/more.txt": "Size EQU 2\n", "parts/orders.txt": "42\n",
        "rain.csv": DATA, "coins.csv": "time,port,value\n1,coin,2\n", "art/dot.png": PIXEL,
        "art/scene.svg": """<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">
            <rect id="shop" width="5" height="5"/><image href="dot.png"/></svg>"""}
    save(rube, files)
    assert rule_of(rube, "run", "m.mxl", "--input", "coins.csv", "-o", "a.html", "-o", "csv:-",
                   "-o", "f/%03d.png", "--duration", 0.1)[0] == ["a.html", "f/000.png"]
    assert rule_of(rube, "run", "m.mxl", "--input", "coins.csv", "-o", "a.png")[1] == set(files)
    assert (rube.folder / "parts/log.txt").read_text().split() == ["42", "42"]


def test_each_command_lists_its_own_files(rube):
    rube.write('<param name="k" value="1"/><var name="x" value="k"/><fsm><state id="A"/></fsm>'
               '<process>while (true) { wait(1); x = uniform(0, 1); }</process>'
               '<simulation end="200"/>')
    save(rube, {"rows.csv": "k\n1\n2\n", "k.xml": "<k/>", "s.xsl": """<x xsl:version="1.0"
        xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
        <xsl:copy-of select="document('k.xml')"/></x>"""})
    rube("convert", "m.mxl", "-o", "s.svg")
    rube("run", "m.mxl", "-o", "m.rec")
    rube("new", "fsm", "-o", "drawn.svg")
    for words, files in [("merge m.mxl s.svg -o a.svg", "m.mxl s.svg"),
                         ("animate m.mxl m.rec --scene s.svg -o a.svg", "m.mxl m.rec s.svg"),
                         ("sweep m.mxl --scenarios rows.csv -o a.csv", "m.mxl rows.csv"),
                         ("warmup m.mxl -o a.svg", "m.mxl"),
                         ("check drawn.svg -o a.svg", "drawn.svg"),
                         ("convert m.mxl --xslt s.xsl -o a.txt", "m.mxl s.xsl k.xml")]:
        assert rule_of(rube, *words.split()) == ([words.split()[-1]], set(files.split()))


def test_the_buffers_of_gltf_are_listed(rube):
    save(rube, {"s.bin": bytes(4), "s.gltf": json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "A"}],
        "buffers": [{"uri": "s.bin", "byteLength": 4}]})})
    rube.write('<fsm><state id="A"/></fsm>')
    assert rule_of(rube, "merge", "m.mxl", "s.gltf", "-o", "a.glb")[1] == \
        {"m.mxl", "s.gltf", "s.bin"}


def test_standard_input_is_no_file(rube):
    save(rube, {"d.csv": DATA})
    assert rule_of(rube, "convert", "-", "-o", "a.dxl",
                   input='<mxl><fbm><csv id="d" href="d.csv"/></fbm></mxl>')[1] == {"d.csv"}


@pytest.mark.parametrize("words, status, reason", [
    ("-o csv:- --depfile old.d", 2, "no -o FILE"),
    ("-o k=2.csv --depfile old.d", 2, "cannot name the target 'k=2.csv'"),
    ("-o a.csv --depfile m.mxl", 2, "is an input"),
    ("-o a.csv --depfile a.csv", 2, "two outputs"),
    ("-o a.csv --depfile old.d --set k=0", 1, "expect")])
def test_a_failed_call_leaves_all_as_it_was(rube, words, status, reason):
    save(rube, {"old.d": "old"})
    rube.write('<param name="k" value="1"/><fbm><expect id="e" at="end" that="k == 1"/></fbm>')
    assert reason in rube("run", "m.mxl", *words.split(), status=status).stderr
    assert sorted(path.name for path in rube.folder.iterdir()) == ["m.mxl", "old.d"]
    assert (rube.folder / "old.d").read_text() == "old"


def build(name, folder, *arguments):
    """What a build tool says that it does."""
    variables = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    return tool(name, *arguments, folder=folder, env=variables, text=True)


def touch(path, *outputs):
    """Make a file newer than the outputs, however coarse the clock of files is."""
    path.touch()
    while any(path.stat().st_mtime_ns <= output.stat().st_mtime_ns for output in outputs):
        time.sleep(0.002)
        path.touch()


SCRIPTS = {
    "make": ("Makefile", f"a\\ \\#$$\\:.dxl:\n\t{BINARY} convert m.mxl -o '$@' --depfile a.d\n"
                         "-include a.d\n"),
    "ninja": ("build.ninja", "rule rube\n"
                             f"  command = {BINARY} convert m.mxl -o $out --depfile a.d\n"
                             "  depfile = a.d\n  deps = gcc\nbuild a$ #$$$:.dxl: rube\n")}


ESCAPED = ["a b  c.csv", "#1.csv", "$(x) $y.csv", "12:30.csv", "größe (2).csv", "50%.csv"]
UNSPEAKABLE = ["a; touch b.csv", "k=2.csv", "a|b\\ c.csv"]


@pytest.mark.parametrize("name", ESCAPED + UNSPEAKABLE)
@pytest.mark.parametrize("builder", SCRIPTS)
def test_build_tools_follow_any_name(rube, builder, name):
    def builds():
        return "convert" in build(builder, rube.folder)

    output = rube.folder / "a #$:.dxl"
    save(rube, dict([SCRIPTS[builder], (name, DATA)]))
    rube.write(f'<fbm><csv id="d" href="{name}"/></fbm>')
    assert builds()
    assert builds() == (builder == "ninja" and name in UNSPEAKABLE)
    touch(rube.folder / name, output)
    assert builds()
    if "%" not in name:
        (rube.folder / name).unlink()
        rube.write("")
        assert builds() and not builds()
    assert not (rube.folder / "b.csv").exists()


def test_the_makefile_of_the_examples_builds_what_is_stale(tmp_path):
    def built():
        lines = build("make", models, f"RUBE={BINARY}").splitlines()
        return {line.split("--depfile out/")[1].split(".d >")[0]
                for line in lines if "--depfile" in line}

    models = shutil.copytree(ROOT / "models", tmp_path / "models",
                             ignore=shutil.ignore_patterns("out"))
    outputs = [models / "out" / name for name in built()]
    assert len(outputs) >= 9 and built() == set()
    for source, stale in [("engine/engine.x3d", {"engine/engine.x3d"}),
                          ("campus/backup.csv", {"campus/campus.json"}),
                          ("parameters.xsl", {"thermostat/thermostat.parameters.csv"})]:
        touch(models / source, *outputs)
        assert built() == stale


# ---- Pipes ----

def piped(rube, data, *arguments):
    done = subprocess.run([BINARY, *arguments], cwd=rube.folder, input=data, capture_output=True,
                          timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


MACHINE = """<fsm><state id="A"/><state id="B"/><transition from="A" to="B" after="1"/></fsm>"""
NET = """<petri><place id="A" tokens="2"/><place id="B"/><transition id="t" after="1"/>
<arc from="A" to="t"/><arc from="t" to="B"/></petri>"""
TANK = """<var name="x"/><continuous><rate var="x" value="2"/></continuous>
<simulation end="3" step="1" solver="euler"/>"""
SOURCES = {"mxl": MACHINE, "dxl": MACHINE, "svg": MACHINE, "x3d": MACHINE, "glb": MACHINE,
           "scxml": MACHINE, "pnml": NET, "xmile": TANK,
           "gps": '<gpss><generate every="1"/><terminate/></gpss><simulation end="3"/>'}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_format_passes_through_pipes(rube, kind):
    text, file = f'<mxl name="m">{SOURCES[kind]}</mxl>'.encode(), rube.folder / f"file.{kind}"
    save(rube, {"m.mxl": text})
    rube("convert", "m.mxl", "-o", file)
    written = piped(rube, text, "convert", "-", "-o", f"{kind}:-")
    assert written.replace(b"&lt;stdin&gt;", b"m.mxl") == file.read_bytes()
    if kind in ("svg", "x3d", "glb"):
        written = piped(rube, text, "merge", "-", file, "-o", f"{kind}:-")
        file.write_bytes(written)
    options = "--until", "3", "--format", "json"
    assert json.loads(piped(rube, written, "run", "-", *options))["statistics"] == \
        json.loads(rube("run", file, *options).stdout)["statistics"]


def test_dot_passes_through_a_pipe(rube):
    graph = piped(rube, f"<mxl>{MACHINE}</mxl>".encode(), "convert", "-", "-o", "dot:-")
    assert graph.startswith(b"digraph") and b"->" in graph


def test_a_recording_passes_through_a_pipe(rube):
    recording = piped(rube, b"", "run", rube.write(MACHINE), "-o", "rec:-", "-o", "direct.svg")
    piped(rube, recording, "animate", "m.mxl", "-", "-o", "a.csv", "-o", "a.svg",
          "--depfile", "a.d")
    assert (rube.folder / "a.svg").read_bytes() == (rube.folder / "direct.svg").read_bytes()
    assert (rube.folder / "a.d").read_text() == "a.csv a.svg: \\\n  m.mxl\n\nm.mxl:\n"
    assert "only one" in rube("animate", "-", "-", "-o", "a.svg", status=2).stderr


# ---- Round trips ----

@pytest.mark.parametrize("meddling, row, status", [
    ("", "1 0 0 1", 0),
    ('case $5 in *.pnml) exit 1;; esac', "0 1 0 1", 1),
    ('case $2 in *.pnml.pnml) sed -i "s/>2</>3</" "$2";; esac', "0 0 1 1", 1),
    ('case $2 in *.mxl) sed -i "s/tokens=.2./tokens=\\"3\\"/" "$2";; esac', "0 0 1 1", 1)])
def test_the_judge_of_round_trips_sees_differences(rube, meddling, row, status):
    save(rube, {"suite/broken.pnml": "<pnml>",
                "rube": f'#!/bin/sh\n{meddling}\nexec {BINARY} "$@"'})
    (rube.folder / "rube").chmod(0o755)
    rube("convert", rube.write(NET), "-o", "suite/net.pnml")
    done = subprocess.run([sys.executable, ROOT / "tools/round_trip.py", "rube", "suite"],
                          cwd=rube.folder, capture_output=True, text=True, timeout=120)
    assert f"pnml {row}" in " ".join(done.stdout.split()) and done.returncode == status
