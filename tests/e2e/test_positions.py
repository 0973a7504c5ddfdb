"""A scene's <diagram>: positions, routes and signs in the automatic diagram."""
import itertools
import math
import xml.etree.ElementTree as ET

import pytest

from diagram_reader import SVG, Diagram, holds, numbers, overlap

CHART = """<fsm><state id="A"/><state id="B"/>
    <state id="C"><state id="C1"/><state id="C2"/><transition from="C1" to="C2" after="1"/></state>
    <transition from="A" to="B" after="1"/><transition from="B" to="A" after="5"/>
    <transition from="B" to="C" after="1"/></fsm><simulation end="4"/>"""
A_AND_B = '<node element="A" at="-100 50"/><node element="B" at="200 50"/>'
BATH = """<var name="water" value="80"/><continuous><rate var="water" value="-10"/></continuous>
    <simulation end="5"/>"""


def scene(items, attributes=""):
    return f"<scene><diagram {attributes}>{items}</diagram></scene>"


def chart(rube, items, attributes=""):
    return Diagram(rube, rube.write(CHART + scene(A_AND_B + items, attributes)), "A")


def test_nodes_stand_where_they_are_told_at_their_scale(rube):
    drawn = chart(rube, """<node element="C" at="50 300" size="400 200" />
        <node element="C1" at="0 300" size="60 40" start="-80 330"/>
        <node element="C2" at="150 320"/>""", 'scale="2"')
    assert [drawn.at(name) for name in ("B", "C", "C1", "C2")] == [
        (600, 0), (300, 500), (200, 500), (500, 540)]
    assert (drawn.size("C"), drawn.size("C1")) == ((800, 400), (120, 80))
    assert (40, 560) in drawn.dots()


def test_the_same_positions_hold_in_3d(rube):
    rube.write(CHART + scene(A_AND_B + '<node element="C" at="0 300"/>'))
    rube("run", "m.mxl", "-o", "m.x3d")
    at = {node.get("DEF"): numbers(node.get("translation", ""))
          for node in ET.parse(rube.folder / "m.x3d").iter("Transform")}
    assert [c - a for c, a in zip(at["C"], at["A"])][:2] == pytest.approx([100, -250], abs=0.01)


@pytest.mark.parametrize("frame", ["", '<node element="C" at="0 300" size="10 10"/>'])
def test_a_frame_grows_around_what_it_holds(rube, frame):
    drawn = chart(rube, frame + '<node element="C1" at="0 300"/><node element="C2" at="200 400"/>')
    assert (drawn.at("C1"), drawn.at("C2")) == ((100, 250), (300, 350))
    assert holds(drawn.box("C"), drawn.box("C1")) and holds(drawn.box("C"), drawn.box("C2"))


@pytest.mark.parametrize("placed", [c for n in (1, 2) for c in itertools.combinations("ABC", n)])
def test_what_has_no_position_overlaps_nothing(rube, placed):
    nodes = "".join(f'<node element="{name}" at="{400 * i} 0"/>' for i, name in enumerate(placed))
    drawn = Diagram(rube, rube.write(CHART + scene(nodes)))
    page = (0, 0, float(drawn.root.get("width")), float(drawn.root.get("height")))
    assert all(holds(page, drawn.box(name)) for name in "ABC")
    assert not any(overlap(drawn.box(a), drawn.box(b)) for a, b in itertools.combinations("ABC", 2))
    assert {"A-B", "B-A", "B-C", "C1-C2"} <= set(drawn.groups)


def test_a_route_passes_its_points_and_ends_at_the_outlines(rube):
    course = chart(rube, '<route from="B" to="A" via="200 -50, -100 -50"/>').course("B-A")
    assert course[1] == (300, -100) and course[-2] == (0, -100)
    assert course[0] == pytest.approx((300, -23), abs=1)


def test_an_angle_makes_an_arc_of_a_circle(rube):
    course = chart(rube, '<route from="A" to="B" angle="-90"/>').course("A-B")
    assert all(math.dist(point, (150, 0)) == pytest.approx(150, abs=0.5) for point in course)
    assert (150, -150) in course


def test_arrows_between_the_same_ends_keep_apart(rube):
    drawn = chart(rube, "")
    assert abs(drawn.course("A-B")[2][1] - drawn.course("B-A")[2][1]) > 10


def test_a_complete_diagram_leaves_the_rest_out(rube):
    drawn = chart(rube, '<route from="A" to="B"/>', 'complete="true"')
    assert set(drawn.groups) == {None, "A", "B", "A-B"}
    rube("run", "m.mxl", "-o", "m.html")


def test_diagrams_of_one_scope_stand_below_each_other(rube):
    drawn = Diagram(rube, rube.write(CHART + """<scene>
        <diagram><node element="A" at="0 0"/></diagram>
        <diagram><node element="B" at="0 0"/></diagram></scene>"""), "A")
    assert drawn.at("B")[0] == 0 and drawn.at("B")[1] > drawn.size("A")[1]


def test_names_avoid_arrows_unless_their_side_is_given(rube):
    net = '<petri><place id="P"/><transition id="t"/><arc from="P" to="t"/></petri>'
    nodes = '<node element="P" at="0 0" %s/><node element="t" at="0 100" turned="true"/>'
    free = Diagram(rube, rube.write(net + scene(nodes % "")))
    assert free.side("P") != "bottom" and free.side("t") != "top" and free.size("t") == (42, 7)
    for side in "bottom", "left":
        assert Diagram(rube, rube.write(net + scene(nodes % f'side="{side}"'))).side("P") == side


def test_positions_lift_the_limit_of_layout(rube):
    count = range(400)
    net = "<petri>" + "".join(f'<place id="P{i}"/><transition id="t{i}"/>'
                              f'<arc from="P{i}" to="t{i}"/>' for i in count) + "</petri>"
    nodes = [f'<node element="P{i}" at="0 {80 * i}"/><node element="t{i}" at="90 {80 * i}"/>'
             for i in count]
    assert Diagram(rube, rube.write(net + scene("".join(nodes))), "P0").at("t399") == (90, 80 * 399)
    rube("check", rube.write(net + scene(nodes[0])))
    assert "798 elements" in rube("run", "m.mxl", "-o", "m.svg", status=1).stderr


def test_a_stock_shows_its_value_and_the_plots_stay(rube):
    rube("run", rube.write(BATH + scene('<sign id="tub" symbol="stock" shows="water" at="0 0"/>')),
         "-o", "m.svg", "-o", "m.x3d")
    root = ET.parse(rube.folder / "m.svg").getroot()
    readings = [float(text.text) for text in root.iter(SVG + "text") if "." in (text.text or "")]
    assert (min(readings), max(readings)) == (30, 80)
    assert any(node.get("id") == "plot_water_" for node in root.iter())


def test_signs_come_to_life_in_a_restyled_diagram(rube):
    rube.write(BATH + scene('<sign id="tub" symbol="stock" shows="water"/>'))
    rube("convert", "m.mxl", "-o", "scene.svg")
    assert not rube("run", "m.mxl", "--scene", "scene.svg", "-o", "m.svg").stderr
    assert ">30.0<" in (rube.folder / "m.svg").read_text()


@pytest.mark.parametrize("holder", [
    '<fbm><block id="inner" href="inner.mxl"/></fbm>',
    '<component id="Part" href="inner.mxl"/><fbm><use id="inner" component="Part"/></fbm>'])
def test_a_referenced_model_keeps_its_arrangement(rube, holder):
    rube.write(CHART + scene(A_AND_B + '<node element="C" at="0 -200"/>'), "inner.mxl")
    drawn = Diagram(rube, rube.write(holder), "inner_A")
    assert (drawn.at("inner_B"), drawn.at("inner_C")) == ((300, 0), (100, -250))
    assert holds(drawn.box("inner"), drawn.box("inner_C"))


@pytest.mark.parametrize("items, status, message", [
    ('<node element="C11" at="0 0"/>', 0,
     "warning: there is no element 'C11' to draw; did you mean 'C1'?"),
    ('<route from="A" to="C"/>', 0, "warning: the model has no arrow from 'A' to 'C'"),
    ('<node element="C" at="1"/>', 1, "error: 'at' takes numbers in pairs"),
    ('<node element="C" at="1 2 3 4"/>', 1, "error: 'at' takes two numbers"),
    ('<node element="C" at="1e30 0"/>', 1, "error: 'at' reaches beyond a million pixels"),
    ('<node element="C" size="0 5"/>', 1, "error: a width and a height must be more than 0"),
    ('<node element="A"/>', 1, "error: 'A' is already in a diagram"),
    ('<sign id="A"/>', 1, "error: there is already an element or a sign 'A'"),
    ('<sign id="s" symbol="stock" shows="nothing"/>', 1, "error: there is no port 'nothing'"),
    ('<sign id="s" symbol="stock" shows="state"/>', 1, "error: a filling shows a number")])
def test_mistakes_are_reported_at_their_line(rube, items, status, message):
    rube.write(CHART + scene(A_AND_B + "\n" + items))
    lines = rube("check", "m.mxl", status=status).stderr.splitlines()
    assert sum(line.startswith("m.mxl:5:") and message in line for line in lines) == 1, lines
