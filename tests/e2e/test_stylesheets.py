"""rube convert --xslt: a user's own pass over a model."""
import json
import socket

import pytest

from support import ROOT

MODEL = """<param name="k" value="2"/>
<var name="x" value="10 * k"/>"""

COPY = """<xsl:template match="@* | node()" priority="-1">
<xsl:copy><xsl:apply-templates select="@* | node()"/></xsl:copy></xsl:template>"""


def stylesheet(rube, body, name="s.xsl", copies=True):
    """Write one whose second line is the first of `body`."""
    (rube.folder / name).parent.mkdir(exist_ok=True)
    (rube.folder / name).write_text(
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" '
        'xmlns:m="urn:rube:mxl:1" xmlns:exsl="http://exslt.org/common" '
        'xmlns:str="http://exslt.org/strings" xmlns:func="http://exslt.org/functions" '
        'xmlns:my="urn:my" extension-element-prefixes="exsl func" '
        'exclude-result-prefixes="m str my">'
        f'\n{body}\n{COPY if copies else ""}</xsl:stylesheet>', encoding="utf-8")
    return name


def new_k(select):
    return ('<xsl:template match="m:param/@value"><xsl:attribute name="value">'
            f'<xsl:value-of select="{select}"/></xsl:attribute></xsl:template>')


def outcome(rube, *sheets, model=MODEL):
    passes = [word for sheet in sheets for word in ("--xslt", sheet)]
    dxl = rube("convert", rube.write(model), *passes, "-o", "-").stdout
    return json.loads(rube("run", "-", "--format", "json", input=dxl).stdout)["statistics"]


def complaints(rube, sheet, status=1):
    done = rube("convert", rube.write(MODEL), "--xslt", sheet, "-o", "out.mxl", status=status)
    assert (rube.folder / "out.mxl").exists() == (status == 0)
    return [line for line in done.stderr.splitlines() if " | " not in line[:8]]


def test_passes_are_applied_in_order(rube):
    add, square = stylesheet(rube, new_k(". + 1")), stylesheet(rube, new_k(". * ."), "t.xsl")
    assert outcome(rube, add, square)["var.x.final"] == 90
    assert outcome(rube, square, add)["var.x.final"] == 50


def test_a_pass_comes_before_checking_and_any_format(rube):
    sheet = stylesheet(rube, '<xsl:template match="m:generate/@every"><xsl:attribute name="every">7'
                             '</xsl:attribute></xsl:template>')
    rube.write('<gpss><generate every="1 +"/><terminate/></gpss><simulation end="9"/>')
    rube("convert", "m.mxl", "-o", "mxl:-", status=1)
    assert rube("convert", "m.mxl", "--xslt", sheet, "-o", "gps:-").stdout.split()[:2] == \
        ["GENERATE", "7"]


@pytest.mark.parametrize("prefix", ["", "m:"])
def test_what_one_template_makes_many_times_stays_apart(rube, prefix):
    sheet = stylesheet(rube, """<xsl:template match="m:var"><~fbm>
        <xsl:for-each select="str:tokenize('1 2 3')"><~block id="b{.}"><~fsm>
        <~state id="A"/><~state id="B"/><~transition from="A" to="B" after="{.}"/>
        </~fsm></~block></xsl:for-each></~fbm></xsl:template>""".replace("~", prefix))
    found = outcome(rube, sheet)
    assert [found[f"state.b{i}.A.time"] for i in (1, 2, 3)] == [1, 2, 3]
    assert found["transition.b3.A-B.count"] == 1


def test_a_pass_can_name_other_data_and_other_models(rube):
    (rube.folder / "a.csv").write_text("time,v\n0,1\n")
    (rube.folder / "b.csv").write_text("time,v\n0,5\n")
    rube.write(MODEL, "part.mxl")
    sheet = stylesheet(rube, """<xsl:template match="m:csv"><xsl:copy><xsl:copy-of select="@*"/>
        <xsl:attribute name="href">b.csv</xsl:attribute></xsl:copy>
        <block id="p" href="part.mxl"/></xsl:template>""")
    found = outcome(rube, sheet, model="""<fbm><csv id="d" href="a.csv" as="step"/></fbm>
        <var name="v"/><process>wait(1); v = d</process>""")
    assert (found["var.v.final"], found["var.p.x.final"]) == (5, 20)


@pytest.mark.parametrize("model", ["models/drawn/turnstile.svg", "models/campus/campus.mxl"])
def test_a_pass_that_copies_changes_nothing(rube, model):
    assert rube("convert", ROOT / model, "--xslt", stylesheet(rube, ""), "-o", "mxl:-").stdout == \
        rube("convert", ROOT / model, "-o", "mxl:-").stdout


def test_a_result_that_is_no_model_can_be_had_as_it_is(rube):
    sheet = stylesheet(rube, """<xsl:output method="text"/><xsl:template match="/">
        <xsl:for-each select="//m:param"><xsl:value-of select="@name"/><![CDATA[ < ]]><xsl:value-of
        select="@value"/></xsl:for-each></xsl:template>""", "report.xsl")
    assert complaints(rube, sheet) == [
        "report.xsl: error: the result is text, not an <mxl> of 'urn:rube:mxl:1'; to have it as it "
        "is, write -o txt:FILE"]
    first = stylesheet(rube, new_k("3"))
    assert rube("convert", "m.mxl", "--xslt", first, "--xslt", sheet, "-o", "txt:-").stdout == \
        "k < 3"
    assert "no --xslt" in rube("convert", "m.mxl", "-o", "a.txt", status=2).stderr


def test_a_result_as_it_is_has_no_stamps(rube):
    sheet = stylesheet(rube, """<xsl:output omit-xml-declaration="yes"/><xsl:template match="/">
        <ul origin="mine"><xsl:copy-of select="//m:param"/></ul></xsl:template>""")
    assert rube("convert", rube.write(MODEL), "--xslt", sheet, "-o", "txt:-").stdout == \
        '<ul origin="mine"><param xmlns="urn:rube:mxl:1" name="k" value="2"/></ul>\n'


def test_messages_are_shown_and_can_stop(rube):
    body = """<xsl:template match="m:param"><xsl:message>saw <xsl:value-of select="@name"/>
        </xsl:message><xsl:copy-of select="."/>
        <xsl:message terminate="{}">100% done</xsl:message></xsl:template>"""
    assert complaints(rube, stylesheet(rube, body.format("yes"))) == [
        "s.xsl:2: warning: saw k", "s.xsl:4: error: 100% done"]
    assert complaints(rube, stylesheet(rube, body.format("no")), status=0) == [
        "s.xsl:2: warning: saw k", "s.xsl:4: warning: 100% done"]


@pytest.mark.parametrize("body, words", [
    ("<xsl:template></xsl:value-of>", "not well-formed"),
    (new_k("1 +"), "1 +"),
    (new_k("nothing()"), "nothing"),
    (new_k("$nothing"), "nothing"),
    ('<xsl:template match="/"><xsl:call-template name="nothing"/></xsl:template>', "nothing"),
    ('<xsl:template match="/"><xsl:valu-of select="."/></xsl:template>', "valu-of"),
    ('<xsl:template match="m:var"><vra name="x"/></xsl:template>', "vra"),
    ('<xsl:template match="m:var"><var name="x" value="kk"/></xsl:template>', "unknown name 'kk'"),
    ('<xsl:template match="/"><mxl><var name="x" value="kk"/></mxl></xsl:template>', "'kk'"),
    (new_k("document('no.xml')"), "cannot read '"),
    ('<xsl:template match="/" name="a"><a><xsl:call-template name="a"/>'
     '<xsl:call-template name="a"/></a></xsl:template>', "recursion"),
    ('<func:function name="my:f"><func:result select="my:f()"/></func:function>' + new_k("my:f()"),
     "recursion")])
@pytest.mark.parametrize("is_included", [False, True])
def test_faults_point_into_the_stylesheet(rube, body, words, is_included):
    sheet = stylesheet(rube, body, "a {b} #%41/s.xsl", copies=not is_included)
    found = complaints(rube, stylesheet(rube, '<xsl:include href="a%20%7Bb%7D%20%23%2541/s.xsl"/>')
                       if is_included else sheet)
    assert len(found) == 1 and found[0].startswith(f"{sheet}:2") and words in found[0], found


def test_faults_of_copied_elements_point_into_the_model(rube):
    assert complaints(rube, stylesheet(rube, '<xsl:template match="m:param"/>'))[0].startswith(
        "m.mxl:2:27: error: unknown name 'k'")


def test_files_below_the_stylesheet_are_read_and_kept_safe(rube):
    stylesheet(rube, new_k("document('../k.xml') + count(document('')/*)"), "x/k.xsl", copies=False)
    (rube.folder / "k.xml").write_text("<k>6</k>")
    sheet = stylesheet(rube, '<xsl:include href="x/k.xsl"/>')
    assert outcome(rube, sheet)["var.x.final"] == 70
    for path in "s.xsl", "x/k.xsl", "k.xml":
        assert "is an input" in rube("convert", "m.mxl", "--xslt", sheet, "-o", "txt:" + path,
                                     status=2).stderr


@pytest.mark.parametrize("way", ['<xsl:include href="{}"/>', '<xsl:import href="{}"/>',
                                 new_k("count(document('{}'))")])
def test_nothing_else_is_read(rube, way):
    outside = rube.folder / stylesheet(rube, "", "outside.xsl", copies=False)
    (rube.folder / "x").mkdir()
    (rube.folder / "x/link.xsl").symlink_to(outside)
    with socket.create_server(("127.0.0.1", 0)) as server:
        for href in ("../outside.xsl", outside, outside.as_uri(), "link.xsl",
                     f"http://127.0.0.1:{server.getsockname()[1]}/s.xsl"):
            [found] = complaints(rube, stylesheet(rube, way.format(href), "x/s.xsl"))
            assert found.startswith("x/s.xsl:2: error:") and "own folder and below" in found
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("href", ["made.txt", "new/made.txt"])
def test_nothing_is_written(rube, href):
    [found] = complaints(rube, stylesheet(
        rube, f'<xsl:template match="m:var"><exsl:document href="{href}">a</exsl:document>'
              '</xsl:template>'))
    assert found.startswith("s.xsl:2: error: a stylesheet cannot write files")
    assert sorted(path.name for path in rube.folder.iterdir()) == ["m.mxl", "s.xsl"]
