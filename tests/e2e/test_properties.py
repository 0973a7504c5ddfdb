"""What holds for any model, tried on random ones. RUBE_SEEDS=0:500 tries more of them."""
import json
import os
import re

import pytest

from multimodels import FORMALISMS, multimodel

SEEDS = range(*map(int, os.environ.get("RUBE_SEEDS", "0:6").split(":")))
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg"><circle id="dot" r="5"/></svg>'


def outcome(rube, model, *outputs):
    """All that a run gives, but for warnings, which name the file."""
    done = rube("run", model, "--format", "json", "-o", "run.csv", *outputs)
    printed = [line for line in done.stderr.splitlines() if line.startswith("[")]
    return json.loads(done.stdout), printed, (rube.folder / "run.csv").read_text()


def test_the_models_have_every_formalism():
    models = "".join(map(multimodel, SEEDS))
    assert set(FORMALISMS) <= set(re.findall(r"<(\w+)", models))


@pytest.mark.repetitive(keep=2)
@pytest.mark.parametrize("seed", SEEDS)
def test_a_model_runs_the_same_after_each_round_trip(rube, seed):
    (rube.folder / "m.mxl").write_text(multimodel(seed), encoding="utf-8")
    (rube.folder / "drawing.svg").write_text(DRAWING)
    expected = outcome(rube, "m.mxl", "-o", "run.rec", "-o", "live.svg")
    assert expected[0]["statistics"]["clock"] == 8

    rube("convert", "m.mxl", "-o", "again.mxl")
    rube("convert", "m.mxl", "-o", "m.dxl")
    rube("merge", "m.mxl", "drawing.svg", "-o", "merged.svg")
    for model in ("again.mxl", "m.dxl", "merged.svg"):
        assert outcome(rube, model) == expected, model
    again = (rube.folder / "again.mxl").read_text(encoding="utf-8")
    assert rube("convert", "again.mxl", "-o", "mxl:-").stdout == again

    rube("animate", "m.mxl", "run.rec", "-o", "replayed.csv", "-o", "replayed.svg")
    assert (rube.folder / "replayed.csv").read_text() == expected[2]
    assert (rube.folder / "replayed.svg").read_bytes() == (rube.folder / "live.svg").read_bytes()
