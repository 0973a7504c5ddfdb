"""The check of the layers, which `make lint` runs on the sources, finds each kind of breach."""

import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.repetitive(keep=0)
@pytest.mark.parametrize("path, header, complaint", [
    ("engine/kernel/a.c", '"base/text.h"', ""),
    ("engine/kernel/a.c", '"blocks/kinds.h"', "kernel lies below blocks"),
    ("engine/blocks/gpss/a.h", "<unistd.h>", "blocks may use only standard C"),
    ("exporters/a.c", '"blocks/kinds.h"', "exporters must know nothing of blocks"),
    ("cli/a.c", '"base/text.h"', "cli may use only rube.h"),
    ("engine/new/a.c", '"base/text.h"', "must be listed"),
])
def test_breaches_are_named(tmp_path, path, header, complaint):
    (tmp_path / path).parent.mkdir(parents=True)
    (tmp_path / path).write_text(f"\n#include {header}\n")
    done = subprocess.run([sys.executable, ROOT / "tools/layers.py", tmp_path], text=True,
                          capture_output=True)
    assert done.returncode == bool(complaint) and complaint in done.stderr
    assert done.stderr.startswith(f"{path}:2: error: " if complaint else "")
