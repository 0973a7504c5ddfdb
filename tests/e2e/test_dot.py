"""DOT, as Graphviz itself reads and draws it."""
import json
import subprocess
import xml.etree.ElementTree as ET

import pytest

from support import ROOT, need

MACHINE = """
  <fsm>
    <state id="On">
      <state id="Slow"/> <state id="Fast"/> <transition from="Slow" to="Fast" after="1"/>
    </state>
    <final id="Off"/>
    <transition from="On" to="Off" after="5"/> <transition from="On" to="Slow" after="4"/>
  </fsm>"""


def graphviz(rube, model, format, *options):
    text = rube("convert", model, "-o", "dot:-", *options).stdout
    done = subprocess.run([need("dot"), f"-T{format}"], input=text, capture_output=True,
                          encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def graph(rube, model, *options):
    """Nodes and clusters by name, and edges by the names of their ends."""
    found = json.loads(graphviz(rube, model, "dot_json", *options))
    things = found.get("objects", [])
    return ({thing["name"]: thing for thing in things},
            {(things[edge["tail"]]["name"], things[edge["head"]]["name"]): edge
             for edge in found.get("edges", [])})


def as_dxl(rube, model):
    rube("convert", model, "-o", "m.dxl")
    return "m.dxl"


def test_states_that_hold_others_are_clusters(rube):
    things, edges = graph(rube, rube.write(MACHINE))
    held = {name for name in things if things[name]["_gvid"] in things["cluster On"]["nodes"]}
    assert {"Slow", "Fast"} <= held and "Off" not in held
    assert edges["Slow", "Fast"]["label"] == "after 1"
    assert edges["On", "Off"]["ltail"] == edges["start of On", "On"]["lhead"] == "cluster On"
    assert not edges["On", "Slow"].get("ltail")
    assert things["Off"]["peripheries"] == "2"


def test_a_net_shows_its_tokens_and_the_types_of_its_arcs(rube):
    things, edges = graph(rube, rube.write("""<param name="n" value="1"/><petri>
        <place id="P" tokens="n"/> <place id="Q"/> <transition id="T"/>
        <arc from="P" to="T" weight="2"/> <arc from="Q" to="T" type="inhibitor"/>
        </petri>"""), "--set", "n=7")
    assert things["P"]["label"] == "P\\n● 7"
    assert (edges["P", "T"]["label"], edges["Q", "T"]["arrowhead"]) == ("2", "odot")


def test_dxl_is_drawn_block_for_block_and_port_for_port(rube):
    model = as_dxl(rube, rube.write("""<input id="feed"/>
        <component id="C"><input id="a"/><input id="b"/></component>
        <fbm><use id="u" component="C" count="3"/><clock id="c" limit="1"/>
          <trace from="c" to="u[1].b"/><trace from="feed" to="u.a"/></fbm>"""))
    things, edges = graph(rube, model)
    assert sorted(things) == ["", "c", "u[0]", "u[1]", "u[2]"]
    assert things["u[1]"]["label"] == "{{<p0>a|<p1>b}|u[1]\\n«scope»}"
    assert {ends: edge["headport"] for ends, edge in edges.items()} == {
        ("c", "u[1]"): "p1:w", ("", "u[0]"): "p0:w", ("", "u[1]"): "p0:w", ("", "u[2]"): "p0:w"}


@pytest.mark.parametrize("is_flat", [False, True])
@pytest.mark.parametrize("text", ['a"];b->c["', r"\N\G\l\ \\", "<b>&amp;</b>{x|<y>}", "日本語 ü\\"])
def test_text_stays_text(rube, text, is_flat):
    words = text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;")
    model = rube.write(f"""<title>{words}</title><fsm><state id="A" label="{words}"/>
        <state id="B"/><transition from="A" to="B" after="1" label="{words}"/></fsm>""")
    picture = ET.fromstring(graphviz(rube, as_dxl(rube, model) if is_flat else model, "svg"))
    assert [each.text for each in picture.iterfind(".//{*}text")].count(text) == 3


def test_graphviz_can_read_a_very_long_title(rube):
    model = rube.write(f"<title>{'é' * 9000}</title>")
    assert json.loads(graphviz(rube, model, "dot_json"))["label"] == "é" * 9000


@pytest.mark.repetitive(keep=3)
@pytest.mark.parametrize("model", sorted(ROOT.glob("models/*/*.mxl")), ids=lambda path: path.stem)
def test_the_models_are_drawn_without_complaint(rube, model):
    for source in model, as_dxl(rube, model):
        assert 'class="graph"' in graphviz(rube, source, "svg")


def test_an_empty_graph_is_explained(rube):
    model = rube.write('<var name="x"/><continuous><rate var="x" value="1"/></continuous>')
    assert "equations are not drawn" in rube("convert", model, "-o", "dot:-").stderr
