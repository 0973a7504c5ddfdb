"""The positions in the files of other tools, on the way in and on the way back."""
import math

import pytest

from diagram_reader import Diagram, holds

ISO = """<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml"><net id="n" type="ptnet">
  <page id="one">
    <place id="p"><name><text>P</text><graphics><offset x="-40" y="0"/></graphics></name>
      <graphics><position x="100" y="100"/><dimension x="42" y="42"/></graphics></place>
    <transition id="t">
      <graphics><position x="300" y="150"/><dimension x="20" y="30"/></graphics></transition>
    <arc id="a" source="p" target="t">
      <graphics><position x="100" y="250"/><position x="300" y="250"/></graphics></arc>
  </page>
  <page id="two">
    <place id="q"><graphics><position x="100" y="100"/></graphics></place>
    <place id="r"><graphics><position x="170" y="130"/></graphics></place>
  </page></net></pnml>"""
PIPE = """<pnml><net id="n" type="P/T net">
  <place id="P"><graphics><position x="30.0" y="30.0"/></graphics></place>
  <transition id="t"><graphics><position x="130.0" y="130.0"/></graphics>
    <orientation><value>90</value></orientation></transition>
  <arc id="a" source="P" target="t"><arcpath x="56" y="41" curvePoint="false"/>
    <arcpath x="141" y="41" curvePoint="false"/><arcpath x="141" y="136" curvePoint="false"/></arc>
</net></pnml>"""
VIEW = """<views><view>
    <stock name="Lake" x="200" y="100"/><stock name="Sea" x="360" y="80" width="80" height="40"/>
    <flow name="rain" x="120" y="100"><pts><pt x="60" y="100"/><pt x="177.5" y="100"/></pts></flow>
    <flow name="river" x="290" y="100">
      <pts><pt x="360" y="100"/><pt x="222.5" y="100"/></pts></flow>
    <aux name="rate_of\\nflow" x="290" y="220" label_side="right"/>
    <alias uid="7" x="120" y="200"><of>rate_of_flow</of></alias>
    <connector uid="1" angle="0"><from>Rate_Of_Flow</from><to>river</to></connector>
    <connector uid="2" angle="90"><from><alias uid="7"/></from><to>rain</to></connector>
  </view><view type="interface"><stock name="Lake" x="5" y="5"/></view></views>"""
LAKE = """<variables>
    <stock name="Lake"><eqn>9</eqn><inflow>rain</inflow><outflow>river</outflow></stock>
    <stock name="Sea"><eqn>0</eqn><inflow>river</inflow></stock>
    <flow name="rain"><eqn>rate_of_flow</eqn></flow>
    <flow name="river"><eqn>Lake * rate_of_flow</eqn></flow>
    <aux name="rate of flow"><eqn>0.5</eqn></aux></variables>"""
QT = """<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:qt="http://www.qt.io/2015/02/scxml-ext"
       version="1.0" initial="off">
  <qt:editorinfo initialGeometry="-20;100;-20;-20;40;40"/>
  <state id="off"><qt:editorinfo geometry="100;100;-60;-50;120;100"/>
    <transition event="go" target="on"/></state>
  <state id="on" initial="idle">
    <qt:editorinfo geometry="400;100;-100;-90;400;200" initialGeometry="0;-50;-20;-20;40;40"/>
    <state id="idle"><qt:editorinfo geometry="0;30;-60;-50;120;100"/>
      <transition event="work" target="busy"/></state>
    <state id="busy"><qt:editorinfo geometry="200;30;-60;-50;120;100"/>
      <transition event="stop" target="off">
        <qt:editorinfo startTargetFactors="75;50" localGeometry="0;150;-530;150"/>
      </transition></state>
  </state>
</scxml>"""
SCXMLGUI = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" initial="off">
  <!-- node-size-and-position x=0 y=0 w=800 h=400 -->
  <state id="off"><!--   node-size-and-position x=40.0 y=50.0 w=120.0 h=100.0  -->
    <transition event="go" target="on"/></state>
  <state id="on" initial="idle"><!-- node-size-and-position x=300 y=10 w=400 h=200 -->
    <state id="idle"><!-- node-size-and-position x=40 y=70 w=120 h=100 -->
      <transition event="work" target="busy"><!-- edge-path [busy] x=200 y=50 --></transition>
    </state>
    <state id="busy"><!-- node-size-and-position x=240 y=70 w=120 h=100 -->
      <transition event="stop" target="off">
        <!-- edge-path [off]  x=630 y=280 x=100 y=280 pointx=0 pointy=0 offsetx=5 offsety=5 -->
      </transition></state>
  </state>
</scxml>"""


def write(rube, name, text):
    (rube.folder / name).write_text(text)
    return name


def xmile(models):
    return f"""<xmile xmlns="http://docs.oasis-open.org/xmile/ns/XMILE/v1.0" version="1.0">
        <sim_specs><start>0</start><stop>4</stop><dt>1</dt></sim_specs>{models}</xmile>"""


@pytest.fixture(params=["as written", "after a round trip"])
def load(request, rube):
    def load(extension, text):
        name = write(rube, "m." + extension, text)
        if request.param == "as written":
            return name
        assert "scene" not in rube("convert", name, "-o", "again." + extension).stderr
        return "again." + extension
    return load


def test_iso_pnml(rube, load):
    drawn = Diagram(rube, load("pnml", ISO), "P")
    assert (drawn.at("t"), drawn.size("t"), drawn.side("P")) == ((200, 50), (20, 30), "left")
    assert drawn.course("P-t")[1:3] == [(0, 150), (200, 150)]
    (x, y), second = drawn.at("q"), drawn.at("r")
    assert y > 150 and second == (x + 70, y + 30)


def test_pipe(rube, load):
    drawn = Diagram(rube, load("pnml", PIPE), "P", 1.4)
    assert (drawn.at("t"), drawn.size("t")) == ((100, 100), (30, 5))
    assert drawn.course("P-t")[1] == (100, 0)


@pytest.mark.parametrize("position", ['x="30.0" y="30.0"', 'x="left" y=""', 'x="1e40" y="0"'])
def test_positions_that_say_nothing_do_no_harm(rube, position):
    drawn = Diagram(rube, write(rube, "m.pnml", PIPE.replace('x="130.0" y="130.0"', position)))
    assert math.dist(drawn.at("P"), drawn.at("t")) > 42 and not drawn.messages


def test_a_net_without_positions_is_written_without(rube):
    rube.write('<petri><place id="P"/><transition id="t"/><arc from="P" to="t"/></petri>')
    assert "graphics" not in rube("convert", "m.mxl", "-o", "pnml:-").stdout


def test_xmile_view(rube, load):
    drawn = Diagram(rube, load("xmile", xmile(f"<model>{LAKE}{VIEW}</model>")), "Lake", 1.5)
    assert list(map(drawn.at, ["Sea", "rain", "river", "rate_of_flow", "rain-source"])) == [
        (200, 0), (-80, 0), (90, 0), (90, 120), (-140, 0)]
    assert drawn.size("Sea") == (80, 40)
    assert " ".join(drawn.words("rate_of_flow")) == "rate of flow"
    assert drawn.side("rate_of_flow") == "right"
    pipe = drawn.course("Lake-Sea")
    assert pipe[0] == pytest.approx((23, 0), abs=1.5) and 145 < pipe[-1][0] < 160
    # Setting out to the right for a point straight above makes half a circle.
    assert (150, 60) in drawn.course("rate_of_flow-river")
    alias, = [name for name in drawn.groups if name and name.endswith("-rain")]
    assert {x for x, _ in drawn.course(alias)} == {-80}


def test_xmile_module(rube):
    drawn = Diagram(rube, write(rube, "m.xmile", xmile(f"""
        <model><variables><module name="land"/></variables>
          <views><view><module name="land" x="9" y="9"/></view></views></model>
        <model name="land">{LAKE}{VIEW}</model>""")), "land_Lake", 1.5)
    assert drawn.at("land_Sea") == (200, 0) and holds(drawn.box("land"), drawn.box("land_Sea"))


def test_xmile_without_a_view_is_laid_out_along_its_flows(rube):
    drawn = Diagram(rube, write(rube, "m.xmile", xmile(f"<model>{LAKE}</model>")))
    along = [drawn.at(name)[0] for name in ("rain-source", "rain", "Lake", "river", "Sea")]
    assert along == sorted(along)
    assert {"rate_of_flow-rain", "rate_of_flow-river"} <= set(drawn.groups)
    assert "rate_of_flow-Sea" not in drawn.groups


@pytest.mark.parametrize("text", [QT, SCXMLGUI], ids=["Qt Creator", "scxmlgui"])
def test_scxml(rube, load, text):
    drawn = Diagram(rube, load("scxml", text), "off")
    assert list(map(drawn.at, ["on", "idle", "busy"])) == [(400, 10), (300, 30), (500, 30)]
    assert (drawn.size("on"), drawn.size("idle")) == ((400, 200), (120, 100))
    assert {(530, 180), (0, 180)} <= set(drawn.course("busy-off"))
    if text == QT:
        assert drawn.course("busy-off")[0] == pytest.approx((530, 81), abs=1)
        assert {(-120, 0), (300, -50)} == set(drawn.dots())
    else:
        assert (400, -40) in drawn.course("idle-busy")


def test_a_chart_without_positions_is_written_without(rube):
    rube.write('<fsm><state id="A"/></fsm>')
    assert "editorinfo" not in rube("convert", "m.mxl", "-o", "scxml:-").stdout
