"""A model's code as C, with --native and as a program. The interpreter is the oracle."""

import json
import random
import signal
import subprocess

import pytest

from support import ROOT, link_with_library, need

MODELS = sorted(path for path in (ROOT / "models").rglob("*.mxl") if "out" not in path.parts)
COUNTER = """<param name="n" value="3"/><var name="x"/>
    <script>for (var i = 0; i lt n; i++) x += i</script>"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    need("cc")
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/rube"


def run_both_ways(rube, cache, *arguments):
    plain, native = (rube("run", *arguments, "--format", "json", *more, status=(0, 1))
                     for more in ([], ["--native"]))
    assert (native.stdout, native.stderr) == (plain.stdout, plain.stderr)
    assert list(cache.glob("*.so"))
    return plain


@pytest.mark.repetitive(keep=2)
@pytest.mark.parametrize("model", MODELS, ids=lambda path: path.stem)
def test_every_model_gives_the_same(rube, cache, model):
    assert run_both_ways(rube, cache, model).returncode == 0


class Inventor:
    """Random code that uses every instruction, and whose values stay numbers."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def number(self, names, depth=3):
        choose = self.random.choice
        if depth == 0:
            return choose([*names, *names, "0", "2", "0.1", "-1.5", "7"])
        a, b = (self.number(names, depth - 1) for _ in "ab")
        smooth = choose("sin cos tanh atan cbrt".split())
        rough = choose("floor ceil round trunc sign abs".split())
        return choose([
            f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} / (1 + {b} ^ 2))", f"-({a})",
            f"{smooth}({a})", f"{rough}({a})", f"min({a}, {b})", f"max({a}, {b})", f"({a} % 3)",
            f"mod({a}, 2.5)", f"sqrt(abs({a}))", f"ln(1 + abs({a}))", f"(1.5 ^ sin({a}))",
            f"({self.truth(names, depth - 1)} ? {a} : {b})", f"f({a})"]).replace("-1.5 ^", "1.5 ^")

    def truth(self, names, depth):
        a, b = (self.number(names, max(depth - 1, 0)) for _ in "ab")
        test = f"{a} {self.random.choice('lt le gt ge == !='.split())} {b}"
        if depth == 0:
            return test
        other = self.truth(names, depth - 1)
        return self.random.choice([test, f"not ({test})", f"({test} and {other})",
                                   f"({test} or {other})"])

    def statements(self, names):
        def value():
            return f"5 * sin({self.number(names)})"
        item = f"items[mod(floor({value()}), 4)]"
        return "; ".join(self.random.sample([
            f"a = {value()}", f"{item} = {value()}", f"b = {item} + uniform(0, 1)",
            f"if ({self.truth(names, 2)}) {{ b = {value()} }} else {{ a = {value()} }}",
            "var own = [1, 2, 3]; "
            f"for (var i = 0; i lt 3; i++) {{ own[i] = {value()}; a += own[2 - i] }}",
            f"x = {value()}"], 4))

    def model(self):
        names = ["a", "b", "items[1]", "x", "s0"]
        signals = ""
        for i in range(8):
            value = self.number(["a", "b"] if i > 3 else ["a", f"s{i + 4}"], 2)
            signals += f'<let name="s{i}" value="sin({value})"/>'
        return f"""<var name="a"/><var name="b" value="1"/><var name="x"/>
            <var name="items" size="4"/>
            <function name="f" params="v" returns="number">
              if (abs(v) le 1 or abs(v) gt 50) return 1; return v + f(v / 2);</function>
            <continuous>{signals}
              <rate var="x" value="max(a, sin(time)) - x + (time % 2 lt 1 ? s1 : s5)"/>
              <event id="high" when="x gt 1" do="b = -b"/></continuous>
            <process>while (true) {{ wait(exponential(1));
              {self.statements(names)}; wait(0.25) }}</process>
            <fsm><state id="A"><during>{self.statements(names)}</during>
                <transition after="0.7" if="{self.truth(names, 2)}" to="B"/></state>
              <state id="B"><transition after="0.4" to="A" do="{self.statements(names)}"/></state>
            </fsm>
            <simulation end="20" step="0.5"/>"""


@pytest.mark.repetitive(keep=2)
@pytest.mark.parametrize("seed", range(8))
def test_random_models_give_the_same(rube, cache, seed):
    done = run_both_ways(rube, cache, rube.write(Inventor(seed).model()))
    assert json.loads(done.stdout)["statistics"]["clock"] == 20


def test_a_long_diagram_is_cut_into_parts(rube, cache):
    links = "".join(f'<let name="s{i + 1}" value="s{i} gt 1 ? s{i} - 1 : 1.5 * s{i} + 0.1"/>'
                    for i in range(120))
    rube.write(f'<var name="s0"/><continuous>{links}<difference var="s0" value="s120 / 3"/>'
               '</continuous><simulation end="9" step="1"/>')
    assert "PART part_" in rube("convert", "m.mxl", "-o", "c:-").stdout
    assert run_both_ways(rube, cache, "m.mxl").returncode == 0


@pytest.mark.repetitive(keep=1)
@pytest.mark.parametrize("code, message", [
    ("items[x + 2] = 1", "the index 2 is not within 'items'"),
    ("x = x / x", "would become NaN"),
    ("x = f(1)", "nested more than 1000 deep"),
])
def test_faults_are_reported_alike(rube, cache, code, message):
    rube.write(f"""<var name="x"/><var name="items" size="2"/>
        <function name="f" params="v" returns="number">return f(v);</function>
        <script>{code}</script>""")
    assert message in run_both_ways(rube, cache, "m.mxl").stderr


def test_a_sweep_and_later_runs_share_one_compilation(rube, cache):
    rube.write(COUNTER)
    sweep = "sweep", "m.mxl", "--vary", "n=5,6,7", "--show", "var.x.final", "-o", "csv:-"
    assert rube(*sweep, "--native").stdout == rube(*sweep).stdout
    [library] = cache.iterdir()
    made = library.stat().st_mtime_ns
    renamed = COUNTER.replace('"x"', '"y"').replace("x +=", "y +=")
    assert rube.statistics(renamed, "--native")["var.y.final"] == 3
    assert [path.stat().st_mtime_ns for path in cache.iterdir()] == [made]


def test_a_damaged_cache_is_filled_anew(rube, cache):
    rube("run", rube.write(COUNTER), "--native")
    [library] = cache.iterdir()
    library.write_bytes(b"not a library")
    assert run_both_ways(rube, cache, "m.mxl").stderr == ""
    assert library.read_bytes().startswith(b"\x7fELF")


def test_a_cache_that_others_can_write_is_not_used(rube, cache):
    cache.mkdir(parents=True)
    cache.chmod(0o777)
    assert rube("run", rube.write(COUNTER), "--native").stderr == ""
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("compiler, reason", [("no-such-cc", "there is no C compiler 'no-such-cc'"),
                                              ("false", "the C compiler has failed")])
def test_without_a_compiler_the_code_is_interpreted(rube, cache, monkeypatch, compiler, reason):
    monkeypatch.setenv("CC", compiler)
    done = rube("run", rube.write(COUNTER), "--native", "--format", "json")
    assert f"warning: the model's code is interpreted, since {reason}" in done.stderr
    assert json.loads(done.stdout)["statistics"]["var.x.final"] == 3
    assert list(cache.iterdir()) == []


def test_an_interrupted_compilation_leaves_nothing(rube, cache, monkeypatch):
    monkeypatch.setenv("CC", "sh -c 'kill -KILL $PPID'")
    rube("run", rube.write(COUNTER), "--native", status=-signal.SIGKILL)
    assert list(cache.iterdir()) == []


def build_and_run(rube, *arguments):
    return subprocess.run([link_with_library("m.c", rube.folder), *arguments], capture_output=True,
                          text=True, cwd=rube.folder, check=True)


def test_the_c_is_a_program_that_gives_the_same(rube):
    rube.write('<param name="unused" value="1"/>' + Inventor(8).model())
    options = "--set", "unused=2", "--watch", "s1", "--until", "12"
    rube("convert", "m.mxl", "-o", "m.c", *options)
    done = build_and_run(rube, "5")
    assert (done.stdout, done.stderr) == (rube("run", "m.mxl", "--seed", "5", *options).stdout, "")


def test_the_compiler_does_no_arithmetic_of_its_own(rube):
    """It would round these otherwise than libm does, and lose the sign of a zero."""
    calls = [(name, x) for name in ("cbrt", "sinh", "tanh", "log10") for x in (0.7, 2, 27)]
    rube.write('<var name="zero"/><script>var t = 0;' + "".join(
        f"t = {x}; print({name}(t) - {name}({x}));" for name, x in calls) + """
        print(1 / (0 - abs(zero)), 1 / (0 - sign(zero)), 1 / -zero, 1 / (-zero + 0))</script>""")
    rube("convert", "m.mxl", "-o", "m.c")
    assert build_and_run(rube).stderr == "[0] 0\n" * len(calls) + "[0] inf inf -inf inf\n"


def test_the_program_keeps_the_permission_to_load_fmus(rube):
    rube("convert", rube.write('<output id="y" value="7"/>', "inner.mxl"), "-o", "inner.fmu")
    rube.write("""<fbm><fmu id="f" href="inner.fmu" step="1"/></fbm><simulation end="1"/>
        <process>wait(1); print(f.y)</process>""")
    rube("convert", "m.mxl", "-o", "m.c", "--allow-native")
    assert build_and_run(rube).stderr == "[1] 7\n"


def test_users_text_stays_text_in_the_c(rube):
    words = '*/ #error ??/ " \\\\ \u202e /* %n é'
    rube.write(f"""<var name="größe" label="*/ #error"/><var name="gr_e"/><var name="double"/>
        <script>größe = 1; gr_e = 2; double = 3; print('{words}') // */ #error \\\n</script>
        """, "a??*.mxl")
    rube("convert", "a??*.mxl", "-o", "m.c")
    assert (rube.folder / "m.c").read_bytes().isascii()
    assert build_and_run(rube).stderr == rube("run", "a??*.mxl").stderr != ""


def test_c_that_does_not_fit_is_not_run(rube):
    rube("convert", rube.write(COUNTER), "-o", "m.c")
    source = rube.folder / "m.c"
    source.write_text(source.read_text().replace('value=\\"3\\"', 'value=\\"5\\"'))
    done = build_and_run(rube)
    assert "convert it again" in done.stderr
    assert ["var.x.final", "10"] in map(str.split, done.stdout.splitlines())
