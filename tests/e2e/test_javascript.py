"""JavaScript in the scripts of any block: what it can reach, and what it cannot."""

import json

import pytest


def script(code):
    return f'<script lang="javascript"><![CDATA[{code}]]></script>'


def test_a_block_reads_its_inputs_and_sends(rube):
    assert rube.log(f"""
        <param name="gain" value="10"/>
        <fbm>
          <sequence id="numbers" values="1 2 3"/>
          <block id="sum">
            <input id="x"/><output id="out"/><output id="word" type="string"/>
            {script('''var total = (total || 0) + x;
                       send(out, gain * total); send('word', 'n' + x);''')}
          </block>
          <block id="show"><input id="a"/><input id="b"/><script>print(a, b)</script></block>
          <trace from="numbers" to="sum.x"/>
          <trace from="sum.out" to="show.a"/><trace from="sum.word" to="show.b"/>
        </fbm>""") == "0:10 n1 1:30 n2 2:60 n3"


def test_variables_arrays_functions_and_paths_are_the_models(rube):
    body = f"""
        <enum name="Mode" values="Off On"/>
        <var name="n" value="1"/><var name="text" value="'a'"/><var name="flag" value="false"/>
        <var name="items" size="3" value="index + 1"/>
        <function name="twice" params="s: string">return s + s;</function>
        <fbm><block id="b"><var name="k" value="7"/></block></fbm>
        {script('''n += b.k + Mode.On; text = twice(text); flag = 5;
                   items[1] = items.reduce(function (a, b) { return a + b; });
                   print(text, flag, items, items.length, time);''')}"""
    assert rube.log(body) == "0:aa true [1,6,3] 3 0"
    statistics = rube.statistics(body)
    assert (statistics["var.n.final"], statistics["var.items[1].final"]) == (9, 6)


def test_a_transition_of_an_ordinary_machine_can_run_it(rube):
    assert rube.log(f"""
        <fsm><state id="A"><var name="own" value="3"/>
            <exit lang="javascript">print([own])</exit></state>
          <state id="B"/>
          <transition from="A" to="B" after="2">{script("print({t: time})")}</transition>
        </fsm>""") == '2:[3] 2:{"t":2}'


def test_each_instance_and_each_start_has_globals_of_its_own(rube):
    counter = script("var n = (n || 0) + 1; print(n)")
    assert rube.log(f"""<component id="C">{counter}</component>
        <fbm><use id="c" component="C" count="2"/></fbm>""") == "0:1 0:1"
    assert rube.log(f"""<fsm><state id="A"><fbm><block id="b">{counter}</block></fbm>
        <transition after="1" to="A"/></state></fsm><simulation end="1"/>""") == "0:1 1:1"


def test_text_beyond_the_basic_plane_passes_whole(rube):
    assert rube.log(f"""<var name="s" value="'é😀'"/>
        {script("print(s, s.length, s === 'é😀', s.charAt(1))")}""") == "0:é😀 3 true \ufffd"


def test_tokens_pass_through_and_cannot_be_forged(rube):
    model = """<fbm>
        <block id="a"><output id="out"/>
          <script>var t = token(); t.size = 4; send(out, t)</script></block>
        <block id="b"><input id="in"/><output id="out" type="token"/>{}</block>
        <block id="c"><input id="job"/><script>print(job.size)</script></block>
        <trace from="a" to="b"/><trace from="b" to="c"/></fbm>""".replace('"in"', '"job"')
    assert rube.log(model.format(script("send(out, job)"))) == "0:4"
    assert "a token is needed" in rube.error(model.format(script("send(out, 17)")))


def test_draws_and_dates_follow_the_seed_and_the_clock(rube):
    body = f"""<fbm><sequence id="s" values="1" start="86400"/><block id="b"><input id="x"/>
        {script('''var sum = 0; for (var i = 0; i < 20000; i++)
                     sum += Math.random() + exponential(2);
                   print(sum / 20000, new Date().toISOString(), new Date().getHours())''')}
        </block><trace from="s" to="b"/></fbm>"""
    first = rube.log(body)
    mean, date, hour = first.split(":", 1)[1].split()
    assert abs(float(mean) - 2.5) < 4 * 2.03 / 20000 ** 0.5
    assert (date, hour) == ("1970-01-02T00:00:00.000Z", "0")
    assert first == rube.log(body) != rube.log(body, "--seed", "2")


def test_threads_give_the_same_results(rube):
    body = f'<var name="x"/>{script("x = Math.random()")}'
    one, two = (rube.results(body, "--replications", "8", "--jobs", jobs) for jobs in "12")
    assert one == two and one["half_widths"]["var.x.final"] > 0


def test_nothing_outside_the_model_can_be_reached(rube):
    names = json.loads(rube.log(script("print(Object.getOwnPropertyNames(this))"))[2:])
    assert {name for name in names if not name[0].isupper()} == {
        "undefined", "eval", "parseInt", "parseFloat", "isNaN", "isFinite", "decodeURI",
        "encodeURI",
        "decodeURIComponent", "encodeURIComponent", "escape", "unescape", "globalThis", "print",
        "send", "_x"}
    assert "Duktape" not in names


@pytest.mark.parametrize("code, place, message", [
    ("var a = 1;\nvar b = ;", "2:1", "this is not JavaScript"),
    ("function f() {\n  return missing;\n}\nf();", "2:3", "identifier 'missing' undefined"),
    ("\nrate = 2", "2:1", "'rate' can only be read"),
    ("\n\nsend('nowhere', 1)", "3:1", "no output 'nowhere'"),
    ("\nitems[2] = 1", "1:", "index"),
    ("\nx = 0 / 0", "1:", "'x' would become NaN"),
    ("throw {code: 3}", "1:", '{"code":3} was thrown'),
    ("\nthrow new Error('late (12:30)')", "2:1", "late (12:30)"),
    ("(function f() { f(); })()", "1:", "RangeError"),
])
def test_faults_point_into_the_script(rube, code, place, message):
    error = rube.error('<param name="rate" value="1"/><var name="x"/><var name="items" size="2"/>'
                       + script(code))
    assert error.startswith(f"m.mxl:{place}") and message in error


@pytest.mark.repetitive(keep=1)
@pytest.mark.parametrize("code, message", [
    ("for (;;) try { for (;;); } catch (error) {}", "million steps at once"),
    ("/(a+)+b/.test('a'.repeat(60))", "million steps at once"),
    ("var s = 'x'; for (;;) try { s += s; } catch (error) {}", "out of memory; it may use 256 MB"),
])
def test_time_and_memory_are_bounded(rube, code, message):
    assert message in rube.error(script(code))
