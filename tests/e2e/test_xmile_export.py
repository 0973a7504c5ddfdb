"""Exporting hand-written models as XMILE."""
import math
import xml.etree.ElementTree as ET

import pytest
from pytest import approx

from xmile_support import aux, columns, document, flow, save, stock

EULER = '<simulation end="3" step="1" solver="euler" switches="stepped"/>'


def export(rube, body):
    """Gives the table of the exported file, and its variables by name."""
    assert rube("convert", rube.write(body), "-o", "out.xmile").stderr == ""
    variables = ET.parse(rube.folder / "out.xmile").find(".//{*}variables")
    return columns(rube, "out.xmile"), {each.get("name"): each for each in variables}


def ends(variable):
    return [[each.text for each in variable.findall("{*}" + side)]
            for side in ("inflow", "outflow")]


def test_names_in_a_rate_become_flows(rube):
    table, variables = export(rube, """<param name="k" value="0.5"/><var name="a" value="8"/>
        <var name="b"/><var name="c"/><var name="d"/>
        <continuous><let name="move" value="k * a"/><rate var="a" value="-move"/>
        <rate var="b" value="move - k"/><rate var="c" value="move"/><rate var="d" value="2 * a"/>
        </continuous>""" + EULER)
    assert [ends(variables[name]) for name in "abcd"] == [
        [[], ["move"]], [["move"], ["k"]], [["move_of_c"], []], [["d_change"], []]]
    assert variables["move"].tag.endswith("}flow")
    assert (table["b"], table["c"], table["d"]) == ([0, 3.5, 5, 5.5], [0, 4, 6, 7], [0, 16, 24, 28])
    assert set(table) == {"time", "k", "a", "b", "c", "d", "move"}


def test_expressions_keep_their_values(rube):
    texts = ["-x ^ 2", "2 ^ -x", "2 ^ x ^ 2", "x - (1 - x)", "x % 2", "7 % (x - 9)", "mod(x, 2)",
             "x gt 0", "not x gt 0 or x ge 1.5 and true ? 1 : 2", "ceil(x) + 10 * trunc(x)",
             "round(x) + 10 * sign(x)", "cbrt(x) + hypot(x, 2) + log2(8) + log(2) + pow(2, x)",
             "sinh(x) + cosh(x) + tanh(x)", "atan2(x, -1) + atan2(x, 0) + atan2(1, x)",
             "clamp(x, -1, 1) + min(x, 1, 0.2) + max(x, 0)", "[4, 5, 6, 7][time]", "f(x, 2)",
             "lookup(x, [-1, 1], ys)", "lookup(x, [-1, 1], ys, 'step')",
             "lookup(x, [-1, 1], ys, 'extrapolate')", "sum(ys) + len(ys) + ys[time gt 1 ? 1 : 0]",
             "Mode.Fast"]
    lets = "".join(f'<let name="y{i}" value="{text}"/>' for i, text in enumerate(texts))
    table, _ = export(rube, f"""<param name="ys" value="[3, 5]"/>
        <enum name="Mode" values="Slow Fast"/>
        <function name="f" params="x, k: number">var y = k * x;
          if (y gt 2) return 1; else if (y gt 0) {{ var k = 7; if (x gt 9) return k; }}
          return y + k;
        </function><continuous><let name="x" value="time - 1.5"/>{lets}</continuous>""" + EULER)
    for name, values in columns(rube, "m.mxl").items():
        assert table[name] == approx(values), name


def test_arrays_count_from_one(rube):
    table, _ = export(rube, """<param name="n" value="3"/><var name="u" size="n" value="index"/>
        <continuous><let name="v" size="n" value="index == n - 1 ? 0 : u[index + 1]"/>
        <rate var="u" from="1" value="u[index - 1] + v[index]"/></continuous>""" + EULER)
    assert [table[f"u[{i}]"] for i in (1, 2, 3)] == [[0] * 4, [1, 3, 6, 12], [2, 3, 6, 12]]


def test_difference_equations_keep_their_order(rube):
    table, _ = export(rube, """<var name="a" value="1"/><var name="b" value="1"/><var name="c"/>
        <continuous><let name="both" value="a + b"/><difference var="a" value="both"/>
        <difference var="b" value="both"/><difference var="c" value="last(a) + dt * c"/>
        <lag name="old" value="a" by="2" initial="9"/></continuous>""" + EULER)
    assert (table["a"], table["b"]) == ([1, 2, 5, 13], [1, 3, 8, 21])
    assert (table["c"], table["old"]) == ([0, 1, 3, 8], [9, 9, 1, 2])
    assert table == columns(rube, "m.mxl")


def test_diagrams_and_components(rube):
    table, _ = export(rube, """<param name="gain" value="3"/>
        <component id="Scale"><param name="gain"/><input id="u"/><output id="out" value="gain * u"/>
        </component>
        <fbm><constant id="one" value="1"/><sum id="error"/><integrator id="x" initial="2"/>
          <use id="half" component="Scale"><set name="gain" value="gain / 6"/></use>
          <step id="s" at="2" to="4"/><ramp id="r" slope="2" start="1"/><product id="p"/>
          <gain id="g" k="gain"/><saturation id="cut" max="20"/><hold id="h" initial="5"/>
          <lookup id="t" x="0 20" y="1, 3"/><sine id="w" frequency="0.25"/>
          <trace from="one" to="error"/><trace from="x" to="error.minus"/>
          <trace from="error" to="half"/><trace from="half" to="x"/><trace from="s" to="p"/>
          <trace from="r" to="p"/><trace from="p" to="g"/><trace from="g" to="cut"/>
          <trace from="cut" to="t"/><trace from="s" to="h"/></fbm>""" + EULER)
    assert (table["x"], table["g"]) == ([2, 1.5, 1.25, 1.125], [0, 0, 24, 48])
    assert (table["t"], table["w"]) == ([1, 1, 3, 3], approx([0, 1, 0, -1]))
    assert table["h"] == columns(rube, "m.mxl", "--watch", "h")["h"]


def test_units_and_documentation_come_back(rube):
    notes = "<doc>a &lt; b</doc><units>kg</units><non_negative/>"
    save(rube, document(stock("s", 1, "f", inner=notes) + flow("f", "k") + aux("k", 1)))
    rube("convert", "m.xmile", "-o", "m.mxl")
    rube("convert", "m.mxl", "-o", "out.xmile")
    exported = ET.parse(rube.folder / "out.xmile").find(".//{*}stock")
    assert {each.tag.split("}")[1]: each.text for each in exported} == {
        "eqn": "1", "inflow": "f", "doc": "a < b", "units": "kg", "non_negative": None}


def test_what_changes_is_named(rube):
    model = rube.write("""<param name="k" value="1"/><param name="K" value="2"/>
        <var name="x" value="1"/><continuous><rate var="x" value="(k - K) * x"/></continuous>
        <fbm><expect id="sane" that="x gt 0" at="end"/></fbm><simulation end="2" seed="4"/>""")
    report = rube("convert", model, "-o", "out.xmile").stderr
    for lost in "'K' is renamed 'K 2'", "expect 'sane'", "'seed'", "RK4 in fixed steps of 0.002":
        assert lost in report
    assert columns(rube, "out.xmile")["x"][-1] == approx(math.exp(-2))


@pytest.mark.parametrize("body, message", [
    ('<fsm><state id="A"/></fsm>' + EULER, "cannot carry this <fsm>"),
    ('<continuous><event id="e" when="time gt 1"/></continuous>' + EULER, "state event 'e'"),
    ("<script>print(1)</script>" + EULER, "script"),
    ('<var name="s" value="\'a\'"/>' + EULER, "only numbers"),
    ('<var name="x" value="gamma(1, 2)"/>' + EULER, "nothing for the function 'gamma'"),
    ('<function name="f">while (true) {} return 1</function><var name="x" value="f()"/>' + EULER,
     "'var', 'if' and 'return'"),
    ('<function name="f">return f() + f()</function><var name="x" value="f()"/>' + EULER,
     "function"),
    ('<var name="x"/>', "give <simulation> an 'end'"),
], ids=lambda value: value[:20])
def test_what_cannot_be_carried(rube, body, message):
    report = rube("convert", rube.write(body), "-o", "out.xmile", status=1).stderr
    assert report.startswith("m.mxl:1") and message in report, report
    assert not (rube.folder / "out.xmile").exists()


def test_notes_come_back(rube):
    shown = '<range min="0" max="9"/><scale auto="true"/><format precision="0.1"/>'
    curve = '<gf name="curve"><xpts>0,1</xpts><ypts>0,2</ypts><doc>Rises</doc></gf>'
    text = document(aux("a", "curve(TIME)", shown, over="Region") + curve,
                    extra='<dimensions><dim name="Region" size="2"/></dimensions>')
    save(rube, text.replace("</header>", "<author>The works</author></header>"))
    assert rube("convert", "m.xmile", "-o", "m.mxl").stderr == ""
    assert rube("convert", "m.mxl", "-o", "out.xmile").stderr == ""
    root = ET.parse(rube.folder / "out.xmile")
    assert [root.find(".//{*}aux/{*}" + tag).attrib for tag in ("range", "scale", "format")] == [
        {"min": "0", "max": "9"}, {"auto": "true"}, {"precision": "0.1"}]
    assert [each.get("name") for each in root.findall(".//{*}dim")] == ["Region", "Region"]
    assert root.findtext(".//{*}author") == "The works"
    assert root.findtext(".//{*}gf/{*}doc") == "Rises"


def test_labels_and_descriptions(rube):
    _, variables = export(rube, '<param name="k" label="rate of loss" value="1"/>' + EULER)
    assert variables["k"].findtext("{*}doc") == "rate of loss"
    model = rube.write('<fbm><block id="b"><description>Inner</description></block></fbm>' + EULER)
    assert "descriptions of parts" in rube("convert", model, "-o", "out.xmile").stderr
