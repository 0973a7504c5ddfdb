"""A stranger's model reads only below its folder, writes what is asked, and connects nowhere."""
import os
import re
import socket
import subprocess

import pytest

from support import BINARY, need

PLAYER = '<fbm><csv id="c" href="{}" as="step"/></fbm>'
RUN = '<simulation end="1" watch="c"/>'
SVG = ('<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
       'xmlns:xi="http://www.w3.org/2001/XInclude" width="40" height="40">{}</svg>')


@pytest.fixture
def put(rube):
    """Write files beside the folders 'model' and 'model2', whose data the former must not read."""
    def write(name, text):
        (rube.folder / name).parent.mkdir(exist_ok=True)
        (rube.folder / name).write_text(f"<mxl>{text}</mxl>" if name.endswith("mxl") else text)
    write("model2/secret.csv", "time,v\n0,4711\n")
    write("model/own.csv", "time,v\n0,7\n")
    (rube.folder / "model/link.csv").symlink_to("../model2/secret.csv")
    (rube.folder / "model/door").symlink_to("../model2")
    return write


@pytest.mark.parametrize("href", ["../model2/secret.csv", "link.csv", "door/secret.csv", "{}"])
def test_data_elsewhere_must_be_allowed(rube, put, href):
    put("model/m.mxl", PLAYER.format(href.format(rube.folder / "model2/secret.csv")) + RUN)
    refusal = rube("run", "model/m.mxl", status=1).stderr
    assert refusal.startswith("model/m.mxl:1:")
    assert f"--allow-files {rube.folder.resolve()}/model2\n" in refusal
    done = rube("run", "model/m.mxl", "--allow-files", "model2")
    assert "4711" in done.stdout and not done.stderr


@pytest.mark.parametrize("inner, outer", [
    ("{}", '<fbm><block id="b" href="../lib/l.mxl"/></fbm><simulation end="1" watch="b.c"/>'),
    ('<component id="Feed">{}</component>',
     '<import href="../lib/l.mxl"/><fbm><use id="b" component="Feed"/></fbm>'
     '<simulation end="1" watch="b.c"/>')])
def test_another_model_reads_below_its_own_folder(rube, put, inner, outer):
    put("model/m.mxl", outer)
    put("lib/near.csv", "time,v\n0,815\n")
    put("lib/l.mxl", inner.format(PLAYER.format("near.csv")))
    assert "815" in rube("run", "model/m.mxl").stdout
    rube("convert", "model/m.mxl", "-o", "model/whole.mxl")
    assert "815" in rube("run", "model/whole.mxl").stdout
    put("lib/l.mxl", inner.format(PLAYER.format("../model/own.csv")))
    assert "--allow-files" in rube("run", "model/m.mxl", status=1).stderr
    rube("run", "model/m.mxl", "--allow-files", "model")


def test_a_drawing_or_a_stated_origin_reaches_no_further(rube, put):
    player = PLAYER.format("link.csv").replace("<csv", '<csv origin="model2/m.mxl:1:1"')
    put("model/m.svg", SVG.format(f'<metadata><mxl xmlns="">{player}{RUN}</mxl></metadata>'))
    assert "--allow-files" in rube("run", "model/m.svg", status=1).stderr
    put("model2/secret.wav", "RIFF")
    put("model/m.mxl", '<var name="x"/><simulation end="1"/><scene>'
        '<sound when="time gt 0" href="secret.wav" origin="model2/m.mxl:1:1"/></scene>')
    assert "cannot use 'secret.wav'" in rube("run", "model/m.mxl", "-o", "a.x3d", status=1).stderr


def test_every_command_takes_the_flag(rube, put):
    put("model/m.mxl", PLAYER.format("link.csv") + RUN)
    put("d.svg", SVG.format(""))
    allow = "--allow-files", "model2"
    rube("run", "model/m.mxl", "-o", "r.rec", *allow)
    animate = "animate", "model/m.mxl", "r.rec", "-o", "csv:-"
    assert "--allow-files" in rube(*animate, status=1).stderr
    assert "4711" in rube(*animate, *allow).stdout
    rube("merge", "model/m.mxl", "d.svg", "-o", "model/whole.svg", *allow)
    for ending in "mxl", "dxl", "fmu":
        assert not rube("convert", "model/m.mxl", "-o", f"model/whole.{ending}", *allow).stderr
    for ending in "svg", "mxl", "dxl":
        assert "4711" in rube("run", f"model/whole.{ending}").stdout


def test_a_pipe_is_not_waited_for(rube, put):
    os.mkfifo(rube.folder / "model/pipe.csv")
    put("model/m.mxl", PLAYER.format("pipe.csv") + RUN)
    assert "not a plain file" in rube("run", "model/m.mxl", status=2).stderr


def test_only_the_user_takes_scenarios_from_elsewhere(rube, put):
    put("model2/plans.csv", "v\n4711\n")
    body = '<param name="v" value="1"/><var name="x" value="v"/><simulation end="1"/>'
    put("model/m.mxl", body + '<experiment id="e" scenarios="door/plans.csv"/>')
    assert "--allow-files" in rube("sweep", "model/m.mxl", status=1).stderr
    assert "4711" in rube("sweep", "model/m.mxl", "--allow-files", "model2").stdout
    assert "4711" in rube("sweep", "model/m.mxl", "--scenarios", "model2/plans.csv").stdout


def test_a_scenario_cannot_allow_a_folder(rube, put):
    put("model/plans.csv", "gpss:files\nmodel2\n")
    put("model/m.gps", ' GENERATE ,,,1\n OPEN ("door/new.txt"),1\n WRITE "a",1\n CLOSE Fault,1\n'
        " TERMINATE 1\n START 1\n")
    done = rube("sweep", "model/m.gps", "--scenarios", "model/plans.csv", status=1)
    assert "a scenario cannot set 'gpss:files'" in done.stderr
    assert not (rube.folder / "model2/new.txt").exists()


@pytest.fixture
def address():
    """That of a server of the test's own."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/a"


def trace(rube, *arguments):
    """Run the command, and see that neither it nor a child opens a secret or a connection."""
    done = subprocess.run(
        [need("strace"), "-f", "--seccomp-bpf", "-o", "calls", "-e", "trace=open,openat,connect",
         BINARY, *arguments], cwd=rube.folder, capture_output=True, text=True, timeout=120,
        env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
    calls = (rube.folder / "calls").read_text()
    assert arguments[1] in calls
    assert not re.findall(r".*(?:secret|link\.|AF_INET).*", calls)
    return done


def test_the_libraries_fetch_nothing_for_a_drawing(rube, put, address):
    put("model2/secret.svg", SVG.format('<rect id="r" width="9" height="9"/>'))
    (rube.folder / "model/link.svg").symlink_to("../model2/secret.svg")
    secret = rube.folder / "model2/secret.svg"
    places = ["../model2/secret.svg", "link.svg", secret, secret.as_uri(), address,
              ".?../../model2/secret.svg"]
    links = "".join(f'<image width="9" height="9" xlink:href="{at}"/><use xlink:href="{at}#r"/>'
                    f'<style>@import url("{at}");</style><rect width="5" height="5" '
                    f'fill="url({at}#r)"/><text><xi:include href="{at}" parse="text">'
                    '<xi:fallback/></xi:include></text>' for at in places)
    put("model/d.svg", f'<?xml-stylesheet type="text/css" href="{secret}"?>'
        f'<!DOCTYPE svg SYSTEM "{address}" [<!ENTITY e SYSTEM "{secret}">]>' + SVG.format(links))
    put("model/m.mxl", '<var name="x"/><simulation end="1"/><scene href="d.svg"/>')
    need("ffmpeg")
    done = trace(rube, "run", "model/m.mxl", "--duration", "1", "--fps", "1",
                 *(f"-oa.{ending}" for ending in ("png", "html", "mp4")))
    assert done.returncode == 0, done.stderr


def test_markup_and_layout_fetch_nothing(rube, put, address):
    put("model/m.mxl", '<fsm><state id="a" label="&lt;IMG SRC=\'model2/secret.csv\'/>"/></fsm>'
        '<simulation end="1"/>')
    assert trace(rube, "run", "model/m.mxl", "-o", "a.svg").returncode == 0
    dxl = rube("convert", "model/m.mxl", "-o", "dxl:-").stdout
    for place in address, "../model2/secret.csv":
        put("model/m.dxl", dxl.replace("<dxl", f'<!DOCTYPE dxl SYSTEM "{place}"><dxl', 1))
        trace(rube, "run", "model/m.dxl")
        put("model/t.xsl", '<stylesheet xmlns="http://www.w3.org/1999/XSL/Transform" version="1.0">'
            f"""<template match="/"><copy-of select="document('{place}')"/></template>"""
            "</stylesheet>")
        done = trace(rube, "convert", "model/m.mxl", "--xslt", "model/t.xsl", "-o", "a.mxl")
        assert done.returncode == 1
