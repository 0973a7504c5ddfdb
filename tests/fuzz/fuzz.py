"""Give each target of libFuzzer its seeds, and run it for a while.

usage: fuzz.py RUBE FOLDER SECONDS TARGET...

A target's corpus is kept in FOLDER/TARGET, and grows from run to run. So is an input that has
failed: `../fuzz_TARGET crash-...` in that folder shows the fault again.
"""
import base64
import hashlib
import json
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
STORED = ROOT / "tests" / "compatibility"
LONGEST = 24_000

Seeds = Iterator[bytes]


def files(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for folder in ("models", "library", "tests")
                  for path in (ROOT / folder).rglob(pattern))


def contents(*patterns: str) -> Seeds:
    return (path.read_bytes() for path in files(*patterns))


def elements(*patterns: str) -> Iterator[ElementTree.Element]:
    for path in files(*patterns):
        yield from ElementTree.parse(path).iter()


def attributes(pattern: str, *names: str) -> Seeds:
    return (element.attrib[name].encode() for element in elements(pattern)
            for name in names if name in element.attrib)


def texts(pattern: str, *tags: str) -> Seeds:
    return (element.text.encode() for element in elements(pattern)
            if element.text and element.tag.split("}")[-1] in tags)


def expression(_: str) -> Seeds:
    yield from texts("*.mxl", "script", "function", "process", "activity", "entry")
    yield from (b"x = " + value for value in attributes("*.mxl", "value", "when", "if", "after"))
    yield b"for (var i = 0; i < 3; i++) { a[i] += x > 1 ? -i : min(x, 2) ^ 2; if (i) break; }"
    yield b"var b = [1, 2]; while (not (s == 'a')) s = s + b[x % 2]; print(s, sum(a), time)"


def rtf(_: str) -> Seeds:
    yield from (program for program in contents("*.gps") if b"{\\rtf" in program)
    yield (rb"{\rtf1\ansi\ansicpg1251\deff0{\fonttbl{\f0\fcharset204 A;}{\f1\fcharset128 B;}}"
           rb"{\*\generator x;}\uc1\f0 GENERATE 1 ;\'e0\u1078?\tab\{\par{\f1\'82\'a0}\bin2 ab"
           rb"\u-10179?\u-8704?\line TERMINATE 1\par}")


def gpss(rube: str) -> Seeds:
    yield from contents("*.gps")
    yield from rtf(rube)
    for page in sorted((ROOT / "docs").glob("gpss*.md")):
        yield from re.findall(rb"```gpss\w*\n(.*?)```", page.read_bytes(), re.S)


def gltf(_: str) -> Seeds:
    """Each .glb also as JSON, whose length may change."""
    for asset in contents("*.glb"):
        yield asset
        size, = struct.unpack_from("<I", asset, 12)
        document = json.loads(asset[20:20 + size])
        for buffer in document.get("buffers", []):
            buffer["uri"] = ("data:application/octet-stream;base64," +
                             base64.b64encode(asset[28 + size:]).decode())
        yield json.dumps(document, separators=(",", ":")).encode()


def csv(_: str) -> Seeds:
    yield from contents("*.csv")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        yield 'Größe\r\n\r\ntime;port;value\r\n1,5;"a;""b";1.000,5\r\n# no\r\n2;\'=x;3%\r\n' \
            .encode(encoding)
    yield b"sep=\t\ntime\tvalue\n1\t1e3\n"


def dxl(rube: str) -> Seeds:
    """Without origins, which are most of the text."""
    for model in files("*.mxl"):
        done = subprocess.run([rube, "convert", model, "-o", "dxl:-"], capture_output=True)
        yield re.sub(rb' origin="[^"]*"', b"", done.stdout)


SEEDS: dict[str, Callable[[str], Seeds]] = {
    "csv": csv, "dxl": dxl, "expression": expression, "gltf": gltf, "gpss": gpss, "rtf": rtf,
    "javascript": lambda _: (path.read_bytes()[:2000]
                             for path in sorted((ROOT / "engine").rglob("*.js"))),
    "path": lambda _: attributes("*.svg", "d", "transform", "width"),
    "recording": lambda _: contents("*.rec"),
    "xmile": lambda _: texts("*.xmile", "eqn"),
}


def fuzz(rube: str, folder: Path, seconds: str, target: str) -> bool:
    corpus = folder / target / "corpus"
    if not corpus.exists():
        corpus.mkdir(parents=True)
        for seed in SEEDS[target](rube):
            if len(seed) <= LONGEST:
                (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    shutil.copy(STORED / "plant.dxl", corpus.parent / "model.dxl")
    done = subprocess.run(
        [folder / f"fuzz_{target}", "corpus", f"-max_total_time={seconds}", "-timeout=20",
         "-verbosity=0", "-print_final_stats=1"],
        cwd=corpus.parent, stderr=subprocess.PIPE, encoding="utf-8", errors="replace")
    tried = re.search(r"number_of_executed_units: (\d+)", done.stderr)
    if done.returncode != 0 or not tried:
        print(f"{done.stderr}{target}: failed in {corpus.parent}", flush=True)
        return False
    print(f"{target}: no fault in {int(tried[1]):,} inputs", flush=True)
    return True


if __name__ == "__main__":
    command, place, duration, *targets = sys.argv[1:]
    sys.exit(not all([fuzz(command, Path(place).resolve(), duration, name) for name in targets]))
