"""Checks that each layer of the C includes only what it may: layers.py ROOT

docs/architecture.md gives the reasons.
"""
import re
import sys
from pathlib import Path
from typing import Iterator

# From the bottom up. A layer may include those on its own level and below.
LEVELS = [{"base"}, {"expr", "solver"}, {"kernel"}, {"blocks"}, {"fmi"}, {"native"}, {"dxl", "ext"},
          {"front", "scene", "study"}, {"api", "exporters"}]
LEVEL = {layer: level for level, layers in enumerate(LEVELS) for layer in layers}
UNKNOWN_TO = {"exporters": {"blocks", "ext"}}
# These go into FMUs.
STANDING_ALONE = {layer for layer, level in LEVEL.items() if level <= LEVEL["fmi"]}
STANDARD_C = set("""assert complex ctype errno fenv float inttypes limits locale math setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string time""".split())


def objection(layer: str, header: str, is_ours: bool) -> str | None:
    other = header.split("/")[0]
    if not is_ours:
        is_foreign = layer in STANDING_ALONE and header.removesuffix(".h") not in STANDARD_C
        return "may use only standard C" if is_foreign else None
    if other in (layer, "rube.h"):
        return None
    if layer == "cli":
        return "may use only rube.h"
    if layer not in LEVEL or other not in LEVEL:
        return "and what it includes must be listed in tools/layers.py"
    if LEVEL[other] > LEVEL[layer]:
        return f"lies below {other}"
    return f"must know nothing of {other}" if other in UNKNOWN_TO.get(layer, ()) else None


def faults(root: Path) -> Iterator[str]:
    for folder in root / "cli", root / "exporters", *sorted((root / "engine").glob("*")):
        for path in sorted(folder.rglob("*.[ch]")):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                match = re.match(r'\s*#\s*include\s*([<"])([^>"]+)', line)
                reason = match and objection(folder.name, match[2], match[1] == '"')
                if reason:
                    yield f"{path.relative_to(root)}:{number}: error: {folder.name} {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or None)
