"""Files as people save them give the clean file's result, in any locale."""
import json
import os

import pytest

from support import ROOT, tool

SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "western": lambda text: text.replace("UTF-8", "windows-1252").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
}
HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
MXL = '<mxl xmlns="">\n<var name="x" value="\'café\'"/>\n<simulation end="1"/></mxl>'
MODELS = {
    "m.mxl": HEAD + MXL,
    "m.svg": HEAD + f'<svg xmlns="http://www.w3.org/2000/svg"><metadata>{MXL}</metadata></svg>',
    "m.x3d": HEAD + f"<X3D>\n<head>{MXL}</head><Scene/></X3D>",
    "m.scxml": HEAD + '<scxml xmlns="http://www.w3.org/2005/07/scxml">\n<state id="a"><onentry>'
                      '<log label="café"/></onentry></state></scxml>',
    "m.pnml": HEAD + '<pnml><net id="n" type="ptnet">\n<place id="p"><name><text>café</text></name>'
                     "</place></net></pnml>",
    "m.xmile": HEAD + "<xmile><sim_specs><start>0</start><stop>1</stop></sim_specs>\n<model>"
                      '<variables><aux name="café"><eqn>1.5</eqn></aux></variables>'
                      "</model></xmile>",
    "m.gps": ' GENERATE 1\n SAVEVALUE Word,"café"\n TERMINATE 1\n START 1\n',
}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_the_same_however_it_was_saved(rube, name):
    def converted(save):
        (rube.folder / name).write_bytes(save(MODELS[name]))
        return rube("convert", name, "-o", "mxl:-").stdout
    clean = converted(str.encode)
    assert "café" in clean
    assert [saving for saving, save in SAVINGS.items() if converted(save) != clean] == []


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_gpss_data_file(rube, saving):
    (rube.folder / "d.txt").write_bytes(SAVINGS[saving]("1.5\ncafé\n"))
    (rube.folder / "m.gps").write_text(
        ' GENERATE 1\n OPEN ("d.txt"),1\n READ Size,1\n READ Word,1\n SAVEVALUE Twice,(P$Size#2)\n'
        " SAVEVALUE Said,P$Word\n TERMINATE 1\n START 1\n")
    report = " ".join(rube("run", "m.gps").stdout.split())
    assert "TWICE 0 3.000" in report and "SAID 0 café" in report
    (rube.folder / "d.txt").write_bytes(SAVINGS[saving]("1,5\ncafé\n"))
    assert "numbers with a comma in 'd.txt'" in rube("run", "m.gps").stderr


def sweep(rube, table, status=0):
    (rube.folder / "s.csv").write_bytes(table)
    model = rube.write('<param name="rate" value="1"/><var name="x" value="rate"/>'
                       '<simulation end="1"/>')
    return rube("sweep", model, "--scenarios", "s.csv", "--format", "json", status=status)


@pytest.mark.parametrize("table", [
    *(save("name,rate\ncafé,1.5\n") for save in SAVINGS.values()),
    "Plans, as of May\nName:;Finance\n;\nname;rate\n;\ncafé;1,5\n\n".encode(),
    "```csv\nNAME,Rate\ncafé,1.5\n```\n".encode()])
def test_scenarios(rube, table):
    [scenario] = json.loads(sweep(rube, table).stdout)["scenarios"]
    assert (scenario["name"], scenario["parameters"]) == ("café", {"rate": 1.5})


def test_what_is_no_scenario_is_named(rube):
    assert "s.csv:4:1: warning: 'Total'" in sweep(rube, b"name,rate\na,1\nb,2\nTotal,3\n").stderr
    assert "'rat'" in sweep(rube, b"Plans\nname,rat\na,1\n", status=1).stderr


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """The environment of a program that adopts a locale with a decimal comma and a dotless i."""
    folder = tmp_path_factory.mktemp("locale")
    tool("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR", folder=folder)
    (folder / "adopt.c").write_text(
        "#include <locale.h>\n#include <stdlib.h>\n"
        "__attribute__((constructor)) static void adopt(void)\n"
        '{ if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != \',\') abort();\n'
        '  unsetenv("LD_PRELOAD"); }\n')
    tool("cc", "-shared", "-fPIC", "-o", "adopt.so", "adopt.c", folder=folder)
    return {**os.environ, "LOCPATH": str(folder), "LC_ALL": "tr_TR",
            "LD_PRELOAD": str(folder / "adopt.so"), "ASAN_OPTIONS": "verify_asan_link_order=0"}


@pytest.mark.parametrize("command, model, ending, options", [
    ("run", "models/ball/ball.mxl", "svg", []),
    ("run", "models/ball/ball.mxl", "csv", ["--native"]),
    ("run", "models/reservoir/keeper.scxml", "x3d", ["--until", "5"]),
    ("convert", "tests/e2e/gpss/function_tables.gps", "dxl", []),
    ("convert", "models/reservoir/lake.xmile", "dxl", []),
    ("convert", "models/drawn/servo.svg", "mxl", []),
    ("convert", "models/ball/ball.mxl", "fmu", [])])
def test_the_locale_of_the_calling_program_changes_nothing(rube, turkish, command, model, ending,
                                                           options):
    def made(environment):
        done = rube(command, ROOT / model, "-o", f"a.{ending}", *options, env=environment)
        return done.stdout, (rube.folder / f"a.{ending}").read_bytes()
    assert made(turkish) == made(None)


def test_stylesheets_and_javascript_count_with_a_point(rube, turkish):
    (rube.folder / "t.xsl").write_text(
        '<x:stylesheet xmlns:x="http://www.w3.org/1999/XSL/Transform" version="1.0">'
        '<x:template match="/"><mxl><var name="x" value="{3 div 2}"/>'
        '<var name="y" lang="javascript"'
        """ value="parseFloat((0.5 + 'I'.toLowerCase().charCodeAt(0)).toFixed(2))"/>"""
        '<simulation end="1"/></mxl></x:template></x:stylesheet>')
    rube("convert", rube.write(""), "--xslt", "t.xsl", "-o", "a.mxl", env=turkish)
    assert 'value="1.5"' in (rube.folder / "a.mxl").read_text()
    assert "105.5" in rube("run", "a.mxl", "--watch", "y", "-o", "csv:-", env=turkish).stdout


def test_the_calling_program_keeps_its_locale(rube, turkish):
    """Here that is the command, which writes the time of a printed line with printf."""
    rube.write('<fsm><state id="a"/><state id="b"><entry>print(0.25)</entry></state>'
               '<transition from="a" to="b" after="1.5"/></fsm><simulation end="2"/>')
    assert rube("run", "m.mxl", "-o", "a.svg", env=turkish).stderr == "[1,5] 0.25\n"
