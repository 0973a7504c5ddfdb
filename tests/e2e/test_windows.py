"""Which part of a run is shown, for how long, and what happens when it is too much."""
import math
import re
from xml.etree import ElementTree

import pytest
from pytest import approx

SVG = "{http://www.w3.org/2000/svg}"
COUNTER = ('<var name="n"/><fsm><state id="A"/><transition from="A" to="A" after="1" do="n += 1"/>'
           '</fsm><simulation end="%s"/>')
GROWTH = ('<var name="y" value="1"/><continuous><rate var="y" value="y"/></continuous>'
          '<simulation end="4"/>')
BOX = '<rect id="box" width="9" height="9"/>'


def scene(rube, value="n", attributes="", property="x", shape=BOX):
    (rube.folder / "in.svg").write_text(
        f'<svg xmlns="{SVG[1:-1]}" width="200" height="50">{shape}</svg>')
    return (f'<scene href="in.svg" {attributes}>'
            f'<animate shape="box" property="{property}" value="{value}"/></scene>')


def motion(text):
    """The animation that moves the box, and its keys."""
    node = ElementTree.fromstring(text).find(f".//{SVG}animateTransform")
    values = [float(value.split()[0]) for value in node.get("values").split(";")]
    return node, list(zip(map(float, node.get("keyTimes").split(";")), values))


def animate(rube, model, *options):
    return rube("run", rube.write(model), "-o", "svg:-", *options)


@pytest.mark.parametrize("attributes, options, seconds, keys", [
    ("", "--from 2.5 --to 4.5", 2, [(0, 2), (0.25, 3), (0.75, 4)]),
    ("", "--from 2 --to 4", 2, [(0, 2), (0.5, 3), (1, 4)]),
    ("", "--from 8 --to 99 --duration 7", 7, [(0, 8), (0.5, 9), (1, 10)]),
    ("", "--from -5 --to 2", 2, [(0, 0), (0.5, 1), (1, 2)]),
    ('from="1" to="3" duration="5"', "", 5, [(0, 1), (0.5, 2), (1, 3)]),
    ('from="0" to="3" duration="5"', "--from 1 --duration 4", 4, [(0, 1), (0.5, 2), (1, 3)]),
    ('to="3"', "--from 8", 2, [(0, 8), (0.5, 9), (1, 10)]),
    ('from="5"', "--to 2", 2, [(0, 0), (0.5, 1), (1, 2)]),
])
def test_a_window(rube, attributes, options, seconds, keys):
    model = COUNTER % 10 + scene(rube, attributes=attributes)
    node, found = motion(animate(rube, model, *options.split()).stdout)
    assert (node.get("dur"), found) == (f"{seconds}s", keys)


def test_a_recording_gives_the_same_window(rube):
    options = ["--from", 1.3, "--to", 2.9, "--duration", 3, "--loop", "no"]
    rube("run", rube.write(GROWTH + scene(rube, "y")), "-o", "run.rec")
    for output in "svg:-", "x3d:-":
        assert (rube("animate", "m.mxl", "run.rec", "-o", output, *options).stdout
                == rube("run", "m.mxl", "-o", output, *options).stdout)


@pytest.mark.parametrize("attributes, answer, repeats",
                         [("", "no", None), ('loop="false"', "yes", "indefinite")])
def test_looping_can_be_overridden(rube, attributes, answer, repeats):
    done = animate(rube, COUNTER % 3 + scene(rube, attributes=attributes), "--loop", answer)
    assert motion(done.stdout)[0].get("repeatCount") == repeats


def test_the_last_message_before_the_window_still_shows(rube):
    model = '<fbm><sequence id="s" values="7 8 9" period="4"/></fbm><simulation end="10"/>'
    done = animate(rube, model + scene(rube, "s.out"), "--from", 6)
    assert motion(done.stdout)[1] == [(0, 8), (0.5, 9)]


def worst_miss(keys, curve):
    return max(abs(a + (b - a) * k / 8 - curve(s + (t - s) * k / 8))
               for (s, a), (t, b) in zip(keys, keys[1:]) for k in range(9))


def test_a_curve_is_thinned_within_a_thousandth_of_its_range_in_the_window(rube):
    _, keys = motion(animate(rube, GROWTH + scene(rube, "y"), "--from", 1, "--to", 2).stdout)
    assert (keys[0][0], keys[-1][0]) == (0, 1) and len(keys) < 40
    assert worst_miss(keys, lambda at: math.exp(1 + at)) < 0.001 * (math.exp(2) - math.e)


def test_curves_that_need_splitting_in_different_places_are_each_drawn_closely(rube):
    curves = {"time": lambda t: t, "sin(700 * time)": lambda t: math.sin(700 * t),
              "sqrt(abs(time - 0.3))": lambda t: math.sqrt(abs(t - 0.3)),
              "sin(900 * time * time)": lambda t: math.sin(900 * t * t)}
    (rube.folder / "in.svg").write_text(
        f'<svg xmlns="{SVG[1:-1]}">' + "".join(BOX.replace("box", f"b{i}") for i in range(4))
        + "</svg>")
    moves = "".join(f'<animate shape="b{i}" property="x" value="100 * {value}"/>'
                    for i, value in enumerate(curves))
    done = animate(rube, f'<simulation end="1"/><scene href="in.svg">{moves}</scene>')
    nodes = ElementTree.fromstring(done.stdout).iter(f"{SVG}animateTransform")
    for node, curve in zip(nodes, curves.values(), strict=True):
        _, keys = motion(f"<svg>{ElementTree.tostring(node, 'unicode')}</svg>")
        assert worst_miss(keys, lambda at: 100 * curve(at)) < 0.5


def cut_at(done):
    warning, = done.stderr.splitlines()
    assert "--from" in warning and "--budget" in warning
    return float(re.search(r"warning: the animation is cut at time (\S+) ", warning)[1])


def test_rounding_in_a_constant_is_not_taken_for_a_curve(rube):
    value = "time lt 3 ? 7 * (sin(time) ^ 2 + cos(time) ^ 2) : 9"
    done = animate(rube, GROWTH + scene(rube, value))
    _, keys = motion(done.stdout)
    assert done.stderr.count("warning") == 0 and len(keys) < 9
    assert (keys[0], keys[-1]) == ((0, 7), (1, 9))


def test_a_long_run_is_cut_where_the_message_says(rube):
    done = animate(rube, COUNTER % 5000 + scene(rube), "--budget", 100)
    assert cut_at(done) == 100
    assert motion(done.stdout)[1] == [(approx(n / 100), n) for n in range(101)]


def test_what_lies_outside_the_window_is_not_kept(rube):
    done = animate(rube, COUNTER % 5000 + scene(rube), "--budget", 100,
                   "--from", 3000, "--to", 3090)
    assert done.stderr == "" and len(motion(done.stdout)[1]) == 91


def test_a_change_costs_as_much_as_the_shapes_that_repeat_it(rube):
    parts = '<g id="box">' + '<rect width="9" height="9"/>' * 10 + "</g>"
    model = COUNTER % 5000 + scene(rube, "n % 2 == 0 ? 'red' : 'blue'", "", "fill", parts)
    assert cut_at(animate(rube, model, "--budget", 100)) == 10


def test_a_curve_is_thinned_before_it_is_cut(rube):
    model = '<simulation end="1000"/>' + scene(rube, "%s")
    assert animate(rube, model % "time", "--budget", 50).stderr == ""
    done = animate(rube, model % "100 * sin(time)", "--budget", 500)
    end, (_, keys) = cut_at(done), motion(done.stdout)
    assert 10 < end < 100 and keys[-1][0] == 1 and len(keys) < 550
    assert worst_miss(keys, lambda at: 100 * math.sin(at * end)) < 0.2


@pytest.mark.parametrize("options, rows", [
    ("--from 2.5 --to 4.5", [[2.5, 2], [3, 3], [4, 4]]),
    ("--from 9", [[9, 9], [10, 10]]),
    ("--from 3.5 --to 3.5", [[3.5, 3]]),
    ("--from 0.5 --to 6.5 --sample 3", [[0.5, 0], [3.5, 3], [6.5, 6]]),
])
def test_a_window_limits_a_table(rube, options, rows):
    assert rube.table(COUNTER % 10, *options.split()) == rows


def test_a_continuous_table_spreads_its_rows_over_the_window(rube):
    rows = rube.table(GROWTH, "--from", 1, "--to", 2)
    assert [time for time, _ in rows] == approx([1 + k / 500 for k in range(501)])
    assert [y for _, y in rows] == approx([math.exp(time) for time, _ in rows], rel=1e-6)


@pytest.mark.parametrize("options, message", [
    ("-o a.svg --from 11", "nothing to show from time 11: the run lasts from 0 to 10"),
    ("-o a.csv --to -1", "nothing to show up to time -1"),
    ("-o a.svg --from 3 --to 2", "would end at time 2, before it begins at 3"),
    ("-o a.png --to 3 --at 4", "the animation lasts from 0 to 3"),
    ("-o a.svg --duration 0", "more than 0"),
    ("-o a.svg --loop maybe", "'yes' or 'no'"),
    ("-o a.svg --budget 0", "at least 1"),
    ("-o a.rec --from 1", "there is no -o"),
    ("-o a.csv --duration 1", "there is no -o"),
    ("-o a.png --fps 5", "there is no -o"),
    ("-o a.svg --width 5", "there is no -o"),
    ("-o a.svg --scene a.glb", "no output shows the scene"),
])
def test_wrong_calls(rube, options, message):
    assert message in rube.error(COUNTER % 10, *options.split(), status=2)


def test_a_scene_that_ends_before_it_begins(rube):
    model = rube.write(COUNTER % 10 + "\n" + scene(rube, attributes='from="3" to="2"'))
    for call in ["check", model], ["run", model, "-o", "a.svg"]:
        assert re.match(r"m.mxl:2:\d+: error: the scene would end", rube(*call, status=1).stderr)
