"""Blocks and components that hold the model of another file."""
import json

import pytest

from support import ROOT, tool

TANK = """<param name="inflow" value="1"/><var name="level"/>
<continuous><let name="leak" value="0"/><rate var="level" value="inflow - leak"/></continuous>"""

LAMP = """<fsm><state id="Dark"/><state id="Lit"/>
<transition from="Dark" to="Lit" after="1"/><transition from="Lit" to="Dark" after="2"/></fsm>
<fbm><constant id="one" value="1"/><integrator id="sum"/><trace from="one" to="sum"/></fbm>
<var name="x"/><continuous><rate var="x" value="sum"/></continuous><process>wait(1)</process>"""

# Its component reads the model's `k`, although the block around the use has another.
SCALED = """<param name="k" value="{k}"/>
<component id="Base"><var name="seen" value="k"/></component>
<component id="Part" extends="Base"/>
<fbm><block id="inner"><param name="k" value="-1"/>
<fbm><use id="part" component="Part"/></fbm></block></fbm>"""

END = '<simulation end="4"/>'


def block(href, members="", name="a"):
    return f'<fbm><block id="{name}" href="{href}">{members}</block></fbm>'


@pytest.mark.parametrize("members, level", [
    ("", 4),
    ('<param name="inflow" value="2"/>', 8),
    ('<param name="leak" value="0.25"/>', 3),
    ('<var name="level" value="10"/>', 14),
    ('<continuous><let name="inflow" value="time"/></continuous>', 8),
    ('<continuous><rate var="level" value="-1"/></continuous>', -4)])
def test_written_members_replace_those_of_their_name(rube, members, level):
    rube.write(TANK, "tank.mxl")
    assert rube.statistics(block("tank.mxl", members) + END)["var.a.level.final"] == \
        pytest.approx(level)


@pytest.mark.parametrize("name, depth", [("inflow", 12), ("leak", -8), ("level", 3)])
def test_an_input_stands_in_for_any_value(rube, name, depth):
    rube.write(TANK, "tank.mxl")
    found = rube.statistics(f"""<fbm><constant id="c" value="3"/><trace from="c" to="a"/>
        <block id="a" href="tank.mxl"><input id="{name}"/><output id="depth" value="level"/></block>
        </fbm><var name="seen"/><process>wait(4); seen = a.depth</process>{END}""")
    assert found["var.seen.final"] == pytest.approx(depth)


def test_behaviours_are_joined_and_keep_their_order(rube):
    rube.write(LAMP, "lamp.mxl")
    members = """<fsm><state id="Dark"><entry>print('dark')</entry></state></fsm>
        <fbm><constant id="one" value="2"/></fbm>"""
    assert rube.log(block("lamp.mxl", members) + END) == "0:dark 3:dark"
    assert rube.statistics(block("lamp.mxl", members) + END)["var.a.x.final"] == pytest.approx(16)


def test_a_script_replaces_the_script_and_the_mode_comes_along(rube):
    (rube.folder / "n.mxl").write_text(
        '<mxl mode="async"><input id="p"/><input id="q"/><script>print(0)</script></mxl>')
    assert rube.log("""<component id="N" href="n.mxl"><script>print(p + q)</script></component>
        <fbm><use id="n" component="N"/><sequence id="s" values="1"/>
        <sequence id="t" values="2" start="1"/>
        <trace from="s" to="n.p"/><trace from="t" to="n.q"/></fbm>""") == "0:1 1:3"


def test_copies_of_one_file_are_alike_and_apart(rube):
    alone = rube.statistics(LAMP + END)
    rube.write(LAMP, "lamp.mxl")
    rube.write(block("lamp.mxl") + block("lamp.mxl", name="b"), "pair.mxl")
    found = rube.statistics(block("pair.mxl") + block("pair.mxl", name="b") +
                            block("lamp.mxl", name="c") + END)
    for path in "a.a", "a.b", "b.a", "b.b", "c":
        for name, value in alone.items():
            kind, _, rest = name.partition(".")
            if kind in ("state", "transition", "var"):
                assert found[f"{kind}.{path}.{rest}"] == pytest.approx(value)


def test_components_keep_to_their_own_model(rube):
    rube.write(SCALED.format(k=2), "two.mxl")
    rube.write(SCALED.format(k=3) + block("two.mxl"), "three.mxl")
    found = rube.statistics(SCALED.format(k=1) + block(
        "three.mxl", '<fbm><use id="added" component="Part"/></fbm>') + """
        <component id="Two" href="two.mxl"/><component id="Heir" extends="Two"/>
        <fbm><use id="u" component="Heir" count="2"><set name="k" value="10 + index"/></use>
        </fbm>""")
    assert {name[4:-11]: value for name, value in found.items() if name.endswith("seen.final")} == {
        "inner.part": 1, "a.added": 1, "a.inner.part": 3, "a.a.inner.part": 2,
        "u[0].inner.part": 10, "u[1].inner.part": 11}


@pytest.fixture
def works(rube):
    """A model whose parts lie in other folders, and read files of their own."""
    (rube.folder / "parts/data").mkdir(parents=True)
    (rube.folder / "out").mkdir()
    (rube.folder / "parts/data/rain.csv").write_text("time,mm\n0,2\n")
    rube.write(SCALED.format(k=5), "parts/data/library.mxl")
    rube.write("""<import href="data/library.mxl"/><import href="rube:business"/>
        <fbm><csv id="rain" href="data/rain.csv" as="step"/><use id="part" component="Part"/></fbm>
        <var name="level"/><continuous><rate var="level" value="rain * k"/></continuous>
        <scene href="lost.svg"/>""" + block("lamp.mxl"), "parts/roof.mxl")
    rube.write(LAMP, "parts/lamp.mxl")
    (rube.folder / "parts/shop.gps").write_text(
        " GENERATE 1\n SEIZE Till\n RELEASE Till\n TERMINATE\n")
    return rube.write('<import href="rube:business"/>' + block("parts/roof.mxl") +
                      block("parts/roof.mxl", name="b") + block("parts/shop.gps", name="c") + END)


def statistics_of(rube, path):
    return json.loads(rube("run", path, "--format", "json").stdout)["statistics"]


def test_paths_hold_and_scenes_are_left_out(rube, works):
    found = statistics_of(rube, works)
    assert found["var.b.level.final"] == pytest.approx(40)
    assert found["facility.c.TILL.entries"] == 4
    rube("run", works, "-o", "out/works.svg")


@pytest.mark.parametrize("path", ["parts/roof.mxl", "parts/data/library.mxl",
                                  "parts/data/rain.csv"])
def test_no_output_overwrites_a_part(rube, works, path):
    assert "is an input" in rube("convert", works, "-o", "mxl:" + path, status=2).stderr


def test_converted_and_merged_models_stand_alone(rube, works):
    expected = statistics_of(rube, works)
    rube("convert", works, "-o", "out/flat.mxl", "-o", "out/scene.svg", "-o", "out/direct.dxl")
    rube("merge", works, "out/scene.svg", "-o", "out/merged.svg")
    for part in "roof.mxl", "lamp.mxl", "shop.gps", "data/library.mxl":
        (rube.folder / "parts" / part).unlink()
    assert statistics_of(rube, "out/flat.mxl") == expected
    (rube.folder / "parts/data/rain.csv").unlink()
    assert statistics_of(rube, "out/merged.svg") == expected
    lowered = tool("xsltproc", ROOT / "xslt/lower/lower.xsl", "out/merged.svg", folder=rube.folder)
    assert lowered == (rube.folder / "out/direct.dxl").read_bytes()


def test_a_drawing_can_be_the_model(rube):
    rube("new", "fsm", "-o", "sketch.svg")
    alone = json.loads(rube("run", "sketch.svg", "--until", 9, "--format", "json").stdout)
    inside = rube.results(block("sketch.svg"), "--until", 9)
    assert alone["active"] and inside["active"] == ["a." + name for name in alone["active"]]


def test_stocks_and_flows_take_an_input(rube):
    (rube.folder / "bath.xmile").write_text("""<xmile><sim_specs><start>0</start><stop>9</stop>
        <dt>0.5</dt></sim_specs><model><variables><aux name="tap"><eqn>1</eqn></aux>
        <stock name="water"><eqn>0</eqn><inflow>filling</inflow></stock>
        <flow name="filling"><eqn>2 * tap</eqn></flow></variables></model></xmile>""")
    body = """<fbm><step id="s" at="1" to="3"/><trace from="s" to="a"/>
        <block id="a" href="bath.xmile"><input id="tap"/></block></fbm>
        <simulation end="4" solver="euler" switches="stepped"/>"""
    assert rube.errors(body, status=0) == []
    assert rube.statistics(body)["var.a.water.final"] == pytest.approx(18)


def test_a_net_is_a_component(rube):
    (rube.folder / "n.pnml").write_text("""<pnml><net id="n"><page id="g"><place id="A">
        <initialMarking><text>3</text></initialMarking></place><place id="B"/><transition id="t"/>
        <arc id="x" source="A" target="t"/><arc id="y" source="t" target="B"/></page></net>
        </pnml>""")
    found = rube.statistics('<component id="N" href="n.pnml"/><fbm>'
                            '<use id="n" component="N" count="2"/></fbm><simulation end="100"/>')
    assert (found["place.n[0].B.final"], found["place.n[1].B.final"]) == (3, 3)


def test_a_chart_keeps_its_own_script_and_data(rube):
    (rube.folder / "c.scxml").write_text("""<scxml xmlns="http://www.w3.org/2005/07/scxml"
        version="1.0" datamodel="ecmascript"><script>var n = 2;</script>
        <state id="A"><transition cond="++n == 3" target="B"/></state><state id="B"/></scxml>""")
    body = block("c.scxml", "<script>print(1)</script>") + block("c.scxml", name="b")
    assert [name[0] + name[-1] for name in rube.results(body)["active"]] == ["aB", "bB"]


COUNTER = """<param name="h" value="1/2"/><var name="n"/>
<continuous><difference var="n" value="n + 1"/></continuous>"""


@pytest.mark.parametrize("inner, outer, ticks, warning", [
    ('step="0.5" end="1" seed="7"', "", 8, None),
    ('step="h"', "", 8, None),
    ('step="h" start="0"', 'step="0.5"', 8, None),
    ('step="0.5"', 'step="1"', 4, 'has step="0.5", but here it runs with 1;'),
    ('step="1" start="2"', "", 4, 'has start="2", but here it runs with 0;'),
    ('step="1" solver="rk4"', 'solver="auto"', 4, None),
    ('step="1" solver="rk4"', "", 4, 'has solver="rk4", but here it runs with auto;')])
def test_the_outer_simulation_holds(rube, inner, outer, ticks, warning):
    rube.write(f"{COUNTER}<simulation {inner}/>", "counter.mxl")
    body = f'{block("counter.mxl")}<simulation end="4" {outer}/>'
    assert rube.statistics(body)["var.a.n.final"] == ticks
    assert [warning in line for line in rube.errors(body, status=0)] == [True] * bool(warning)


def test_errors_point_into_the_file_however_many_copies_there_are(rube):
    rube.write('\n<var name="x" value="1 + nothing"/>', "bad.mxl")
    assert rube.error(block("bad.mxl", '<var name="x"/>') + block("bad.mxl", name="b")).startswith(
        "bad.mxl:2:26: error: unknown name 'nothing'")


def test_a_cycle_is_named(rube):
    rube.write(block("c.mxl"), "b.mxl")
    rube.write('<component id="B" href="b.mxl"/>', "c.mxl")
    assert rube.error(block("b.mxl")).endswith("cannot contain itself: b.mxl -> c.mxl -> b.mxl")


def test_faulty_references_are_explained(rube):
    rube("convert", rube.write(TANK + END, "tank.mxl"), "-o", "tank.dxl")
    rube.write(SCALED.format(k=2), "two.mxl")
    assert "m.mxl:1:31: error: cannot read 'no.mxl'" in rube.error(block("no.mxl"), status=2)
    assert "is DXL" in rube.error(block("tank.dxl"))
    assert "give the output another id" in rube.error(
        block("tank.mxl", '<output id="level" value="level"/>'))
    assert "unknown component 'Part'" in rube.error(
        block("two.mxl") + '<fbm><use id="u" component="Part"/></fbm>')
    assert "can be used only there" in rube.error(
        '<component id="Part" home="a"/><fbm><use id="u" component="Part"/></fbm>')
    assert rube.errors(block("tank.mxl", '<param name="inflw" value="2"/>') + END, status=0) == [
        "m.mxl:1:41: warning: 'inflw' replaces nothing in the model; did you mean 'inflow'?"]


def test_doubling_references_end_in_an_error(rube):
    rube.write("".join(f'<var name="v{i}"/>' for i in range(1000)), "0.mxl")
    for i in range(1, 40):
        rube.write(block(f"{i - 1}.mxl") + block(f"{i - 1}.mxl", name="b"), f"{i}.mxl")
    assert "more than 100000 elements" in rube.error(block("39.mxl"))
