"""PNML in and out. The nets are small enough for their results to be worked out by hand."""
import json
import re
import xml.etree.ElementTree as ET

import pytest

ISO = "http://www.pnml.org/version-2009/grammar/"


def write(rube, *nets, name="n.pnml", root="<pnml>", encoding="utf-8", head=""):
    """A net is what stands in its <net>, or the whole element."""
    text = "".join(net if net.startswith("<net") else f'<net id="n">{net}</net>' for net in nets)
    (rube.folder / name).write_text(f"{head}{root}{text}</pnml>", encoding=encoding)
    return name


def label(name, value, holder="text"):
    return f"<{name}><{holder}>{value}</{holder}></{name}>"


def place(id, tokens=None, more="", holder="text"):
    marking = "" if tokens is None else label("initialMarking", tokens, holder)
    return f'<place id="{id}">{marking}{more}</place>'


def transition(id, more=""):
    return f'<transition id="{id}">{more}</transition>'


def arc(source, target, more=""):
    return f'<arc id="{source} to {target}" source="{source}" target="{target}">{more}</arc>'


def pipe(**labels):
    return "".join(label(name, value, "value") for name, value in labels.items())


def prom(**properties):
    inner = "".join(f'<property key="{key}">{text}</property>' for key, text in properties.items())
    return f'<toolspecific tool="StochasticPetriNet" version="0.2">{inner}</toolspecific>'


def petri_net(inner):
    return f'<toolspecific tool="Petri.NET" version="1.5">{inner}</toolspecific>'


def chain(*ids):
    return "".join(arc(source, target) for source, target in zip(ids, ids[1:]))


def statistics(rube, model, *options):
    return json.loads(rube("run", model, "--format", "json", *options).stdout)["statistics"]


def reach(rube, model):
    found = json.loads(rube("check", model, "--reach", "--format", "json").stdout)["reach"]
    return [found[key] for key in ("markings", "edges", "dead", "bound")]


def as_mxl(rube, model):
    return ET.fromstring(rube("convert", model, "-o", "mxl:-").stdout)


def reports(done, kind):
    return re.findall(f": {kind}: (.*)", done.stderr)


# ---- Import --------------------------------------------------------------------------------------

def pairing(holder, count, weight, name=""):
    """Five tokens, taken in pairs."""
    return (place("in", count, label("name", "Rohteil ü", name or holder), holder) + place("out")
            + transition("t") + arc("in", "t", weight) + arc("t", "out"))


DIALECTS = {
    "ISO": (f'<net id="n" type="{ISO}ptnet"><page id="g">'
            f'{pairing("text", 5, label("inscription", 2))}</page></net>',
            {"root": f'<pnml xmlns="{ISO}pnml">', "encoding": "utf-16"}),
    "PIPE": ('<net id="Net One" type="P/T net"><token id="Default"/><token id="Red"/>'
             + pairing("value", "Default,5,Red,0", pipe(inscription="Red,0,Default,2")) + "</net>",
             {"head": '<?xml version="1.0" encoding="ISO-8859-1"?>', "encoding": "latin-1"}),
    "PIPE 3": (pairing("value", "0,5", pipe(inscription="0,2")), {}),
    "ProM": (f'<net id="n" type="{ISO}pnmlcoremodel"><page id="g">'
             f'{pairing("text", 5, label("inscription", 2))}</page><finalmarkings><marking>'
             '<place idref="out"><text>2</text></place></marking></finalmarkings></net>', {}),
    "Petri.NET": (pairing("text", 5, petri_net("<weight>2</weight>")), {"encoding": "utf-8-sig"}),
    "EPNML": ('<net id="n" type="EPNML11">'
              + pairing("text", "\n 5\n", label("inscription", 2), "value") + "</net>", {}),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialects_say_the_same(rube, dialect):
    net, saving = DIALECTS[dialect]
    model = write(rube, net, **saving)
    assert reach(rube, model) == [3, 2, 1, 5]
    done = rube("convert", model, "-o", "mxl:-")
    assert done.stderr == ""
    assert [each.attrib for each in ET.fromstring(done.stdout).findall(".//{*}place")] == [
        {"id": "Rohteil_ü", "label": "Rohteil ü", "tokens": "5"}, {"id": "out"}]


def test_names_become_distinct_identifiers_and_stay_as_labels(rube):
    names = ["a b", "a-b", "a b", "if", "time", "2nd", "&lt;&amp;&quot;'>", "待ち"]
    net = "".join(place(f"p{i}", i, label("name", name)) for i, name in enumerate(names))
    places = as_mxl(rube, write(rube, net)).findall(".//{*}place")
    assert len({each.get("id") for each in places}) == len(names)
    assert [each.get("label", each.get("id")) for each in places] == [*names[:6], "<&\"'>", "待ち"]


def test_pages_are_joined_through_their_references(rube):
    inner = ('<page id="inner"><referencePlace id="r2" ref="r1"/>'
             '<referenceTransition id="rt" ref="t"/>' + arc("r2", "rt") + "</page>")
    model = write(rube, f'<page id="a">{place("p", 3)}<referencePlace id="r1" ref="p"/>{inner}'
                        f'</page><page id="b">{transition("t")}{place("q")}{arc("t", "q")}</page>')
    assert reach(rube, model) == [4, 3, 1, 3]
    assert reports(rube("check", model), "warning") == ["the pages of a net are joined into one"]


def test_several_nets_are_blocks_that_keep_their_own_ids(rube):
    model = write(rube, *(f'<net id="{id}">{place("p", n)}{transition("t")}{arc("p", "t")}</net>'
                          for id, n in [("few", 1), ("many", 4)]))
    found = statistics(rube, model)
    assert (found["transition.few.t.count"], found["transition.many.t.count"]) == (1, 4)
    rube("convert", model, "-o", "out.pnml")
    assert statistics(rube, "out.pnml") == found
    ids = [each.get("id") for each in ET.parse(rube.folder / "out.pnml").iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("kind, fired, left", [
    ('<type value="inhibitor"/>' + pipe(inscription="Default,0"), 0, 2),
    (label("type", "inhibitor") + label("inscription", 3), 3, 2),
    (label("arctype", "reset"), 3, 0),
    ('<type value="test"/>' + label("inscription", 2), 3, 2),
    (label("arctype", "read") + label("inscription", 3), 0, 2),
    ('<type value="normal"/>', 2, 0)])
def test_special_arcs(rube, kind, fired, left):
    found = statistics(rube, write(rube, place("fuel", 3) + place("p", 2) + transition("t")
                                   + arc("fuel", "t") + arc("p", "t", kind)))
    assert (found["transition.t.count"], found["place.p.final"]) == (fired, left)


@pytest.mark.parametrize("capacity, bound", [
    (pipe(capacity=2), 2), (pipe(capacity=0), 5), (petri_net("<capacity>3</capacity>"), 3),
    (petri_net("<capacity>Unlimited</capacity>"), 5)])
def test_capacities(rube, capacity, bound):
    net = place("p", 5) + place("q", more=capacity) + transition("t") + chain("p", "t", "q")
    assert statistics(rube, write(rube, net))["place.q.max"] == bound


def rivals(first, second):
    return (place("p", 1) + transition("a", first) + transition("b", second)
            + chain("p", "a", "p", "b", "p"))


@pytest.mark.parametrize("first, second, share", [
    ("", "", 0.5),
    (pipe(rate=3, timed="false"), pipe(rate=1, timed="false"), 0.75),
    (pipe(rate=9, timed="false", priority=1), pipe(timed="false", priority=2), 0),
    (petri_net("<priority>101</priority>"), petri_net("<priority>100</priority>"), 1),
    (prom(distributionType="IMMEDIATE", weight=1), prom(weight=4), 0.2)])
def test_a_net_without_times_is_played_step_by_step(rube, first, second, share):
    found = statistics(rube, write(rube, rivals(first, second)), "--until", 10000)
    assert found["transition.a.count"] + found["transition.b.count"] == 10000
    assert found["transition.a.count"] / 10000 == pytest.approx(share, abs=0.02)


def test_the_game_ends_at_a_deadlock_or_after_a_hundred_steps(rube):
    model = write(rube, place("p", 3) + transition("t") + arc("p", "t"))
    assert statistics(rube, model)["clock"] == 3
    assert statistics(rube, write(rube, rivals("", "")), "-o", "n.svg")["clock"] == 100
    assert "<animate" in (rube.folder / "n.svg").read_text()


@pytest.mark.parametrize("servers, mean", [("false", 1), ("true", 0.5)])
def test_rates_and_servers_make_the_classic_queues(rube, servers, mean):
    """M/M/1 holds ρ / (1 - ρ) on average, and M/M/∞ holds ρ."""
    net = (transition("come", pipe(rate="2.0", timed="true")) + place("p")
           + transition("go", pipe(rate="4E0", timed="true", infiniteServer=servers))
           + chain("come", "p", "go"))
    found = statistics(rube, write(rube, net), "--until", 30000)
    assert found["place.p.mean"] == pytest.approx(mean, rel=0.05)


def test_named_rates_and_markings_are_parameters(rube):
    uses = '<toolspecific tool="PIPE" version="2.5" {}/>'.format
    model = write(rube, '<definition name="speed" expression="2"/>'
                  '<definition name="n" expression="1"/>'
                  + place("p", 1, uses('markingDefinition="n"')) + chain("p", "t", "p")
                  + transition("t", pipe(rate=2, timed="true") + uses('rateDefinition="speed"')))
    found = statistics(rube, model, "--set", "speed=100", "--set", "n=3")
    assert found["transition.t.count"] == pytest.approx(10000, rel=0.04)
    assert found["place.p.final"] == 3


def test_a_rate_may_read_the_marking(rube):
    rate = "#(P 0) * cap(P 0) + #(P 0, Default)"
    model = write(rube, place("P 0", 2, pipe(capacity=24)) + place("empty")
                  + transition("t", pipe(rate=rate, timed="true"))
                  + transition("never", pipe(rate="#(empty)", timed="true"))
                  + transition("off", pipe(rate="0.0", timed="true")))
    found = statistics(rube, model)
    assert found["transition.t.count"] == pytest.approx(5000, rel=0.05)
    assert found["transition.never.count"] == found["transition.off.count"] == 0
    assert "does not follow later changes" in rube("check", model).stderr


@pytest.mark.repetitive(keep=3)
@pytest.mark.parametrize("kind, parameters, mean", [
    ("DETERMINISTIC", "2.5", 2.5), ("EXPONENTIAL", "4.0", 4), ("UNIFORM", "1;5", 3),
    ("NORMAL", "0;1", 0.3989), ("LOGNORMAL", "0;0.5", 1.1331), ("GAMMA", "2;3", 6),
    ("BETA", "1;3", 0.25), ("WEIBULL", "2;1", 0.8862), ("HISTOGRAM", "1;1;7", 3)])
def test_distributions_of_prom(rube, kind, parameters, mean):
    model = write(rube, prom(timeUnit="hours")
                  + transition("t", prom(distributionType=kind, distributionParameters=parameters)))
    found = statistics(rube, model, "--until", 20000 * mean)
    assert found["transition.t.count"] == pytest.approx(20000, rel=0.04)


def test_pm4py_gives_a_rate_where_prom_gives_a_mean(rube):
    delay = prom(distributionType="EXPONENTIAL", distributionParameters=50)
    model = write(rube, transition("t", delay))
    assert statistics(rube, model)["transition.t.count"] == pytest.approx(5000, rel=0.05)
    assert "taken for rates" in rube("check", model).stderr


def test_what_is_left_out_is_named_once(rube):
    odd = '<toolspecific tool="Odd" version="1"><x/></toolspecific>' + label("delay", 3)
    net = (transition("a", odd) + transition("b", odd + petri_net("<condition>x</condition>"))
           + '<transition id="c" guard="x > 1"/>' + prom(executionPolicy="race (age memory)"))
    found = reports(rube("check", write(rube, net)), "warning")
    words = ["'Odd'", "<delay>", "<condition>", "guard of 'c'", "age memory"]
    assert len(found) == len(words) and all(word in line for word, line in zip(words, found))


def test_notes_and_marks_become_descriptions(rube):
    net = ("<labels><text>a &lt;note></text></labels>" + place("p")
           + transition("t", '<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>')
           + '<finalmarkings><marking><place idref="p"><text>1</text></place></marking>'
           "</finalmarkings>")
    rube("convert", write(rube, net), "-o", "out.pnml")
    for model in "n.pnml", "out.pnml":
        assert [each.text for each in as_mxl(rube, model).findall(".//{*}description")] == [
            "a <note>", "A final marking: 1 in p", "Invisible"]


@pytest.mark.repetitive(keep=3)
@pytest.mark.parametrize("fault, words", [
    (place("x", more="<hlinitialMarking/>"), "high-level net"),
    (place("x", "Red,1,Blue,1", holder="value"), "several colours"),
    (place("x", "Red,1", holder="value") + place("y", "Blue,1", holder="value"), "several colours"),
    (place("x", "-1"), "not '-1'"),
    (place("x", "1.5"), "not '1.5'"),
    (place("x", "stop()"), "not 'stop()'"),
    (place("x", 3, pipe(capacity=2)), "a capacity of 2"),
    (place("p"), "'p' is used twice"),
    (arc("p", "t", pipe(inscription="Default,#(p)")), "depends on the marking"),
    (arc("p", "nowhere"), "the id 'nowhere'"),
    (arc("p", "p"), "must join a place and a transition"),
    (arc("p", "t", '<type value="transport"/>'), "not 'transport'"),
    ('<referencePlace id="r" ref="r"/>' + arc("r", "t"), "in a circle"),
    (transition("u", pipe(rate="#(lost)", timed="true")), "the id 'lost'"),
    (transition("u", prom(distributionType="ARMA_SERIES")), "no distribution like 'ARMA_SERIES'"),
    (transition("u", prom(distributionType="UNIFORM", distributionParameters=1)),
     "not the parameters")])
def test_faults_point_into_the_file(rube, fault, words):
    done = rube("check", write(rube, place("p") + transition("t") + "\n" + fault), status=1)
    errors = [line for line in done.stderr.splitlines() if ": error: " in line]
    line = 1 if "high-level" in words else 2
    assert len(errors) == 1 and errors[0].startswith(f"n.pnml:{line}:") and words in errors[0]


def test_an_empty_net_has_one_marking(rube):
    assert reach(rube, write(rube, '<page id="g"/>')) == [1, 0, 1, 0]


def test_a_dead_net_leaves_the_model_around_it_running(rube):
    write(rube, place("p", 1) + transition("t") + arc("p", "t"))
    found = rube.statistics('<fbm><block id="b" href="n.pnml"/></fbm><simulation end="200"/>')
    assert (found["clock"], found["transition.b.t.count"]) == (200, 1)


def test_files_without_a_plain_net_are_refused(rube):
    assert "no <net>" in rube("check", write(rube), status=1).stderr
    model = write(rube, f'<net id="n" type="{ISO}symmetricnet"/>')
    assert "high-level net" in rube("check", model, status=1).stderr


# ---- Export --------------------------------------------------------------------------------------

WORKSHOP = """
  <title>Work &amp; rest</title>
  <param name="crew" value="2 * pairs"/> <param name="pairs" value="1"/>
  <param name="bias" value="-1"/>
  <petri>
    <place id="Idle" label="idle &lt;hands>" tokens="crew + 1"/>
    <place id="Jobs" capacity="4"/> <place id="Busy"/> <place id="Scrap" capacity="9"/>
    <transition id="Come" after="exponential(2 / crew)"/>
    <transition id="Take" label="Come" weight="Jobs - bias" priority="1"/>
    <transition id="Drop" weight="0.5" priority="1" if="Jobs ge crew ^ 0 and bias ^ 2 == 1"/>
    <transition id="Work" after="triangular(0, 1, crew)" servers="infinite"/>
    <transition id="Sweep" after="uniform(crew, 7)" servers="crew"/>
    <arc from="Come" to="Jobs"/> <arc from="Jobs" to="Take"/> <arc from="Idle" to="Take"/>
    <arc from="Take" to="Busy"/> <arc from="Busy" to="Work"/> <arc from="Work" to="Idle"/>
    <arc from="Jobs" to="Drop" id="away" label="no time"/>
    <arc from="Drop" to="Scrap" weight="crew"/>
    <arc from="Scrap" to="Sweep" type="reset"/> <arc from="Idle" to="Sweep" type="read"/>
    <arc from="Busy" to="Drop" type="inhibitor" weight="crew"/>
  </petri>
  <simulation end="100 * crew" seed="7" warmup="5"/>"""


@pytest.mark.parametrize("settings", [[], ["--set", "pairs=2"]])
def test_an_exported_net_runs_as_before(rube, settings):
    model = rube.write(WORKSHOP)
    rube("convert", model, "-o", "out.pnml", *settings)
    before = statistics(rube, model, *settings)
    assert min(value for name, value in before.items() if name.endswith(".count")) > 5
    assert statistics(rube, "out.pnml") == before
    assert settings or reach(rube, "out.pnml") == reach(rube, model)
    assert as_mxl(rube, "out.pnml").find(".//{*}arc[@id='away']").get("label") == "no time"


def test_other_tools_find_a_plain_net(rube):
    root = ET.fromstring(rube("convert", rube.write(WORKSHOP), "-o", "pnml:-").stdout)
    assert root.tag == f"{{{ISO}pnml}}pnml" and root[0].get("type") == ISO + "ptnet"
    idle = root.find("{*}net/{*}page/{*}place")
    assert idle.findtext("{*}name/{*}text") == "idle <hands>"
    assert idle.findtext("{*}initialMarking/{*}text") == "3"
    weights = {(one.get("source"), one.get("target")): one.findtext("{*}inscription/{*}text", "1")
               for one in root.iterfind(".//{*}arc")}
    assert weights["Drop", "Scrap"] == "2"
    assert weights["Idle", "Sweep"] == weights["Sweep", "Idle"] == "1"


@pytest.mark.parametrize("after, kind, parameters", [
    ("sqrt(k * 8)", "DETERMINISTIC", "4"), ("exponential(1 / k)", "EXPONENTIAL", "0.5"),
    ("erlang(k, 6)", "GAMMA", "2;3"), ("max(0, normal(5, k))", "NORMAL", "5;2"),
    ("1 + exponential(k)", "UNDEFINED", None), ("uniform(0, P)", "UNDEFINED", None)])
def test_delays_are_written_as_prom_writes_them(rube, after, kind, parameters):
    model = rube.write(f"""<param name="k" value="2"/><petri><place id="P" tokens="1"/>
        <transition id="T" after="{after}"/><arc from="P" to="T"/></petri>""")
    done = rube("convert", model, "-o", "pnml:-")
    tool = ET.fromstring(done.stdout).find(".//{*}transition/*[@tool='StochasticPetriNet']")
    found = {each.get("key"): each.text for each in tool}
    assert (found["distributionType"], found.get("distributionParameters")) == (kind, parameters)
    assert ("'after' of 'T'" in done.stderr) == (kind == "UNDEFINED")


def test_the_export_names_what_it_loses(rube):
    model = rube.write("""<param name="k" value="2"/><var name="seen"/><petri>
        <place id="P" tokens="k" capacity="3"/><place id="Q"/><transition id="T" do="seen++"/>
        <arc from="P" to="T"/><arc from="P" to="T"/><arc from="Q" to="T" type="inhibitor"/></petri>
        <fbm><constant id="c" value="1"/></fbm><simulation end="1" step="1"/>""")
    found = reports(rube("convert", model, "-o", "out.pnml"), "warning")
    words = ["'capacity' of 'P'", "'k' is replaced by its value, 2", "<var> 'seen'", "code of 'T'",
             "doubles another", "inhibitor arc from 'Q'", "<constant> 'c'", "'step'"]
    assert len(found) == len(words) and all(word in line for word, line in zip(words, found))


@pytest.mark.repetitive(keep=3)
@pytest.mark.parametrize("body, words", [
    ('<fsm><state id="S"/></fsm>', "this model has none"),
    ('<fsm><state id="S"><petri><place id="P"/></petri></state></fsm>', "in a state"),
    ('<input id="go"/><petri><transition id="T" on="go"/></petri>', "trigger of 'T'"),
    ('<var name="v"/><petri><transition id="T" if="v > 0"/></petri>', "cannot carry 'v'"),
    ('<var name="v"/><petri><transition id="T" after="exponential(v)"/></petri>',
     "cannot carry 'v'"),
    ('<function name="f">return 1;</function><petri><transition id="T" after="f()"/></petri>',
     "cannot carry 'f'"),
    ('<petri><place id="P"/></petri><fbm><block id="b"><petri>'
     '<transition id="T" if="P > 0"/></petri></block></fbm>', "cannot carry 'P'")])
def test_a_net_that_would_behave_otherwise_is_not_written(rube, body, words):
    done = rube("convert", rube.write(body + '<simulation end="1"/>'), "-o", "out.pnml", status=1)
    assert words in reports(done, "error")[0]
    assert not (rube.folder / "out.pnml").exists()
