"""Importing XMILE. Each model must also give the same table as MXL, and after an export."""
import math
import statistics

import pytest
from pytest import approx

from xmile_support import NAMESPACE, aux, columns, document, flow, save, stock

DIMENSIONS = ('<dimensions><dim name="Place"><elem name="North"/><elem name="Far South"/>'
              '<elem name="West"/></dim><dim name="Age" size="2"/>'
              '<dim name="Edge"><elem name="West"/><elem name="North"/></dim></dimensions>')
POINTS = "<xpts>1,2,4</xpts><ypts>10,30,20</ypts>"


def run(rube, variables, **settings):
    table = columns(rube, save(rube, document(variables, **settings)))
    for copy in "copy.mxl", "copy.xmile":
        rube("convert", "m.xmile", "-o", copy)
        assert columns(rube, copy) == {name: approx(values) for name, values in table.items()}
    return table


def check(rube, expected, variables="", **settings):
    """`expected` maps equations to their values, or to the one value of a constant."""
    equations = "".join(aux(f"y{i}", equation) for i, equation in enumerate(expected))
    table = run(rube, variables + equations, **settings)
    for i, (equation, values) in enumerate(expected.items()):
        values = values if isinstance(values, list) else [values] * len(table["time"])
        assert table[f"y{i}"] == approx(values), equation


def test_operators(rube):
    check(rube, {
        "-2 ^ 2": -4, "2 ^ 3 ^ 2": 512, "(2 ^ 3) ^ 2": 64, "2 ^ -1": 0.5, "8 - (3 - 1) - 2": 4,
        "8 / (4 / 2)": 4, "-7 mod 3": 2, "7 MOD -3": -2, "2 * 7 mod 4": 2, "2 * (7 mod 4)": 6,
        "1 - -1": 2, "1.e1 + .5 + 2E-1": 10.7, "1 {one} + {two\n} 2": 3, "1 // 0 + 6 // 3": 2,
        "(TIME > 1) + (TIME >= 1) * 10": [0, 10, 11, 11, 11], "TIME < 2 = 1": [1, 1, 0, 0, 0],
        "TIME <> 1 and TIME <= 2 Or TIME = 4": [1, 0, 1, 0, 1], "NOT TIME + 1": [2, 1, 1, 1, 1],
        "if TIME then if TIME - 1 then 5 else 6 else 7": [7, 6, 5, 5, 5],
        "1 + (IF TIME > 2 THEN 1 ELSE 2) * 3": [7, 7, 7, 4, 4],
        "IF_THEN_ELSE(TIME > 2, 1, 0)": [0, 0, 0, 1, 1]})


def test_functions_of_numbers(rube):
    check(rube, {
        "INT(-1.5)": -2, "ABS(-2)": 2, "ARCCOS(0) + arcsin(1) + ArcTan(1)": 1.25 * math.pi,
        "COS(PI) + SIN(PI() / 2) + TAN(PI / 4)": 1, "LN(EXP(2)) + LOG10(1000) + SQRT(16)": 9,
        "MIN(INF, 3) + MAX(1, 2, 5)": 8, "SAFEDIV(6, TIME - 1, 9)": [9, 6, 3],
        "isee.SAFEDIV(1, 0)": 0, "MOD(7, 4)": 3, "ROUND(2.5) + SIGN(-3)": 2,
        "DT + 10 * STARTTIME + 100 * STOPTIME": 311}, start=1, stop=3)


def test_test_inputs_fall_on_their_steps_despite_rounding(rube):
    assert 3 * 0.7 < 2.1
    check(rube, {"STEP(5, 2.1)": [0, 0, 0, 5, 5, 5], "RAMP(10, 1.4)": [0, 0, 0, 7, 14, 21],
                 "PULSE(7, 2.1)": [0, 0, 0, 10, 0, 0], "PULSE(7, 0.7, 1.4)": [0, 10, 0, 10, 0, 10]},
          dt=0.7, stop=3.5)


def test_euler_sees_a_switch_only_at_its_steps(rube):
    variables = stock("s", 0, "f") + flow("f", "IF s < 1.5 THEN 1 ELSE 0")
    assert run(rube, variables)["s"] == [0, 1, 2, 2, 2]
    assert columns(rube, "m.xmile", "--solver", "auto")["s"][-1] == approx(1.5)


@pytest.mark.parametrize("method, factor", [("euler", 1.5), ("RK4", 211 / 128),
                                            ("rk2, rk4", 211 / 128)])
def test_methods(rube, method, factor):
    table = run(rube, stock("s", 1, "f") + flow("f", "s"), method=method, dt=0.5, stop=1)
    assert table["s"] == approx([1, factor, factor ** 2])


def test_reciprocal_step_and_settings(rube):
    text = document(stock("s", "2 * Growth_Rate", "f") + flow("f", "growth_rate")
                    + aux("Growth Rate", "1 / 2"), stop=1, dt=2)
    save(rube, text.replace("<dt>", '<dt reciprocal="true">'))
    assert columns(rube, "m.xmile")["s"] == [1, 1.25, 1.5]
    table = columns(rube, "m.xmile", "--set", "Growth_Rate=3", "--set", "DT=1")
    assert table == {"time": [0, 1], "Growth Rate": [3, 3], "s": [6, 9], "f": [3, 3]}


def test_names(rube):
    table = run(rube, aux(r"Größe\nof it", 1) + aux("a.b (c), &quot;d&quot;", 2) + aux("var", 3)
                + aux("a-b", 4) + aux("a+b", 5) + aux("max", 6) + aux("if", 7) + aux("index", 8)
                + aux("all", r'GRÖßE__of_it + "a.b_(c),_\"d\"" + VAR + "a-b" * "a+b" + MAX(max, 0)'
                             ' + "if" + index'), stop=0)
    assert table["all"] == [47]
    assert set(table) == {"time", "Größe of it", 'a.b (c), "d"', "var", "a-b", "a+b", "max", "if",
                          "index", "all"}


def test_graphical_functions(rube):
    tables = "".join(f'<gf name="{kind}" type="{kind}">{POINTS}</gf>'
                     for kind in ("continuous", "extrapolate", "discrete"))
    tables += aux("own", "TIME", '<gf><xscale min="0" max="4"/><ypts sep=";">0; 8;4</ypts></gf>')
    tables += aux("bare", "", f'<gf discrete="true">{POINTS}</gf>')
    check(rube, {"continuous(TIME)": [10, 10, 30, 25, 20, 20], "own": [0, 4, 8, 6, 4, 4],
                 "extrapolate(TIME)": [-10, 10, 30, 25, 20, 15], "LOOKUP(own, 1)": 4,
                 "discrete(TIME)": [10, 10, 30, 30, 20, 20], "bare(3)": 30}, tables, stop=5)


def test_values_from_the_past(rube):
    check(rube, {
        "DELAY(x, 2)": [1, 1, 1, 2, 5], "DELAY(x, 1, -1)": [-1, 1, 2, 5, 10],
        "DELAY(DELAY(x, 1, 0), 1, 7)": [7, 0, 1, 2, 5], "DELAY(x, 0)": [1, 2, 5, 10, 17],
        "DELAY(x, IF TIME < 4 THEN 1 ELSE 3)": [1, 1, 2, 5, 2], "INIT(x + 1)": 2,
        "PREVIOUS(SELF, 1) * 2": [2, 4, 8, 16, 32], "PREVIOUS(x, 9)": [9, 1, 2, 5, 10]},
        aux("x", "TIME ^ 2 + 1"))


def test_a_long_delay_with_a_step_that_rounds(rube):
    table = run(rube, aux("y", "DELAY(TIME, 0.7)"), dt=0.1, stop=30)
    assert table["y"] == approx([max(0, time - 0.7) for time in table["time"]])


def test_smooths_and_delays_answer_a_step_as_erlang_distributions(rube):
    def erlang(order, time):
        x = order * time / 2
        return 1 - math.exp(-x) * sum(x ** k / math.factorial(k) for k in range(order))
    orders = {"SMTH1(1, 2, 0)": 1, "SMTH3(1, 2, 0)": 3, "SMTHN(1, 2, n + 1, 0)": 5,
              "DELAY1(1, 2, 0)": 1, "DELAY3(1, 2, 0)": 3, "DELAYN(1, 2, n, 0)": 4}
    expected = {text: [approx(erlang(order, k / 32), abs=1e-6) for k in range(65)]
                for text, order in orders.items()}
    table = run(rube, aux("n", 4) + "".join(aux(f"y{i}", text) for i, text in enumerate(orders)),
                method="rk4", dt=1 / 32, stop=2)
    assert [table[f"y{i}"] for i in range(len(orders))] == list(expected.values())


def test_delays_start_in_balance_and_conserve_material(rube):
    check(rube, {"SMTH3(5, span)": 5, "DELAY1(5, span)": [5, 5, 2.5, 3.125, 3.59375]},
          aux("span", "2 + STEP(2, 2)"))


def test_trend_and_forecast_of_steady_growth(rube):
    table = run(rube, aux("x", "EXP(0.1 * TIME)") + aux("t", "TREND(x, 2, 0.1)")
                + aux("f", "FORCST(x, 2, 5, 0.1)"), method="rk4", dt=0.125, stop=1)
    assert table["t"] == approx([0.1] * 9)
    assert table["f"] == approx([1.5 * x for x in table["x"]])


def test_random_numbers_are_drawn_at_each_step(rube):
    moments = {"RANDOM(2, 8)": (5, math.sqrt(3)), "NORMAL(5, 2)": (5, 2), "EXPRND(3)": (3, 3),
               "POISSON(4)": (4, 2), "LOGNORMAL(10, 3)": (10, 3)}
    save(rube, document("".join(aux(f"y{i}", text) for i, text in enumerate(moments)), stop=5000))
    rube("convert", "m.xmile", "-o", "copy.xmile")
    for table in columns(rube, "m.xmile"), columns(rube, "copy.xmile"):
        assert len(table) == 1 + len(moments)
        for i, expected in enumerate(moments.values()):
            drawn = table[f"y{i}"]
            assert (statistics.fmean(drawn), statistics.pstdev(drawn)) == approx(expected, rel=0.07)


def test_subscripts_and_functions_of_arrays(rube):
    arrays = aux("p", "5, 1, 3", over="Place") + aux("m", "10 * Place + Age", over="Place Age")
    check(rube, {
        "p[far_south] + p[Place.West] + p[1]": 9, "p[TIME]": [0, 5, 1, 3, 0], "p[4]": 0,
        "m[TIME, 2]": [0, 12, 22, 32, 0], "SUM(p)": 9, "SUM(m[*, 2])": 66, "SUM(m)": 129,
        "SUM(p[*] * m[*, 1])": 169, "SUM(p[2:3]) + SUM(p[North:Far_South])": 10,
        "SUM(p[*:Edge])": 8, "MEAN(p)": 3, "MIN(p) + MAX(m[*, *])": 33, "PROD(p[*])": 15,
        "SIZE(m) + SIZE(Place)": 9, "STDDEV(p)": math.sqrt(8 / 3),
        "RANK(p, 1) * 10 + RANK(p, 3)": 21}, arrays, extra=DIMENSIONS)


def test_arrays_of_equations(rube):
    each = ('<element subscript="Far_South"><eqn>2</eqn></element>'
            f'<element subscript="West"><eqn>3</eqn><gf>{POINTS}</gf></element>')
    table = run(rube, aux("p", 1, each, over="Place") + aux("share", "p / SUM(p)", over="Place")
                + aux("rising", "p[Place] + rising[Place - 1]", over="Place")
                + aux("edge value", "p[Edge]", over="Edge")
                + aux("square", "1, 2; 3, 4;", over="Age Age") + aux("t", "square'", over="Age Age")
                + stock("s", "Age", "f", over="Place Age") + flow("f", "p", over="Place Age")
                + aux("late", "DELAY(s[Place, 1], 1)", over="Place"), extra=DIMENSIONS, stop=2)
    last = {name: values[-1] for name, values in table.items()}
    assert [last[f"rising[{place}]"] for place in ("North", "Far South", "West")] == [1, 3, 28]
    assert (last["share[West]"], last["edge value[West]"]) == (approx(25 / 28), 25)
    assert (last["t[1,2]"], last["s[Far South,2]"], last["late[West]"]) == (3, 6, 26)


def test_modules(rube):
    tank = ('<model name="Tank"><variables>' + aux("feed", "{connected}") + aux("k", 0.5)
            + stock("level", 0, "filling") + flow("filling", "k * feed")
            + '<module name="gauge"><connect to="level" from="level"/></module></variables></model>'
            '<model name="gauge"><variables>' + aux("level", 0) + aux("shown", "level + .k")
            + aux("k", 0) + "</variables></model>")
    table = run(rube, aux("feed", 4) + aux("k", 100) + aux("both", "Upper_Tank.level + lower.level")
                + '<module name="Upper Tank" model_name="Tank"><connect to="feed" from=".feed"/>'
                '</module><module name="lower" model_name="tank">'
                '<connect to="lower.feed" from="Upper_Tank.level"/></module>', extra=tank, stop=3)
    assert table["Upper Tank.level"] == [0, 2, 4, 6]
    assert table["lower.gauge.shown"] == [100, 100, 101, 103]
    assert table["both"] == [0, 2, 5, 9]
    assert columns(rube, "m.xmile", "--set", "lower.k=1")["lower.level"] == [0, 0, 2, 6]


def test_further_files(rube):
    (rube.folder / "parts").mkdir()
    save(rube, f'<xmile><macro name="TWICE"><parm>x</parm><eqn>2 * x</eqn></macro>'
               f"{DIMENSIONS}</xmile>", "parts/macros.xmile")
    save(rube, document('<aux name="u" access="input"/>' + aux("y", "TWICE(u) + Age", over="Age"),
                        extra='<includes><include resource="macros.xmile"/></includes>'
                        + DIMENSIONS),
         "parts/part.xmile")
    table = run(rube, aux("x", "TIME") + '<module name="m" resource="parts/part.xmile">'
                '<connect to="u" from=".x"/></module>', stop=2)
    assert table["m.y[2]"] == [2, 4, 6]
    assert columns(rube, "parts/part.xmile", "--set", "u=5")["y[1]"][0] == 11
    save(rube, document('<module name="m" resource="m.xmile"/>'))
    assert "m.xmile:2" in rube("run", "m.xmile", status=1).stderr


def test_macros(rube):
    macros = ('<macro name="SCALE"><parm>x</parm><parm default="x">k</parm><eqn>k * x</eqn></macro>'
              '<macro name="TOTAL"><parm>x</parm><eqn>s</eqn><variables>'
              + stock("s", "x", "f") + flow("f", "SCALE(x, 2)") + "</variables></macro>")
    check(rube, {"SCALE(3) + scale(TIME, 2)": [9, 11, 13], "TOTAL(1) + TOTAL(10)": [11, 33, 55]},
          extra=macros, stop=2)


def test_a_macro_may_call_itself(rube):
    macro = '<macro name="F"><parm>n</parm><eqn>IF n &lt; 2 THEN 1 ELSE n * F(n - 1)</eqn></macro>'
    model = save(rube, document(aux("y", "F(TIME)"), extra=macro))
    assert columns(rube, model)["y"] == [1, 1, 2, 6, 24]


def test_behavior_is_overridden_from_within(rube):
    table = run(rube, stock("kept", 3, outflows="a") + flow("a", 2) + flow("up", "TIME - 2")
                + stock("free", 3, outflows="b", inner="<non_negative>false</non_negative>")
                + flow("b", 2), extra="<behavior><stock><non_negative/></stock></behavior>")
    assert (table["kept"], table["free"]) == ([3, 1, 0, 0, 0], [3, 1, -1, -3, -5])
    assert (table["a"][-1], table["up"][0]) == (2, -2)
    assert run(rube, flow("up", "TIME - 2", "<non_negative/>"))["up"] == [0, 0, 0, 1, 2]


def test_stella_serves_outflows_in_order(rube):
    table = run(rube, stock("s", 7, "feed", "first second", "<non_negative/>") + flow("feed", 1)
                + flow("first", 3) + flow("second", 2) + stock("rest", 0, "first second")
                + stock("loop", 1, "back", "away", "<non_negative/>") + flow("away", 4)
                + flow("back", "away / 2"), vendor="isee systems, inc.")
    assert (table["first"], table["second"]) == ([3, 3, 1, 1, 1], [2, 1, 0, 0, 0])
    assert [a + b for a, b in zip(table["s"], table["rest"])] == [7, 8, 9, 10, 11]
    assert table["loop"] == [1, 0.5, 0.25, 0.125, 0.0625]


def test_conveyor(rube):
    table = run(rube, stock("belt", 6, "load", "unload", "<conveyor><len>3</len></conveyor>")
                + flow("load", "TIME + 5") + flow("unload", ""))
    assert (table["unload"], table["belt"]) == ([2, 2, 2, 5, 6], [6, 9, 13, 18, 21])


def test_a_draft_namespace_and_an_undeclared_prefix(rube):
    text = document('<aux name="a" isee:x="1"><eqn>2</eqn><isee:eqn>3</isee:eqn></aux>', stop=1)
    save(rube, text.replace(NAMESPACE, "http://www.systemdynamics.org/XMILE"))
    assert columns(rube, "m.xmile")["a"] == [2, 2]


def test_within_another_model_its_solver_and_step_rule(rube):
    save(rube, document(stock("level", 1, "f") + flow("f", "valve * level")
                        + '<aux name="valve" access="input"/>' + aux("late", "DELAY(TIME, 0.5)")))
    table = columns(rube, rube.write(
        '<fbm><constant id="c" value="1"/><block id="plant" href="m.xmile"><input id="valve"/>'
        '</block><trace from="c" to="plant.valve"/></fbm><simulation end="1" step="0.25"/>'),
        "--sample", 0.25)
    assert table["plant.level"][-1] == approx(math.e)
    assert table["plant.late"] == [0, 0, 0, 0.25, 0.5]


@pytest.mark.parametrize("variables, message", [
    (aux("a", "1 +"), "expected a value at the end of the equation"),
    (aux("a", "IF 1 THEN 2"), "expected 'ELSE'"),
    (aux("a", "(" * 5000), "less nesting"),
    (aux("a", "birth_rat") + aux("Birth Rate", 1), "did you mean 'birth rate'?"),
    (aux("a", " ??? "), "'a' has no equation"),
    (aux("a", "WOBBLE(1)"), "the function 'WOBBLE' is not known"),
    (aux("a", "STEP(1)"), "'STEP' takes 2 arguments, not 1"),
    (aux("a", "SMTHN(1, 1, TIME)"), "must be a constant"),
    (aux("a", "SMTHN(1, 1, 1e9)"), "grow too large"),
    (aux("a", "b") + aux("b", "a"), "algebraic loop"),
    (aux("a b", 1) + aux("A_B", 1), "the name 'A_B' is taken"),
    (aux("a", "p") + aux("p", 1, over="Place"), "'p' is an array over 'Place'"),
    (aux("a", "p[1, 1]") + aux("p", 1, over="Place"), "takes 1 subscript, not 2"),
    (aux("a", "1, 2", over="Place"), "a value for each element"),
    (aux("a", 1, over="Size"), "there is no dimension 'Size'"),
    (aux("a", 1, "<gf><xpts>2,1</xpts><ypts>1,2</ypts></gf>"), "must rise"),
    (stock("s", 1, inner="<queue/>"), "the <queue> of 's' cannot be imported"),
    ('<module name="m"/>', "no model 'm'"),
], ids=lambda value: value[:20])
def test_faults_name_the_line(rube, variables, message):
    report = rube("run", save(rube, document(variables, extra=DIMENSIONS)), status=1).stderr
    assert report.startswith("m.xmile:2") and message in report, report


def test_what_is_left_out_is_named(rube):
    poster = '<event_poster><threshold value="1"/></event_poster>'
    text = document(aux("a", "NORMAL(0, 1, 42)", poster), method="RK2",
                    extra='<data><import resource="in.csv"/></data><model name="spare"/>')
    report = rube("run", save(rube, text)).stderr
    for lost in "seed", "<event_poster> of 'a'", "'RK2'", "<import> of 'in.csv'", "model 'spare'":
        assert lost in report


def test_trimmings_share_one_warning(rube):
    views = """<views><style color="red"/><view><aux name="a" x="0" y="0"/>
        <text_box>Hello</text_box><stacked_container><graph title="A"/><graph title="B"/>
        </stacked_container></view></views>"""
    text = document(aux("a", 1) + '<group name="G"><entity name="a"/></group>',
                    extra='<model_units><unit name="kg"/></model_units><isee:prefs layer="model"/>')
    report = rube("run", save(rube, text.replace("</model>", views + "</model>"))).stderr
    assert report.count("warning") == 1 and report.startswith("m.xmile:2:")
    assert "results: <group>, <text_box>, <graph>, <model_units>\n" in report
    assert rube("run", save(rube, document(aux("a", 1), extra="<model_units/>"))).stderr == ""


@pytest.mark.parametrize("attribute", ['encryption-scheme="Rijndael"', 'resource="far.xmile"'])
def test_a_model_that_cannot_be_seen_is_not_taken_for_empty(rube, attribute):
    text = document("").replace("<model>", f"<model {attribute}>")
    assert "m.xmile:2" in rube("run", save(rube, text), status=1).stderr


def test_spellings_of_converted_models(rube):
    dimensions = """<dimensions>
        <dim name="All"><elem name="p"/><elem name="q"/><elem name="r"/></dim>
        <dim name="Late"><elem name="q"/><elem name="r"/></dim></dimensions>"""
    variables = (aux("a", "1, 2, 4", over="All") + aux("late", "SUM(a[Late.*]) + a[2.*1]")
                 + aux("missing", "NaN"))
    table = columns(rube, save(rube, document(variables, extra=dimensions)))
    assert table["late"][0] == 8 and math.isnan(table["missing"][0])


def test_a_step_may_be_told_by_its_time(rube):
    model = save(rube, document(aux("now", "IF TIME = 2 THEN 5 ELSE 0")))
    assert rube("run", model).stderr == ""
    assert columns(rube, model)["now"] == [0, 0, 5, 0, 0]
