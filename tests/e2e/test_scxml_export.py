"""Machines written as SCXML obey the Recommendation, and behave as before when read again."""
import json
import re
import xml.etree.ElementTree as ET

import pytest

from support import ROOT

NS = "{http://www.w3.org/2005/07/scxml}"
ACTIONS = "raise if foreach log assign script send cancel "
STATE = "onentry onexit transition state parallel history datamodel invoke "

# From sections 3 to 6 of the Recommendation: required attributes, other attributes, children.
RULES = {
    "scxml": ("version", "initial name datamodel binding", "state parallel final datamodel script"),
    "state": ("", "id initial", STATE + "initial final"),
    "parallel": ("", "id", STATE),
    "final": ("", "id", "onentry onexit donedata"),
    "initial": ("", "", "transition"),
    "history": ("", "id type", "transition"),
    "transition": ("", "event cond target type", ACTIONS),
    "onentry": ("", "", ACTIONS),
    "onexit": ("", "", ACTIONS),
    "raise": ("event", "", ""),
    "if": ("cond", "", ACTIONS + "elseif else"),
    "elseif": ("cond", "", ""),
    "else": ("", "", ""),
    "foreach": ("array item", "index", ACTIONS),
    "log": ("", "label expr", ""),
    "datamodel": ("", "", "data"),
    "data": ("id", "src expr", None),
    "assign": ("location", "expr", None),
    "donedata": ("", "", "content param"),
    "content": ("", "expr", None),
    "param": ("name", "expr location", ""),
    "script": ("", "src", ""),
    "send": ("", "event eventexpr target targetexpr type typeexpr id idlocation delay delayexpr "
             "namelist", "param content"),
    "cancel": ("", "sendid sendidexpr", ""),
    "invoke": ("", "type typeexpr src srcexpr id idlocation namelist autoforward",
               "param finalize content"),
    "finalize": ("", "", ACTIONS),
}


def checked(element):
    """An element and those within it, as far as they belong to its chart."""
    name = element.tag.removeprefix(NS)
    required, optional, children = RULES[name]
    assert set(required.split()) <= set(element.attrib) <= set(f"{required} {optional}".split())
    assert not any(f"{key}expr" in element.attrib for key in element.attrib)
    if name in ("initial", "history"):
        assert len(element) == 1 and set(element[0].attrib) == {"target"}
    if name == "transition":
        assert {"event", "cond", "target"} & set(element.attrib)
    if name == "state":
        assert not (element.get("initial") and element.findall(f"{NS}initial"))
    assert re.fullmatch(r"\d*\.?\d+m?s", element.get("delay", "0s"))
    yield element
    for child in element:
        if children is not None:
            assert child.tag.startswith(NS) and child.tag.removeprefix(NS) in children.split()
            yield from checked(child)
        elif child.tag == f"{NS}scxml":
            validate(child)


def validate(chart):
    elements = list(checked(chart))
    ids = [element.get("id") for element in elements if element.get("id")]
    assert len(ids) == len(set(ids))
    assert len(chart.findall(f"{NS}script")) <= 1
    for element in elements:
        targets = element.get("target", "") if element.tag == f"{NS}transition" else ""
        assert set(f"{targets} {element.get('initial', '')}".split()) <= set(ids)
    return chart


def export(rube, model):
    rube("convert", model, "-o", "out.scxml")
    return validate(ET.parse(rube.folder / "out.scxml").getroot())


def attributes(chart, name):
    return [element.attrib for element in chart.iter(NS + name)]


def reports(rube, body, status):
    lines = rube("convert", rube.write(body), "-o", "out.scxml", status=status).stderr.splitlines()
    assert (rube.folder / "out.scxml").exists() == (status == 0)
    return [line for line in lines if line.startswith("m.mxl:")]


def story(rube, model, events):
    """What is printed, as "0:a 1.5:b", and the states that are active in the end."""
    (rube.folder / "in.csv").write_text("\n".join(["time,port,value", *events.split()]) + "\n")
    done = rube("run", model, "--until", 30, "--format", "json",
                *(["--input", "in.csv"] if events else []))
    lines = [line[1:].replace("] ", ":", 1) for line in done.stderr.splitlines() if line[0] == "["]
    return " ".join(lines), [path.split(".")[-1] for path in json.loads(done.stdout)["active"]]


def on_entry(code, declarations=""):
    return f'{declarations}<fsm><state id="A"><entry>{code}</entry></state></fsm>'


def in_javascript(code, declarations=""):
    return on_entry(code, declarations).replace("<fsm>", '<fsm lang="javascript">')


STORIES = {
    "operators": (on_entry("print(7 / 2, -2 ^ 2, 2 ^ 3 ^ 2, -7 % 3, not 1 == 2, 1 - (2 - 3), "
                           "- -1, (true ? 1 : 2) + 1, !(true or false) and true, 'a' + (1 + 2))"),
                  "", "0:3.5 -4 512 -1 true 2 1 2 false a3"),
    "built in": (on_entry("print(mod(-7, 3), round(-2.5), trunc(-1.5), sign(-3), clamp(5, 0, 2), "
                          "log10(1000), log2(8), cbrt(-27), hypot(3, 4), ln(1), tanh(0), sinh(0), "
                          "cosh(0), fixed(pi, 2), lookup(3, [2, 4], [10, 20]), max(1, 3, 2), "
                          "lookup(0, [2, 4], [10, 20]), lookup(9, [2, 4], [10, 20]))"),
                 "", "0:2 -3 -1 -1 2 3 3 -3 5 0 0 0 1 3.14 15 3 10 20"),
    "text": (on_entry("""print("it's &lt;&amp;&gt; \\\\ ü", '"'); print('*/ ]]&gt;')"""),
             "", """0:it's <&> \\ ü " 0:*/ ]]>"""),
    "declarations": (on_entry("print(new, sum(row), len(row), Gear[Gear.High], this(2))", """
        <var name="new" value="twice(later)"/><param name="later" value="3"/>
        <var name="row" size="3" value="index * new"/><enum name="Gear" values="Low High"/>
        <function name="twice" params="x: number">var y = x; { var y = 9; } return x + y</function>
        <function name="this" params="sum">return sum le 0 ? 0 : this(sum - 1) + 1</function>
        """), "", "0:6 18 3 High 2"),
    "arrays are copied": (on_entry("var b = a; b[0] += 5; b[1] *= 1 + 1; print(a[0], sum(b))",
                                   '<var name="a" value="[1, 2]"/>'), "", "0:1 10"),
    "flow": (on_entry("""
        for (var i = 0; i lt 9; i++) { if (i == 1) continue; if (i == 4) break; n += i; }
        while (n lt 7) n++;
        if (n == 1) print('one'); else if (n == 7) { var i = 2; print(n, i) } else print('no');
        """, '<var name="n"/>'), "", "0:7 2"),
    "return": ("""<var name="n" value="1"/><fsm><state id="A">
        <entry do="n++">if (n gt 1) return; n = 0</entry><entry>n = 9</entry>
        <transition after="1" do="print(n)"><script>print(-n)</script></transition>
        </state></fsm>""", "", "1:2 1:-2"),
    "scopes": ("""<var name="n" value="10"/><var name="Inner" value="1"/><fsm>
        <state id="A"><var name="m" value="n + Inner"/><entry>m++; print(m, state)</entry>
          <fsm><state id="Inner"><var name="n" value="m"/></state></fsm></state>
        <state id="B"/>
        <transition from="Inner" to="B" after="n" do="print(n, state)"/>
        <transition from="B" to="A" after="0.25" do="n = 20"/></fsm>""",
               "", "0:12 A 12:12 Inner 12.25:22 A"),
    "timers": ("""<param name="never" value="inf"/><fsm>
        <state id="A"><transition after="never" to="C"/><transition after="5" to="C"/>
          <transition after="1" do="print('stays')"/><transition after="2" if="false" to="C"/>
          <transition after="3" to="B"/></state>
        <state id="B"><transition after="4.0005" to="C"/></state>
        <final id="C"><entry>print('c')</entry></final></fsm>""", "", "1:stays 7.0005:c"),
    "regions": ("""<fsm><state id="Run"><history id="H" type="deep"/>
        <state id="Wash"><transition after="10" to="P"/></state>
        <parallel id="P"><entry>print('p')</entry>
          <state id="L"><state id="L1"><transition after="5" to="L2"/></state><final id="L2"/>
          </state>
          <state id="R"><state id="R1"><transition when="in(L2)" to="R2"/></state><final id="R2"/>
          </state>
          <transition on="done.P" to="Off"/></parallel>
        <transition after="12" to="Paused"/></state>
        <state id="Paused"><transition after="1" to="H"/></state>
        <final id="Off"><entry>print('off')</entry></final></fsm>""", "", "10:p 13:p 18:off"),
    "defaults": ("""<fsm><state id="Out"><transition to="H"/></state>
        <state id="In" initial="Start"><history id="H"/><state id="A"/>
          <history id="Start" type="none"><transition to="B" do="print('start')"/></history>
          <state id="B"><entry>print('b')</entry></state></state></fsm>""", "", "0:start 0:b"),
    "whole event names": ("""<fsm><state id="A"><entry>raise(job.late); raise(done)</entry>
        <state id="B"><transition to="F"/></state><final id="F"/>
        <transition on="job done" do="print('short')"/>
        <transition on="job.late" do="print('long')"/>
        <transition after="1" do="raise(job)"/></state></fsm>""", "", "0:long 0:short 1:short"),
    "own input": ("""<input id="key"/><fsm><state id="A">
        <transition on="key" if="key gt 1" do="print(key)"/></state></fsm>""",
                  "1,key,1 2,key,5", "2:5"),
    "stored input": ("""<input id="key"/><input id="go"/><output id="both" value="key + go"/><fsm>
        <state id="A"><exit>print('exit', go)</exit><transition on="go" to="B"/></state>
        <state id="B"><entry>print(key)</entry>
          <transition when="key == 3" to="C"/><transition on="key go" do="print(both)"/></state>
        <state id="C"><entry>print('c', key)</entry></state></fsm>""",
                     "1,key,7 2,go,4 3,key,1 4,key,3", "2:exit 4 2:7 3:5 4:c 3"),
    "ends at once": ('<var name="n" value="round(1.5)"/><fsm><final id="F"><entry>print(n)</entry>'
                     "</final></fsm>", "", "0:2"),
}


@pytest.mark.parametrize("name", STORIES)
def test_a_machine_behaves_as_before(rube, name):
    body, events, printed = STORIES[name]
    before = story(rube, rube.write(body), events)
    export(rube, "m.mxl")
    assert before[0] == printed
    assert story(rube, "out.scxml", events) == before


def test_the_starter_behaves_as_before(rube):
    model = ROOT / "library" / "starters" / "fsm.mxl"
    export(rube, model)
    assert story(rube, "out.scxml", "") == story(rube, model, "") == ("", ["Wash"])


def test_statements_become_elements(rube):
    chart = export(rube, rube.write(on_entry(
        "n += 2; if (n gt 1) send(out, n); else print('low'); while (n lt 5) n++; send(out)",
        '<var name="n"/><output id="out"/>')))
    assert [element.tag.removeprefix(NS) for element in chart.find(f".//{NS}onentry").iter()] == \
        "onentry assign if send content else log script send content".split()
    assert attributes(chart, "assign") == [{"location": "n", "expr": "n + 2"}]
    assert attributes(chart, "send") == 2 * [{"event": "out", "target": "#_parent"}]
    assert attributes(chart, "content") == [{"expr": "n"}, {"expr": "1"}]


@pytest.mark.parametrize("trigger, model", [
    ('after="1.5"', "null"), ('after="1 + 1"', "ecmascript"), ('if="in(A)"', "ecmascript")])
def test_the_data_model_is_null_if_none_is_needed(rube, trigger, model):
    chart = export(rube, rube.write(
        f'<fsm><state id="A"><transition {trigger} to="B"/></state><final id="B"/></fsm>'))
    assert chart.get("datamodel") == model


def test_words_for_readers_become_comments(rube):
    export(rube, rube.write('<title>a --- b-</title><fsm><state id="A" label="At rest">'
                            '<transition id="t" after="1" to="A"/></state></fsm>'))
    assert re.findall("<!-- (.*) -->", (rube.folder / "out.scxml").read_text()) == \
        ["a - - - b-", "At rest", "t"]


def test_what_only_watches_is_left_out_with_a_warning(rube):
    found = reports(rube, on_entry("", """<output id="shown" value="state"/><scene/>
        <simulation end="1"/><function name="spare">return time</function>"""), 0)
    assert all(": warning: " in line for line in found)
    assert [re.search(r"warning: (.*) is left out", line)[1] for line in found] == \
        ["<output> 'shown'", "<scene>", "<simulation>", "the function 'spare'"]


@pytest.mark.parametrize("code, warnings", [("print(1); send(out); send(out)", 0),
                                            ("if (true) send(out); else print(1)", 0),
                                            ("if (true) send(out); print(1)", 1)])
def test_code_after_a_send_gets_a_warning(rube, code, warnings):
    found = reports(rube, on_entry(code, '<output id="out"/>'), 0)
    assert ["send last" in line for line in found] == warnings * [True]


def leaving(transition, declarations=""):
    return f'{declarations}<fsm><state id="A"><transition {transition}/></state></fsm>'


@pytest.mark.parametrize("body, named", [
    ('<fbm><block id="b"><fsm><state id="A"/></fsm></block></fbm>', "directly in <mxl>"),
    (on_entry("", "<script>print(1)</script>"), "<script>"),
    ('<fsm><state id="A"><during>print(1)</during></state></fsm><simulation step="1" end="1"/>',
     "<during>"),
    ('<fsm><state id="A"><petri><place id="p"/></petri></state></fsm>', "<petri>"),
    (on_entry("print(time)"), "'time'"),
    (on_entry("print(elapsed)"), "'elapsed'"),
    (on_entry("print(exponential(1))"), "'exponential()'"),
    (on_entry("stop()"), "'stop()'"),
    (on_entry("for (var i = 0; i lt 2; i++) print(i)"), "'print()' in a loop"),
    (on_entry("f()", '<function name="f">print(1)</function>'), "'print()' in a function"),
    (on_entry("if (true) return; print(1)"), "'return'"),
    (on_entry("raise('*')"), "'*'"),
    (leaving('on="n"', '<var name="n"/>'), "'n' to change"),
    (leaving('when="n gt 1"', '<var name="n"/>'), "'when'"),
    (leaving('when="n gt 1" if="n lt 3" to="A"', '<var name="n"/>'), "'when'"),
    ('<fsm><state id="A"><history id="H" type="none"><transition to="B"/></history>'
     '<state id="B"><transition after="1" to="H"/></state></state></fsm>', "<history> 'H'"),
    (in_javascript("for (var i = 0; i != 2; i++) raise('e');"), "'raise()'"),
    (in_javascript("log('', exponential(1));"), "'exponential'"),
    (on_entry("1").replace("<entry>", '<entry lang="javascript">'), "one language"),
    ('<fsm lang="javascript"><state id="A"><invoke id="i"><block id="b"><fsm lang="javascript">'
     '<state id="B"><transition after="1" to="B"/></state></fsm></block></invoke></state></fsm>',
     "invoked chart"),
    (in_javascript("log('at', time);"), "'time'"),
    (in_javascript("send({event: 'e', id: 'a' + 1});"), "an id"),
])
def test_what_would_change_behaviour_is_an_error(rube, body, named):
    errors = [line for line in reports(rube, body, 1) if ": error: " in line]
    assert len(errors) == 1 and named in errors[0] and "SCXML" in errors[0]


def test_an_error_points_into_the_code(rube):
    for model in on_entry, in_javascript:
        assert reports(rube, model("\n\n  print(1, time)"), 1)[0].startswith("m.mxl:3:12: error")


def test_javascript_is_split_as_its_compiler_would(rube):
    body = in_javascript("""
        n = twice(1) // raise('no');
        n = n
          + 1
        var text = "; raise('no'); ", pattern = /[;}]'/, o = {time: 1, send: function () {}}
        o.send(), n = n + o.time
        if (pattern.test(";'")) log('', n)
        else if (n) { log('no') } else ;
        do n++; while (false)
        try { n++ } catch (e) {} finally { n++ }
        function twice(log) { return 2 * log }
        print(n, text.length)""", '<var name="n" lang="javascript" value="0"/>')
    chart = export(rube, rube.write(body))
    assert [element.tag.removeprefix(NS) for element in chart.find(f".//{NS}onentry")] == \
        "script assign assign script if script log".split()
    assert story(rube, "out.scxml", "") == story(rube, "m.mxl", "") == ("0:4 0:7 15", ["A"])


def test_javascript_keeps_the_habits_of_our_language(rube):
    body = """<param name="pace" value="2"/><var name="n" lang="javascript" value="1"/>
        <output id="out"/><fsm lang="javascript">
        <state id="A"><transition after="pace + n" to="B" do="raise('e' + n, 7)"/></state>
        <state id="B"><transition on="e1" do="print(_event.data); send({event: 'f', delay: 1.5})"/>
          <transition on="f" do="n = pace"/><transition when="n ge 2" to="C"/></state>
        <state id="C"><entry>print('c'); send(out, n)</entry></state></fsm>"""
    chart = export(rube, rube.write(body))
    assert attributes(chart, "send")[-2:] == [{"event": "f", "delay": "1500ms"},
                                              {"event": "out", "target": "#_parent"}]
    assert story(rube, "out.scxml", "") == story(rube, "m.mxl", "") == ("3:7 4.5:c", ["C"])


def test_charts_that_are_invoked_from_files_come_along(rube):
    head = '<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">'
    for name in "ab":
        (rube.folder / f"{name}.scxml").write_text(
            f'{head}<final id="f"><onentry><log label="{name}"/></onentry></final></scxml>')
    (rube.folder / "in.scxml").write_text(f"""{head}
        <datamodel><data id="file" expr="'b.scxml'"/></datamodel>
        <state id="one"><invoke src="a.scxml"/><transition event="done" target="two"/></state>
        <state id="two"><invoke srcexpr="file"/><transition event="done" target="end"/></state>
        <final id="end"/></scxml>""")
    export(rube, "in.scxml")
    for name in "ab":
        (rube.folder / f"{name}.scxml").unlink()
    assert story(rube, "out.scxml", "") == ("0:a 0:b", ["end"])


CHART = """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="relay">
  <datamodel>
    <data id="pi" expr="[1, 2]"/><data id="total" expr="0"/><data id="ticket"/>
    <data id="order"><order xmlns="" size="3"><item/></order></data>
  </datamodel>
  <script>function raise(x) { return x + 1; }</script>
  <state id="outer.one">
    <initial><transition target="first-step"><log label="initial"/></transition></initial>
    <state id="first-step">
      <onentry>
        <foreach array="pi" item="x" index="i"><assign location="total" expr="raise(total) + x"/>
        </foreach>
        <send event="late" delay="1s" idlocation="ticket"/><cancel sendidexpr="ticket"/>
        <send eventexpr="'go.' + total" delayexpr="'2s'"><param name="n" expr="total"/></send>
        <log expr="order.documentElement.getAttribute('size')"/>
        <assign location="missing" expr="1"/><log label="not reached"/>
      </onentry>
      <onentry><log expr="1 +"/></onentry>
      <onentry><assign location="total +" expr="1"/></onentry>
      <onentry><send event="late" namelist="total a+"/></onentry>
      <transition event="error.execution"><log label="fault"/></transition>
      <transition event="late" target="end"/>
      <transition event="go" cond="_event.data.n === 5 &amp;&amp; In('outer.one')" target="call"/>
    </state>
  </state>
  <state id="call">
    <invoke id="child"><param name="gift" expr="total"/>
      <content><scxml version="1.0"><datamodel><data id="gift"/></datamodel>
        <final id="end"><donedata><content expr="2 * gift"/></donedata></final></scxml></content>
      <finalize><assign location="total" expr="_event.data"/></finalize>
    </invoke>
    <transition event="done.invoke.child" target="end"><log expr="total"/></transition>
  </state>
  <final id="end"/>
</scxml>"""


def test_an_imported_chart_is_written_back(rube):
    (rube.folder / "in.scxml").write_text(CHART)
    chart = export(rube, "in.scxml")
    assert chart.get("name") == "relay"
    assert [state["id"] for state in attributes(chart, "state")] == \
        ["outer.one", "first-step", "call"]
    assert chart.find(".//order/item") is not None
    assert story(rube, "out.scxml", "") == story(rube, "in.scxml", "") == \
        ("0:initial 0:3 0:fault 0:fault 0:fault 0:fault 2:10", ["end"])
