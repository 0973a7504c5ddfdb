"""Petri nets, against firings worked out on paper, closed forms and known state spaces."""
import json

import pytest

from support import ROOT


def net(body, arcs, outside=""):
    """`arcs` is a list of paths: "A>t>B C>t"."""
    paths = [path.split(">") for path in arcs.split()]
    joined = "".join(f'<arc from="{a}" to="{b}"/>' for p in paths for a, b in zip(p, p[1:]))
    return f"{outside}<petri>{body}{joined}</petri>"


def says(name, attributes=""):
    return f"""<transition id="{name}" do="print('{name}')" {attributes}/>"""


def reach(rube, model, *arguments):
    done = rube("check", model, "--reach", "--format", "json", *arguments)
    return json.loads(done.stdout)["reach"]


def test_weights_and_capacities(rube):
    found = rube.statistics(net("""<place id="A" tokens="9"/><place id="B" capacity="7"/>
        <transition id="t"/><arc from="A" to="t" weight="2"/><arc from="t" to="B" weight="3"/>""",
                                ""))
    assert [found[name] for name in ("transition.t.count", "place.A.final", "place.B.max")
            ] == [2, 5, 6]


def test_read_and_inhibitor_arcs(rube):
    assert rube.log(net("""<place id="Key" tokens="1"/><place id="Made"/>
        <transition id="t" after="1" do="print(Key, Made)"/><arc from="Key" to="t" type="read"/>
        <arc from="Made" to="t" type="inhibitor" weight="2"/>""", "t>Made")) == "1:1 1 2:1 2"


@pytest.mark.parametrize("servers, log", [
    ("1", "2:t 4:t 6:t"), ("2", "2:t 2:t 4:t"), ("infinite", "2:t 2:t 2:t")])
def test_servers(rube, servers, log):
    assert rube.log(net('<place id="A" tokens="3"/>' + says("t", f'after="2" servers="{servers}"'),
                        "A>t")) == log


@pytest.mark.parametrize("arcs, log", [("A>borrow>A", "3:slow"),
                                       ("A>borrow>Away>give>A", "5:slow")])
def test_a_delay_is_kept_only_while_enabled(rube, arcs, log):
    assert rube.log(net("""<place id="A" tokens="1"/><place id="Once" tokens="1"/>
        <place id="Away"/><transition id="borrow" after="1"/><transition id="give" after="1"/>"""
                        + says("slow", 'after="3"'), f"A>slow Once>borrow {arcs}"
                        + (" Away>give" if "give" not in arcs else ""))) == log


def test_immediate_transitions_go_first_by_priority(rube):
    assert rube.log(net('<place id="A" tokens="1"/>' + says("timed", 'after="0" priority="9"') +
                        says("low", 'weight="1e9"') + says("high", 'priority="1"'),
                        "A>timed A>low A>high")) == "0:high"


def test_rivals_share_by_weight(rube):
    found = rube.statistics(net("""<place id="A" tokens="40000"/><transition id="a"/>
        <transition id="b" weight="3"/>""", "A>a A>b"))
    assert found["transition.a.count"] == pytest.approx(10000, abs=4 * 87)


def test_a_guard_follows_a_continuous_value(rube):
    assert rube.log(net('<place id="A" tokens="1"/>' + says("t", 'if="x ge 3" after="1"'), "A>t",
                        '<var name="x"/><continuous><rate var="x" value="2"/></continuous>'
                        '<simulation end="9"/>')) == "2.5:t"


def test_a_message_fires_an_enabled_transition_or_is_dropped(rube):
    assert rube.log(net('<place id="A" tokens="2"/>' + says("t", 'on="s"'), "A>t",
                        '<fbm><sequence id="s" values="1 1 1" start="1"/></fbm>')) == "1:t 2:t"


def test_a_net_in_a_state_starts_anew_and_can_end_it(rube):
    inner = net("""<place id="A" tokens="3"/><transition id="t" after="1" do="print(A)"/>""", "A>t")
    assert rube.log(f"""<fsm><state id="On">{inner}</state><state id="Off"/>
        <transition from="On" to="Off" when="A == 1"/><transition from="Off" to="On" after="1.5"/>
        </fsm><simulation end="6"/>""") == "1:2 2:1 4.5:2 5.5:1"


def test_rivals_with_infinite_servers(rube):
    """Two ways out at a rate of 1/2 for each token make M/M/infinity, with a mean of 3."""
    found = rube.statistics(net("""<place id="In"/><transition id="come" after="exponential(1/3)"/>
        <transition id="a" after="exponential(2)" servers="infinite"/>
        <transition id="b" after="exponential(2)" servers="infinite"/>""", "come>In>a In>b",
                                '<simulation end="50000"/>'))
    assert found["place.In.mean"] == pytest.approx(3, abs=0.05)


def test_the_philosophers_can_starve_unless_polite(rube):
    model = ROOT / "models/philosophers/philosophers.mxl"
    assert reach(rube, model) == {"markings": 14, "edges": 27, "dead": 1, "bound": 1,
                                  "complete": True,
                                  "deadlock": ["KantLeft", "HumeLeft", "PlatoLeft"]}
    polite = reach(rube, model, "--set", "polite=true")
    assert (polite["markings"], polite["edges"], polite["deadlock"]) == (13, 24, None)


def test_tokens_on_a_ring_are_compositions(rube):
    model = rube.write(net("""<place id="A" tokens="200"/><place id="B"/><place id="C"/>
        <transition id="a"/><transition id="b" priority="1"/><transition id="c" after="1"/>""",
                           "A>a>B>b>C>c>A"))
    found = reach(rube, model)
    assert (found["markings"], found["edges"], found["dead"], found["bound"]
            ) == (202 * 201 // 2, 3 * 201 * 200 // 2, 0, 200)


def test_an_unbounded_net_meets_the_limit(rube):
    model = rube.write(net('<place id="A"/><transition id="t" after="1"/>', "t>A"))
    done = rube("check", model, "--reach-limit", 50)
    assert "markings  at least 50\n" in done.stdout and "may be unbounded" in done.stderr


@pytest.mark.parametrize("body, arcs, complaint", [
    ("", "Full>Full", "an arc must join a place and a transition"),
    ('<transition id="t"/>', "Ful>t", "did you mean 'Full'"),
    ('<transition id="t"/>', "Full>t>Full", "the clock stands still in a loop through 't'"),
    ('<transition id="t"/><arc from="t" to="Full" type="read"/>', "", "must lead from the place"),
    ('<transition id="t" after="1" servers="infinite"/>', "", "takes no tokens"),
    ('<place id="B" tokens="2" capacity="1"/>', "", "has 2 tokens, but a capacity of 1")])
def test_faults(rube, body, arcs, complaint):
    assert complaint in rube.error(net(f'<place id="Full" tokens="1"/>{body}', arcs))


VISITED = net('<place id="A" tokens="3"/><transition id="t" after="1.5"/>', "A>t", """
    <var name="first" value="A"/><entry>print(first)</entry><exit>print(A)</exit>""")
VISITS = f"""<fsm><state id="Off"><transition after="3" to="On"/></state>
    <state id="On">{VISITED}<transition after="2" to="Off"/></state></fsm><simulation end="11"/>"""


def test_places_are_empty_outside_their_state(rube):
    found = rube.statistics(VISITS)
    assert found["place.A.mean"] == pytest.approx(2 * (3 * 1.5 + 2 * 0.5) / 11)
    assert (found["place.A.final"], found["place.A.max"]) == (0, 3)


def test_a_state_sees_the_first_and_last_marking_of_each_visit(rube):
    assert rube.log(VISITS) == "3:3 5:2 8:3 10:2"


def test_a_net_in_a_state_is_explored_from_its_first_marking(rube):
    assert reach(rube, rube.write(VISITS))["deadlock"] == ["t", "t", "t"]


def test_the_first_marking_of_a_visit_is_no_change(rube):
    assert rube.log(VISITS.replace('after="2"', 'on="A"')) == "3:3 4.5:2 7.5:3 9:2"


def test_a_reset_arc_empties_its_place_before_tokens_are_given(rube):
    body = """<petri><place id="Go" tokens="1"/> <place id="Bin" tokens="4" capacity="4"/>
        <transition id="Tip" after="1"/> <transition id="Alarm" after="2"/>
        <arc from="Go" to="Tip"/> <arc from="Bin" to="Tip" type="reset"/> <arc from="Tip" to="Bin"/>
        <arc from="Bin" to="Alarm" weight="4"/></petri>"""
    found = rube.statistics(body)
    assert (found["place.Bin.final"], found["transition.Alarm.count"]) == (1, 0)
    found = json.loads(rube("check", "m.mxl", "--reach", "--format", "json").stdout)["reach"]
    assert (found["markings"], found["edges"], found["dead"]) == (3, 3, 1)


def test_a_pace_spaces_immediate_firings_and_resumes_after_a_pause(rube):
    assert rube.log("""<petri pace="2">
        <place id="P" tokens="2"/> <place id="Later" tokens="1"/>
        <transition id="Step" do="print(P)"/> <transition id="Refill" after="9"/>
        <arc from="P" to="Step"/> <arc from="Later" to="Refill"/> <arc from="Refill" to="P"/>
        </petri>""") == "2:1 4:0 11:0"


def test_leaving_a_state_cancels_the_next_step(rube):
    assert rube.log("""<fsm><state id="A">
        <petri pace="2"><transition id="T" do="print('T')"/></petri></state>
        <transition from="A" to="A" after="3"/></fsm><simulation end="7"/>""") == "2:T 5:T"


@pytest.mark.parametrize("tokens, options, clock", [
    (2, [], 4), (2, ["-o", "m.svg"], 4), (9, [], 7), (9, ["-o", "m.svg"], 7),
    (2, ["--until", 9], 9)])
def test_a_limit_cuts_off_only_a_run_that_goes_on(rube, tokens, options, clock):
    found = rube.statistics(f"""<petri><place id="P" tokens="{tokens}"/>
        <transition id="T" after="2"/><arc from="P" to="T"/></petri>
        <simulation limit="7"/>""", *options)
    assert (found["clock"], found["transition.T.count"]) == (clock, min(tokens, 3))
