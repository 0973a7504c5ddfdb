"""--timeout, --max-memory, a full disk, a closed pipe and signals leave older outputs whole."""
import contextlib
import json
import os
import resource
import signal
import subprocess
import time

import pytest

from support import BINARY, IS_SANITIZED, need, ulimit

LAMP = """<param name="p" value="1"/><var name="x"/><fsm><state id="A"/>
    <transition from="A" to="A" after="1" do="x = random()"/></fsm><simulation end="30"/>"""
ENDLESS = "<var name='x'/><process>print('under way'); while (true) wait(1)</process>"
HOARD = """<fbm><source id="s" interval="1"/><buffer id="q"/><server id="v" time="1e12"/>
    <trace from="s" to="q"/><trace from="q" to="v"/></fbm><simulation end="1e9"/>"""
PASS = """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
    <xsl:template match="/" name="t"><xsl:param name="n" select="60"/><xsl:if test="$n">{}
      <xsl:call-template name="t"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
      <xsl:call-template name="t"><xsl:with-param name="n" select="$n - 1"/></xsl:call-template>
    </xsl:if></xsl:template></xsl:stylesheet>""".format
TOO_LONG = "rube: error: this takes longer than --timeout {} allows\n".format


@contextlib.contextmanager
def nothing_changes(rube, *outputs):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in rube.folder.rglob("*")}
    for name in outputs:
        (rube.folder / name).write_text("precious")
    before = contents()
    yield
    assert contents() == before


# ---- Time and memory -----------------------------------------------------------------------------

@pytest.mark.parametrize("call", [
    "run pipe", "sweep pipe", "warmup pipe", "explain pipe", "debug pipe", "serve pipe",
    "check pipe", "convert pipe -o o.dxl", "merge pipe d.svg -o o.svg", "animate pipe r -o o.csv"])
def test_each_command_gives_up_on_a_model_that_never_comes(rube, call):
    os.mkfifo(rube.folder / "pipe")
    said = rube(*call.split(), "--timeout", 0.02, "--max-memory", "1T", status=1).stderr
    assert said == TOO_LONG(0.02)


def test_a_timeout_ends_a_run_and_not_before_its_time(rube):
    rube.write(ENDLESS)
    began = time.monotonic()
    with nothing_changes(rube, "o.csv"):
        done = rube("run", "m.mxl", "-o", "o.csv", "-o", "o.svg", "--timeout", 0.3, status=1)
    assert done.stderr.endswith(TOO_LONG(0.3)) and time.monotonic() - began >= 0.3


def test_limits_that_are_kept_change_nothing(rube):
    assert rube.results(LAMP, "--timeout", 100, "--max-memory", "1.5GiB") == rube.results(LAMP)


@pytest.mark.parametrize("filling, option, value", [
    ("", "--timeout", 0.3), (f"<a>{'x' * 5000}</a>", "--max-memory", "100MB")
], ids=["time", "size"])
def test_a_runaway_stylesheet(rube, filling, option, value):
    (rube.folder / "p.xsl").write_text(PASS(f"<b>{filling}</b>" if filling else ""))
    rube.write(LAMP)
    with nothing_changes(rube, "o.mxl"):
        done = rube("convert", "m.mxl", "--xslt", "p.xsl", "-o", "o.mxl", option, value, status=1)
    assert f"than {option} {value} allows" in done.stderr


def test_a_runaway_layout(rube):
    rube.write("<fsm>" + "".join(f'<state id="s{i}"/>' for i in range(60)) + "".join(
        f'<transition from="s{i % 60}" to="s{i * i % 59}" after="1"/>' for i in range(290))
        + "</fsm>")
    with nothing_changes(rube, "o.svg"):
        done = rube("convert", "m.mxl", "-o", "o.svg", "--timeout", 0.2, status=1)
    assert done.stderr == TOO_LONG(0.2)


@pytest.mark.parametrize("more", [[], ["--replications", 2]], ids=["run", "study"])
def test_a_run_that_hoards(rube, more):
    rube.write(HOARD)
    with nothing_changes(rube, "o.json"):
        done = rube("run", "m.mxl", "-o", "o.json", "--max-memory", "80M", *more, status=1)
    assert done.stderr == "rube: error: this needs more memory than --max-memory 80M allows\n"


@pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer needs all the address space")
def test_a_model_too_large_for_ulimit(rube):
    rube.write("".join(f'<var name="a{i}" size="1e7"/>' for i in range(10)))
    with nothing_changes(rube, "o.json"):
        done = rube("run", "m.mxl", "-o", "o.json", status=1,
                    preexec_fn=ulimit({resource.RLIMIT_AS: 300 << 20}))
    assert "out of memory" in done.stderr


def test_a_study_goes_on_after_its_timeout(rube):
    call = ["run", rube.write(LAMP), "--replications", 10 ** 9, "--jobs", 1, "--format", "json",
            "--journal", "j", "-o", "o.json"]
    seconds, done = 0.15, None
    while not (done and done.stdout):  # a busy machine may finish no run in time
        seconds *= 2
        done = rube(*call, "--resume", "--timeout", seconds, status=1)
    assert TOO_LONG(seconds) in done.stderr and "the same command with --resume" in done.stderr
    assert sorted(os.listdir(rube.folder)) == ["j", "m.mxl"]
    call[3] = json.loads(done.stdout)["replications"] + 1000
    assert rube(*call, "--resume").stdout == rube(*call[:8]).stdout


def test_a_timeout_needs_nobody_to_read_its_message(rube):
    rube.write("<process>while (true) { print(time); wait(1) }</process>")
    with subprocess.Popen([BINARY, "run", "m.mxl", "--timeout", "0.3"], cwd=rube.folder,
                          stderr=subprocess.PIPE) as process:
        assert process.wait(60) == 1


@pytest.mark.parametrize("option, value", [
    ("--timeout", "0"), ("--timeout", "5s"), ("--max-memory", "500"), ("--max-memory", "2X"),
    ("--max-memory", "2Gx"), ("--max-memory", "-1G"), ("--max-memory", "G")])
def test_wrong_limits(rube, option, value):
    assert option in rube.error(LAMP, option, value, status=2)


# ---- Writing -------------------------------------------------------------------------------------

WRITERS = [f"run m.mxl -o o.{kind}" for kind in "csv json rec svg x3d glb tracks html png".split()]
WRITERS += [f"convert m.mxl -o o.{kind}" for kind in "mxl dxl dot c fmu svg".split()]
WRITERS += ["run m.mxl --width 40 --fps 1 --duration 2 -o o.gif", "merge m.mxl d.svg -o o.svg",
            "sweep m.mxl --vary p=1,2 --replications 2 -o o.csv"]


def prepare(rube, call):
    """Returns the words of the call, without its output, and the name of that."""
    if call.endswith(".gif"):
        need("ffmpeg")
    rube.write(LAMP)
    (rube.folder / "d.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    return call.split()[:-1], call.split()[-1]


@pytest.mark.repetitive(keep=4)
@pytest.mark.parametrize("call", WRITERS)
def test_a_full_disk(rube, call):
    words, output = prepare(rube, call)
    with nothing_changes(rube, output):
        done = rube(*words, output, status=2, preexec_fn=ulimit({resource.RLIMIT_FSIZE: 50}))
    assert "File too large" in done.stderr or "ffmpeg" in done.stderr


@pytest.mark.repetitive(keep=4)
@pytest.mark.parametrize("call", WRITERS)
def test_a_closed_pipe(rube, call):
    words, output = prepare(rube, call)
    reading, writing = os.pipe()
    os.close(reading)
    with nothing_changes(rube), open(writing) as pipe:
        done = subprocess.run([BINARY, *words, f"{output[2:]}:-"], cwd=rube.folder, stdout=pipe,
                              stderr=subprocess.PIPE, text=True, timeout=120)
    assert done.returncode == -signal.SIGPIPE and "error" not in done.stderr


@pytest.mark.parametrize("call", [
    "run m.mxl --fps 1 --duration 2 -o frames/%d.png", "new fsm -o o.mxl", "run m.mxl --input -"])
def test_a_full_disk_leaves_no_part_of_anything(rube, call):
    rube.write(LAMP)
    with nothing_changes(rube):
        done = rube(*call.split(), status=2, input="time,port,value\n" + "1,p,2\n" * 50,
                    preexec_fn=ulimit({resource.RLIMIT_FSIZE: 52}))
    assert "File too large" in done.stderr


def test_a_study_outlives_a_journal_that_cannot_grow(rube):
    call = ["run", rube.write(LAMP), "--replications", 500]
    done = rube(*call, "--journal", "j", preexec_fn=ulimit({resource.RLIMIT_FSIZE: 300}))
    assert "File too large" in done.stderr
    assert done.stdout == rube(*call, "--journal", "j", "--resume").stdout == rube(*call).stdout


@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP", "SIGXCPU", "SIGABRT"])
def test_a_signal_leaves_no_draft_of_any_kind(rube, name):
    number = getattr(signal, name)
    outputs = [f"o.{kind}" for kind in "csv json rec svg x3d glb tracks html png".split()]
    rube.write(ENDLESS)

    def as_from_a_shell():
        signal.signal(number, signal.SIG_DFL)
        ulimit({resource.RLIMIT_CORE: 0})()
    with nothing_changes(rube, *outputs), subprocess.Popen(
            [BINARY, "run", "m.mxl", "--depfile", "o.d", *(f"-o{name}" for name in outputs)],
            cwd=rube.folder, stderr=subprocess.PIPE, preexec_fn=as_from_a_shell) as process:
        while b"under way" not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(number)
        assert process.wait(60) == -number
