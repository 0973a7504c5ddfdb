"""Importing SCXML. What each chart must do follows from the W3C Recommendation."""

import json
import math
import xml.etree.ElementTree as ET

import pytest

from support import ROOT


def document(body, attributes=""):
    return (f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" {attributes}>'
            f'{body}</scxml>')


def save(rube, body, attributes="", name="c.scxml"):
    (rube.folder / name).write_text(document(body, attributes), encoding="utf-8")
    return name


def logged(rube, model, *arguments):
    lines = rube("run", model, *arguments).stderr.splitlines()
    return " ".join(line[1:].replace("] ", ":", 1) for line in lines if line.startswith("["))


def say(expression):
    return f'<log expr="{expression}"/>'


def entering(content, rest=""):
    """One state, which runs the content and then logs each event."""
    return f"""<state id="s"><onentry>{content}</onentry>{rest}
               <transition event="*">{say("_event.name")}</transition></state>"""


def child(body):
    return f"<content>{document(body)}</content>"


def events(rube, *rows):
    (rube.folder / "in.csv").write_text("\n".join(["time,port,value", *rows]) + "\n")
    return "--input", "in.csv"


BEHAVIOURS = {
    "internal events come before external ones": (
        entering('<send event="b"/><raise event="a"/><send event="c" target="#_internal"/>'),
        "0:a 0:c 0:b"),
    "delays are in seconds, and can be cancelled": (
        entering('<send event="a" delay="1.5s"/><send id="x" event="b" delay="9s"/>'
                 '<send event="c" delayexpr="250 + \'ms\'"/><cancel sendid="x"/>'),
        "0.25:c 1.5:a"),
    "a descriptor matches whole parts of a name": (
        entering('<raise event="a.b.c"/><raise event="ab"/><raise event="d"/>',
                 f'<transition event="a.b d.*">{say("1")}</transition>'),
        "0:1 0:ab 0:1"),
    "an error ends its own block only": (
        entering(f'{say("1")}<assign location="nowhere" expr="1"/>{say("2")}',
                 f'<onentry>{say("3")}</onentry>'),
        "0:1 0:3 0:error.execution"),
    "code that is not sound fails only when it runs": (
        entering(f'<if cond="false">{say("1 +")}</if>{say("2")}<script>)(</script>'),
        "0:2 0:error.execution"),
    "an unknown session cannot be reached": (
        entering('<send event="a" target="#_scxml_none"/><send event="b" target="#_parent"/>'),
        "0:error.communication 0:error.communication"),
    "data is sent as it was": (
        '<datamodel><data id="o">{"n": 1}</data></datamodel>'
        + entering('<send event="a" delay="1s" namelist="o"/><assign location="o.n" expr="2"/>',
                   f'<transition event="a">{say("_event.data.o.n")}</transition>'),
        "1:1"),
    "so is an object that was empty": (
        '<datamodel><data id="o">{}</data></datamodel>'
        + entering('<send event="a" namelist="o"/><assign location="o.n" expr="2"/>',
                   f'<transition event="a">{say("_event.data.o")}</transition>'),
        "0:{}"),
    "one id cancels all that were sent with it": (
        entering('<send id="x" event="a" delay="1s"/><send id="x" event="b" delay="2s"/>'
                 '<send id="x" event="c" delay="3s"/><send event="d" delay="4s"/>',
                 '<transition event="a"><cancel sendid="x"/></transition>'),
        "4:d"),
    "a loop goes over a copy, and its script declares globals": (
        '<datamodel><data id="a" expr="[5, 6]"/></datamodel>'
        + entering('<foreach array="a" item="x" index="i"><script>a.push(0); var y = x * i</script>'
                   f'</foreach>{say("[y, a.length]")}'),
        "0:[6,4]"),
    "a chart may use our names for its own": (
        '<datamodel><data id="send" expr="1"/><data id="state" expr="2"/><data id="time" expr="3"/>'
        '</datamodel><script>function log() { return 4; }</script>'
        + entering(f'{say("send + state + time + log()")}<send event="e"/>'),
        "0:10 0:e"),
    "a completion carries its data": (
        f"""<state id="a.b"><final><donedata><param name="n" expr="6 * 7"/></donedata></final>
            <transition event="done.state.a.b" cond="In('a.b')">
              {say("_event.data.n")}</transition></state>""",
        "0:42"),
    "the final state's exit code runs": (f'<final><onexit>{say("1")}</onexit></final>', "0:1"),
    "an initial transition can lead to a history with a default": (
        f"""<state id="p"><onentry>{say("1")}</onentry>
            <initial><transition target="h">{say("2")}</transition></initial>
            <history id="h"><transition target="b">{say("3")}</transition></history>
            <state id="a"/><state id="b"><onentry>{say("4")}</onentry></state></state>""",
        "0:1 0:2 0:3 0:4"),
    "the chart's own transitions apply in every state": (
        f"""<transition event="e" target="b"/>
            <state id="a"><onentry><raise event="e"/></onentry></state>
            <final id="b"><onentry>{say("1")}</onentry></final>""",
        "0:1"),
    "XML is a document": (
        '<datamodel><data id="d"><r xmlns=""><i k="1">a&amp;</i><i k="2">b</i></r>'
        '</data></datamodel>'
        + entering(say("d.getElementsByTagName('i')[1].getAttribute('k')"
                       " + d.documentElement.textContent")),
        "0:2a&b"),
    "an invoked chart takes data, answers and completes": (
        f"""<datamodel><data id="n" expr="20"/></datamodel><state id="s">
            <invoke id="kid" namelist="n">{child('''<datamodel><data id="n"/></datamodel>
              <state><onentry><assign location="n" expr="n + 1"/>
                <send event="up" target="#_parent" namelist="n"/></onentry>
                <transition event="down" target="f"/></state>
              <final id="f"><donedata><content expr="2 * n"/></donedata></final>''')}
              <finalize/></invoke>
            <transition event="up">{say("n")}
              <send event="down" target="#_kid" delay="1s"/></transition>
            <transition event="done.invoke.kid">{say("_event.data")}</transition></state>""",
        "0:21 1:42"),
    "a state that is passed through invokes nothing": (
        f"""<state id="a"><invoke>{child(entering(say("1")))}</invoke>
              <transition target="b"/></state>
            <state id="b"><onentry>{say("2")}</onentry></state>""",
        "0:2"),
    "leaving cancels what was invoked, after the state's own exit code": (
        f"""<state id="a"><onentry><send event="go" delay="1s"/></onentry>
            <onexit>{say("1")}</onexit>
            <invoke>{child(f'''<state><onentry>
                  <send event="late" target="#_parent" delay="2s"/></onentry>
                <onexit>{say("2")}
                  <send event="bye" target="#_parent"/></onexit></state>''')}</invoke>
            <transition event="go" target="s"/></state>{entering("")}""",
        "1:1 1:2"),
    "events are forwarded on request": (
        f"""<state><onentry><send event="e" delay="1s"/></onentry>
            <invoke autoforward="true">{child(entering(""))}</invoke></state>""",
        "1:e"),
}


@pytest.mark.repetitive(keep=6)
@pytest.mark.parametrize("name", BEHAVIOURS)
def test_a_chart_behaves_alike_as_scxml_and_as_mxl(rube, name):
    body, expected = BEHAVIOURS[name]
    assert logged(rube, save(rube, body)) == expected
    rube("convert", "c.scxml", "-o", "c.mxl")
    assert logged(rube, "c.mxl") == expected


def test_late_data_is_bound_at_the_first_entry(rube):
    body = f"""<state id="a"><onentry>{say("x")}</onentry><transition target="b"/></state>
        <state id="b"><datamodel><data id="x" expr="1"/></datamodel><onentry>{say("x++")}</onentry>
          <transition cond="x == 2" target="b"/></state>"""
    assert logged(rube, save(rube, body, 'binding="late"')) == "0:undefined 0:1 0:2"
    assert logged(rube, save(rube, body)) == "0:1 0:1 0:2"


def test_inputs_are_events_and_results_keep_the_original_ids(rube):
    save(rube, f"""<datamodel><data id="coins" expr="0"/></datamodel>
        <state id="wait-1"><transition event="coin" target="paid.up">{say("_event.data")}
          <assign location="coins" expr="coins + 1"/></transition></state>
        <state id="paid.up"><transition event="coin">{say("_event.data")}</transition></state>""")
    given = events(rube, "1,coin.euro,2", '2,coin,"{""n"": 1}"', "3,coin,word",
                   "4,coin,", "5,kick,")
    assert logged(rube, "c.scxml", *given) == '1:2 2:{"n":1} 3:word 4:undefined'
    done = rube("run", "c.scxml", *given, "--set", "coins=4", "--format", "json")
    results = json.loads(done.stdout)
    assert results["active"] == ["paid.up"]
    assert results["statistics"]["var.coins.mean"] == pytest.approx(4.8)
    assert "no transition waits for the input 'kick'" in done.stderr


def test_a_cancelled_event_does_not_move_the_clock(rube):
    save(rube, entering('<send id="x" event="e" delay="9s"/><cancel sendid="x"/>'))
    assert json.loads(rube("run", "c.scxml", "--format", "json").stdout)["statistics"]["clock"] == 0


@pytest.mark.repetitive(keep=0)
@pytest.mark.parametrize("delay, advice", [("0s", "put a delay into the loop"),
                                           ("1s", "pass --until")])
def test_a_chart_that_keeps_itself_going_is_stopped(rube, delay, advice):
    save(rube, f"""<state id="a"><onentry><send event="t" delay="{delay}"/></onentry>
                   <transition event="t" target="a"/></state>""")
    assert advice in rube("run", "c.scxml", status=1).stderr


def test_the_events_that_a_chart_waits_for_are_its_inputs(rube):
    save(rube, '<state id="a"><transition event="go.* error.execution done.state.b a"/></state>')
    lines = rube("debug", "c.scxml", input="inputs\n").stdout.splitlines()
    assert [line.split()[0] for line in lines if " takes " in line] == ["go", "a"]


@pytest.mark.repetitive(keep=4)
@pytest.mark.parametrize("code", [
    "_x.invoke(99, {id: 1})",
    "_x.invoke(0, {})",
    "Array.prototype.indexOf = function () { return 1e9; }",
    "send({event: 'x', delay: 9, id: 'x'}); var keys = Object.keys;"
    "Object.keys = function (o) { return keys(o).concat(keys(o)); }; cancel('x')",
])
def test_a_script_that_tampers_harms_only_itself(rube, code):
    kid = '<state><onentry><send event="up" target="#_parent"/></onentry></state>'
    save(rube, f"""<state id="a"><onentry><script>{code}</script></onentry>
        <invoke>{child(kid)}<finalize>{say("0")}</finalize></invoke>
        <transition event="up" target="b"/></state>
        <final id="b"><onentry>{say("1")}</onentry></final>""")
    assert logged(rube, "c.scxml").endswith("0:1")


def test_other_files_are_copied_in(rube):
    (rube.folder / "parts").mkdir()
    (rube.folder / "parts/f.js").write_text("function f(x) { return 2 * x; } // twice")
    (rube.folder / "parts/n.json").write_text("[21]")
    save(rube, '<datamodel><data id="n" src="file:n.json"/></datamodel><script src="f.js"/>'
         + entering(say("f(n[0])")), name="parts/kid.scxml")
    save(rube, """<datamodel><data id="which" expr="'file:parts/kid.scxml'"/></datamodel>
        <state><invoke srcexpr="which"/><invoke src="parts/kid.scxml"/></state>""")
    rube("convert", "c.scxml", "-o", "c.mxl", "--depfile", "c.d")
    assert all(name in (rube.folder / "c.d").read_text()
               for name in ("kid.scxml", "f.js", "n.json"))
    for file in (rube.folder / "parts").iterdir():
        file.unlink()
    assert logged(rube, "c.mxl") == "0:42 0:42"


def test_data_is_read_only_below_the_charts_folder(rube):
    (rube.folder / "in").mkdir()
    (rube.folder / "secret.txt").write_text("hidden")
    save(rube, '<datamodel><data id="d" src="../secret.txt"/></datamodel>' + entering(say("d")),
         name="in/c.scxml")
    errors = rube("run", "in/c.scxml").stderr
    assert "only files in the chart's folder" in errors and "hidden" not in errors
    assert "[0] error.execution" in errors


def test_the_result_is_an_ordinary_machine(rube):
    save(rube, '<state id="a-1"><transition event="go" cond="x > 1" target="b"/></state>'
               '<final id="b"/>')
    root = ET.fromstring(rube("convert", "c.scxml", "-o", "mxl:-").stdout)
    state = root.find("{*}fsm/{*}state")
    assert state.attrib == {"id": "a_1", "label": "a-1"}
    assert state[0].attrib == {"on": "go", "if": "x > 1", "to": "b"}


def test_a_chart_in_a_block_talks_through_ports(rube):
    save(rube, """<datamodel><data id="seen" expr="0"/></datamodel><state id="s">
        <transition event="key.down" cond="_event.data > least">
          <assign location="seen" expr="seen + 1"/>
          <send event="twice" target="#_parent"><param name="n" expr="2 * _event.data"/></send>
        </transition></state>""")
    assert rube.log("""<param name="least" value="1"/><fbm><sequence id="keys" values="1 2 3"/>
        <block id="c" href="c.scxml"><input id="key" label="key.down"/><output id="twice"/></block>
        <block id="show"><input id="x"/><script>print(x, c.seen, in(c.s))</script></block>
        <trace from="keys" to="c.key"/><trace from="c.twice" to="show"/></fbm>""") \
        == "1:4 1 true 2:6 2 true"


def test_a_condition_waits_for_the_models_variables(rube):
    assert rube.log("""<var name="n"/><process>wait(2); n = 5;</process>
        <fsm lang="javascript"><state id="A"><transition if="n === 5" to="B"/></state>
        <state id="B"><entry>print([n])</entry></state></fsm>""") == "2:[5]"


def test_explanations_and_stepping_back_see_the_data(rube):
    save(rube, """<datamodel><data id="n" expr="0"/><data id="all" expr="[]"/></datamodel>
        <state id="a"><onentry><send event="t" delay="1s"/></onentry>
          <transition event="t" cond="n >= 3" target="b"/>
          <transition event="t" target="a"><assign location="n" expr="all.push(n)"/></transition>
        </state><final id="b"/>""")
    answer = rube("explain", "c.scxml", "why not b at 2").stdout
    assert "needs n >= 3, but n was 1" in answer
    session = rube("debug", "c.scxml", input="goto 3\nprint n\ngoto 2\nprint n\n").stdout
    assert [line for line in session.splitlines() if "n = " in line] == ["n = 3", "n = 2"]


def test_an_error_that_nothing_takes_is_a_warning(rube):
    save(rube, '<state>\n<onentry><log expr="typo + 1"/></onentry></state>')
    assert "c.scxml:2:1: warning: no transition takes error.execution (ReferenceError: " \
           "identifier 'typo' undefined), in: log('', typo + 1);" in rube("run", "c.scxml").stderr


def test_a_line_that_fails_again_is_not_reported_again(rube):
    save(rube, '<state><transition event="e"><script>throw _event.data</script>'
               '</transition></state>')
    assert rube("run", "c.scxml", *events(rube, "1,e,1", "2,e,2")).stderr.count("warning") == 1


@pytest.mark.repetitive(keep=3)
@pytest.mark.parametrize("body, message", [
    ('<state>\n<transition target="no"/></state>',
     "2:21: error: there is no state with the id 'no'"),
    ('<state>\n<entry/></state>', "2:1: error: SCXML has no <entry> in <state>"),
    ('<state><onentry>\n<raise/></onentry></state>',
     "2:1: error: <raise> needs the attribute 'event'"),
    ('<state><onentry>\n<send event="a" eventexpr="b"/></onentry></state>', "but not both"),
    ('<state id="a"/>\n<state id="a"/>', "2:1: error: the name 'a' is already taken"),
    ('\n<script src="none.js"/><state/>', "2:14: error: cannot read 'none.js'"),
    ('<state>\n<transition evnt="a" cond="false"/></state>',
     "warning: <transition> has no attribute 'evnt'"),
    ('<state><onentry>\n<beep xmlns="urn:x"/></onentry></state>',
     "2:1: warning: <beep> is an extension"),
    ('<state>\n<invoke src="c.scxml"/></state>', "a chart cannot invoke itself"),
    ('<state>\n<invoke src="https://example.org/c.scxml"/></state>',
     "a model opens no connections"),
])
def test_faults_and_losses_are_named(rube, body, message):
    assert message in rube("check", save(rube, body), status=(0, 1)).stderr


def test_other_data_models_are_refused(rube):
    save(rube, '<state><transition cond="$x" target="b"/></state><final id="b"/>',
         'datamodel="xpath"')
    assert "the data model 'xpath' is not supported" in rube("run", "c.scxml", status=1).stderr


def test_a_chart_without_a_namespace_is_read_the_same(rube):
    (rube.folder / "c.xml").write_text(f"<scxml>{entering(say('1'))}</scxml>", encoding="utf-16")
    assert logged(rube, "c.xml") == "0:1"


def test_the_reservoir_follows_its_closed_form(rube):
    """Shut, the lake rises by 4 / 200 a second, to 4 at 50 and 4.2 when one gate opens at 60. With
    u = sqrt(level) it then takes 400 / 9 * (3 (u0 - u) + 4 ln((3 u0 - 4) / (3 u - 4)))
    to fall to u."""
    model = ROOT / "models/reservoir/reservoir.mxl"
    results = json.loads(rube("run", model, "--until", "100", "--format", "json").stdout)
    first, last = 4.2 ** 0.5, (results["statistics"]["var.lake.Water.final"] / 200) ** 0.5
    assert results["active"] == ["keeper.One"]
    assert results["statistics"]["state.keeper.Closed.time"] == pytest.approx(50)
    assert 400 / 9 * (3 * (first - last) + 4 * math.log((3 * first - 4) / (3 * last - 4))) \
        == pytest.approx(40, rel=1e-5)
