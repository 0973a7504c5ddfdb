"""Past a limit there is a refusal, within the time and the memory that `ulimit` leaves."""
import os
import re
import resource
import subprocess
import zlib

import pytest

from support import IS_SANITIZED, ulimit

GIB = 2 ** 30
LAUGHS = "".join(f'<!ENTITY e{i} "{f"&e{i - 1};" * 10 if i else "ha"}">' for i in range(12))


def refusal(rube, call, gib=1, **options):
    """A sanitizer needs all the address space, and more time."""
    limits = {resource.RLIMIT_CPU: 60} if IS_SANITIZED else {
        resource.RLIMIT_CPU: 20, resource.RLIMIT_AS: gib * GIB}
    return rube(*call.split(), status=(1, 2), preexec_fn=ulimit(limits), **options).stderr


@pytest.mark.parametrize("name, body, call", [
    ("x", "", "check x"),
    ("x", '<import href="x"/>', "check m.mxl"),
    ("x", '<fbm><block id="b" href="x"/></fbm>', "check m.mxl"),
    ("x", '<fbm><csv id="c" href="x"/></fbm>', "check m.mxl"),
    ("x.fmu", '<fbm><fmu id="f" href="x.fmu"/></fbm>', "check m.mxl"),
    ("x.svg", '<scene href="x.svg"/>', "check m.mxl"),
    ("x.glb", '<scene href="x.glb"/>', "check m.mxl"),
    ("x.svg", "", "merge m.mxl x.svg -o o.svg"),
    ("x.svg", "", "run m.mxl --theme x.svg -o o.svg"),
    ("x", "", "run m.mxl --input x"),
    ("x", "", "sweep m.mxl --scenarios x"),
    ("x", "", "convert m.mxl --xslt x -o o.mxl"),
    ("x.txt", "", "check m.gps"),
])
def test_a_huge_file_is_refused_unread(rube, name, body, call):
    rube.write(body)
    (rube.folder / "m.gps").write_text(' GENERATE 1\n TERMINATE 1\n INCLUDE "x.txt"\n')
    with open(rube.folder / name, "wb") as sparse:
        sparse.truncate(3 * GIB)
    assert re.search("larger than (1 GiB|1074 MB)", refusal(rube, call))


@pytest.mark.repetitive(keep=0)
def test_an_endless_pipe(rube):
    with subprocess.Popen(["cat", "/dev/zero"], stdout=subprocess.PIPE) as source:
        said = refusal(rube, "check -", gib=3, stdin=source.stdout)
        source.kill()
    assert "larger than 1 GiB" in said


@pytest.mark.parametrize("call, complaint", [
    ("animate m.mxl /dev/zero -o a.csv", "/dev/zero"),
    ("debug m.mxl", "longer than 1 MiB"),
    ("explain m.mxl", "longer than 1 MiB"),
])
def test_endless_input_to_what_reads_bit_by_bit(rube, call, complaint):
    rube.write("")
    with open("/dev/zero", "rb") as zeros:
        assert complaint in refusal(rube, call, stdin=zeros)
    assert os.listdir(rube.folder) == ["m.mxl"]


@pytest.mark.repetitive(keep=0)
def test_a_gzip_bomb(rube):
    """After a full flush, each block of deflated data stands by itself."""
    packer = zlib.compressobj(wbits=31)
    head, block = (packer.compress(b" " * 2 ** 20) + packer.flush(zlib.Z_FULL_FLUSH)
                   for _ in range(2))
    (rube.folder / "x.svgz").write_bytes(head + block * 5000)
    assert "larger than 1 GiB" in refusal(rube, "check x.svgz")


ROOTS = {"mxl": ("mxl", "", "title"), "dxl": ("dxl", "urn:rube:dxl:1", "block"),
         "svg": ("svg", "http://www.w3.org/2000/svg", "g"), "x3d": ("X3D", "", "Group"),
         "scxml": ("scxml", "http://www.w3.org/2005/07/scxml", "state"),
         "pnml": ("pnml", "http://www.pnml.org/version-2009/grammar/pnml", "page"),
         "xmile": ("xmile", "http://docs.oasis-open.org/xmile/ns/XMILE/v1.0", "model")}


@pytest.mark.repetitive(keep=6)
@pytest.mark.parametrize("kind", ROOTS)
@pytest.mark.parametrize("bomb", ["nesting", "text", "attribute"])
def test_xml_bombs(rube, kind, bomb):
    root, space, child = ROOTS[kind]
    content = {"nesting": f'<{child} id="a">' * 100000 + f"</{child}>" * 100000,
               "text": f"<{child}>&e11;</{child}>", "attribute": f'<{child} id="&e11;"/>'}[bomb]
    (rube.folder / "x").write_text(
        f'<!DOCTYPE {root} [{LAUGHS}]><{root} xmlns="{space}">{content}</{root}>')
    nesting = "cannot stand in" if kind == "dxl" else "deep"  # DXL is flat
    assert (nesting if bomb == "nesting" else "entit") in refusal(rube, "check x").lower()


@pytest.mark.parametrize("body, complaint", [
    ('<var name="a" size="10000001"/>', "from 1 to 10000000"),
    ('<component id="C"/><fbm><use id="u" component="C" count="1e9"/></fbm>', "5000000"),
    (f"<script>print({'(' * 201}1{')' * 201})</script>", "more than 200"),
    ('<fbm><server id="s" count="1000001" time="1"/></fbm>', "1000000"),
    ('<fsm><state id="A"/><transition from="A" to="A" after="0"/></fsm><simulation end="1"/>',
     "clock stands still"),
], ids=["array", "instances", "code", "units", "instant"])
def test_a_model_past_a_bound(rube, body, complaint):
    assert complaint in refusal(rube, f"run {rube.write(body)}")


@pytest.mark.repetitive(keep=0)
@pytest.mark.parametrize("link", ['<import href="{}"/>', '<fbm><block id="b" href="{}"/></fbm>'])
def test_a_long_chain_of_files(rube, link):
    for i in range(150):
        rube.write(link.format(f"{i + 1}.mxl"), f"{i}.mxl")
    assert "nested more than 100 deep" in refusal(rube, "check 0.mxl")


def test_a_template_that_calls_itself(rube):
    (rube.folder / "p.xsl").write_text("""
        <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:template match="/" name="t"><xsl:call-template name="t"/></xsl:template>
        </xsl:stylesheet>""")
    assert "too deeply" in refusal(rube, f"convert {rube.write('')} --xslt p.xsl -o o.mxl")
