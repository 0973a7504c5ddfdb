"""Event graphs, against schedules worked out on paper and closed forms."""
import json

import pytest

from support import ROOT


def graph(body, outside=""):
    return f"{outside}<eventgraph>{body}</eventgraph>"


def test_events_go_by_time_then_priority_then_scheduling(rube):
    assert rube.log(graph("""<event id="Go"/><event id="Say" params="s: string" do="print(s)"/>
        <schedule from="Go" to="Say" with="'late'" after="2" priority="9"/>
        <schedule from="Go" to="Say" with="'a'" after="1"/>
        <schedule from="Go" to="Say" with="'b'" after="1"/>
        <schedule from="Go" to="Say" with="'urgent'" after="1" priority="time + 1"/>""")
                    ) == "1:urgent 1:a 1:b 2:late"


def test_what_is_read_before_get_keeps_its_value(rube):
    assert rube.log(graph("""<list name="q"/>
        <event id="Go" do="put(q, 1); put(q, 5); put(q, 9); print(q + get(q))"/>""")) == "0:4"


def test_edges_follow_the_code_even_if_it_returns(rube):
    assert rube.log(graph("""<event id="Go" do="n += 1; print(n); if (n > 0) return; n = 9"/>
        <schedule from="Go" to="Go" if="n lt 3" after="n"/>""", '<var name="n"/>')
                    ) == "0:1 1:2 3:3"


def test_parameters_are_taken_when_scheduled(rube):
    assert rube.log(graph("""<event id="Go"/><event id="Fib" params="a, b" do="print(a)"/>
        <schedule from="Go" to="Fib" with="1, 1"/>
        <schedule from="Fib" to="Fib" with="b, a + b" if="a lt 5" after="1"/>""")
                    ) == "0:1 1:1 2:2 3:3 4:5"


@pytest.mark.parametrize("how, left", [
    ("", "2:1 3:1 4:2"), ('with="1"', "1:2 3:1 4:2"), ('with="1" all="true"', "1:2 4:2"),
    ('all="true"', ""), ('with="7"', "1:2 2:1 3:1 4:2"), ('if="false"', "1:2 2:1 3:1 4:2")])
def test_cancelling(rube, how, left):
    edges = "".join(f'<schedule from="Go" to="Ring" after="{time}" with="{bell}"/>'
                    for time, bell in [(3, 1), (1, 2), (2, 1), (4, 2)])
    assert rube.log(graph(f"""<event id="Go"/><event id="Ring" params="bell" do="print(bell)"/>
        {edges}<cancel from="Go" to="Ring" {how}/>""")) == left


def test_a_cancelled_event_does_not_move_the_clock(rube):
    found = rube.statistics(graph("""<event id="Go"/><event id="Ring"/>
        <schedule from="Go" to="Ring" after="9"/><cancel from="Go" to="Ring"/>
        <schedule from="Go" to="Ring" after="2"/>"""))
    assert (found["clock"], found["event.Ring.count"]) == (2, 1)


@pytest.mark.parametrize("rank, order", [
    ('rank="fifo"', "abcde"), ('rank="lifo"', "edcba"), ('rank="increasing" by="due"', "dbeac"),
    ('rank="decreasing" by="due"', "cabed")])
def test_ranked_lists(rube, rank, order):
    puts = "".join(f"put(q, '{name}', {due}); " for name, due in zip("abcde", [3, 2, 5, 1, 2]))
    assert rube.log(graph(f"""<list name="q" fields="name: string, due" {rank}/>
        <event id="Go" do="{puts} while (size(q) > 0) print(get(q))"/>""")
                    ) == " ".join(f"0:{name}" for name in order)


def test_a_graph_in_a_state_starts_anew_and_is_cancelled(rube):
    inner = graph("""<list name="q"/><event id="Beat" do="put(q, 1); print(q)"/>
        <schedule from="Beat" to="Beat" after="2"/>""")
    assert rube.log(f"""<fsm><state id="On">{inner}</state><state id="Off"/>
        <transition from="On" to="Off" after="3"/><transition from="Off" to="On" after="0.5"/>
        </fsm><simulation end="6"/>""") == "0:1 2:2 3.5:1 5.5:2"


def test_messages_in_and_out(rube):
    assert rube.log("""<fbm><sequence id="s" values="3 1" start="1"/>
        <block id="b"><input id="x"/><output id="y"/><eventgraph>
          <event id="Take" on="x" params="v"/><event id="Give" params="v" do="send(y, 10 * v)"/>
          <schedule from="Take" to="Give" after="v" with="v"/></eventgraph></block>
        <block id="c"><input id="z"/><script>print(z)</script></block>
        <trace from="s" to="b"/><trace from="b" to="c"/></fbm>""") == "3:10 4:30"


def test_an_event_is_a_port(rube):
    assert rube.log(graph('<event id="Go"/><event id="Ring"/>'
                          '<schedule from="Go" to="Ring" after="2"/>') +
                    """<fsm><state id="A"/><state id="B"/>
        <transition from="A" to="B" on="Ring" do="print('woken')"/></fsm>""") == "2:woken"


def test_another_edge_leaves_the_random_numbers_alone(rube):
    def times(extra):
        return rube.log(graph(f"""<event id="Go" do="print(1)"/><event id="Other"/>{extra}
            <schedule from="Go" to="Go" after="exponential(1)"/>""") + '<simulation end="9"/>')
    assert times("") == times('<schedule from="Go" to="Other" after="exponential(1)"/>') != "0:1"


@pytest.mark.parametrize("delay", ["exponential(2)", "time lt 5 ? 1 : exponential(2)",
                                   "time lt 5 ? exponential(2) : exponential(3)"])
def test_a_delay_that_ends_in_a_draw_is_like_any_other(rube, delay):
    def times(after):
        return rube.log(graph(f"""<event id="Go" do="print(1)"/>
            <schedule from="Go" to="Go" after="{after}"/>""") + '<simulation end="40"/>')
    assert times(delay) == times(f"max(0, {delay})") != "0:1"


def test_the_car_wash_meets_erlang_c(rube):
    done = rube("run", ROOT / "models/carwash/carwash.mxl", "--until", 300000, "--format", "json")
    found = json.loads(done.stdout)["statistics"]
    assert found["list.waiting.mean"] == pytest.approx(2.588764, abs=0.2)
    assert found["var.mean_wait.final"] == pytest.approx(2.588764 / 2.4, abs=0.08)
    assert found["var.idle.mean"] == pytest.approx(0.6, abs=0.02)


@pytest.mark.parametrize("body, complaint", [
    ('<schedule from="Go" to="Og"/>', "did you mean 'Go'"),
    ('<schedule from="Go" to="Go" with="1" if="false"/>', "'Go' has 0 parameters, but 'with'"),
    ('<schedule from="Go" to="Go" after="time - 1" if="true"/>', "the delay of 'Go-Go' is -1"),
    ('<schedule from="Go" to="Go" priority="0.5"/>', "a priority must be a whole number"),
    ('<schedule from="Go" to="Go" after="1"/>', "would go on for ever"),
    ('<schedule from="Go" to="Go" if="time == 0"/>', "the clock stands still in a loop"),
    ('<list name="q"/><schedule from="Go" to="Go" if="get(q) > 0"/>', "the list 'q' is empty"),
    ('<list name="q" rank="increasing" fields="due" by="dew"/>', "has no field 'dew'")])
def test_faults(rube, body, complaint):
    assert complaint in rube.error(graph(f'<event id="Go"/>{body}'))


def test_lists_are_emptied_after_the_exit_from_their_state(rube):
    inner = graph('<list name="q"/><event id="Fill" do="put(q, 1); put(q, 2)"/>')
    model = f"""<fsm><state id="On"><exit>print(q)</exit>{inner}<transition after="3" to="Off"/>
        </state><state id="Off"/></fsm><simulation end="12"/>"""
    found = rube.statistics(model)
    assert (found["list.q.mean"], found["list.q.final"]) == (0.5, 0)
    assert rube.log(model) == "3:2"


def test_an_empty_list_at_a_new_entry_is_no_change(rube):
    inner = graph("""<list name="q"/><event id="Begin"/><event id="Fill" do="put(q, 1)"/>
        <schedule from="Begin" to="Fill" after="2"/>""")
    assert rube.log(f"""<fsm><state id="On"><exit>print(q)</exit>{inner}
        <transition on="q" to="On"/></state></fsm><simulation end="5"/>""") == "2:1 4:1"
