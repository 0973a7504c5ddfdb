"""The README and the docs say what is so: their examples run, and print what is shown.

Each page gets a folder, with rube installed and on the PATH. A fenced <mxl name="NAME"> becomes
NAME.mxl there, a C program example.c, and any other block the file that its first comment names.
Each '$ ' line of a console block is run in turn, and must print the lines below it, in which '...'
stands for any number of lines. Of the blocks that are left, XML must be valid within a model, and
JSON must have the members of real tracks. test_docs_complete.py looks at those of sh.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from manual import PAGES, blocks, fenced, for_pages
from support import BINARY, ROOT, need, tool


def models(page):
    texts = [text for text in fenced(page, "xml") if text.startswith("<mxl")]
    return {f"{ET.fromstring(text).get('name', number)}.mxl": text
            for number, text in enumerate(texts)}


def file_name(language, text):
    if language == "c":
        return "example.c" if "int main(" in text else None
    comment = re.match(r"(?:<!--|#|\*) (\S+)", text)
    return comment[1] if comment and language not in ("sh", "text") else None


def files(page):
    return {name: text for language, text in blocks(page) if (name := file_name(language, text))}


def fragments(page):
    return [text for text in fenced(page, "xml") if not text.startswith(("<mxl", "<!--"))]


def commands(page):
    for block in fenced(page, "console"):
        yield from re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)


def matches(shown, printed):
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n"
                      for line in shown.splitlines())
    return re.fullmatch(pattern, printed)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Installs the build under test as it stands, without building it again."""
    prefix, build = tmp_path_factory.mktemp("prefix"), BINARY.parent
    variables = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    subprocess.run([need("make"), "install", f"BUILD={build}", f"PREFIX={prefix}", "DESTDIR=",
                    *(f"-o{build / name}" for name in ("rube", "librube.a", "librube.so"))],
                   cwd=ROOT, env=variables, check=True)
    return variables | {"PATH": f"{prefix}/bin:{variables['PATH']}",
                        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}


@for_pages([page for page in PAGES if models(page) or any(commands(page))])
def test_examples_run_as_shown(page, rube, environment):
    for folder in "models", "schemas", "xslt":
        shutil.copytree(ROOT / folder, rube.folder / folder)
    for name, text in files(page).items():
        (rube.folder / name).write_text(text, encoding="utf-8")
    for name, text in models(page).items():
        (rube.folder / name).write_text(text, encoding="utf-8")
        if not any(f"rube run {name}" in command for command, _ in commands(page)):
            assert ": warning: " not in rube("run", name).stderr

    for command, shown in commands(page):
        program = command.split()[0]
        if program != "rube" and not program.startswith("./"):
            need(program)
        if program == "cc":  # a sanitized library needs its run-time
            command += f" -Wall -Wextra -Werror {os.environ.get('RUBE_CFLAGS', '')}"
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=rube.folder,
                              env=environment, encoding="utf-8", timeout=120,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        assert matches(shown, done.stdout), f"$ {command}\n{done.stdout}"
        assert done.returncode == (1 if ": error: " in shown else 0), command

    for kept in re.findall(r"\]\((screenshots/.*?\.svg)\)", page.read_text(encoding="utf-8")):
        made = rube.folder / os.path.basename(kept)
        assert made.read_bytes() == (page.parent / kept).read_bytes(), f"copy {made} to docs/{kept}"


@for_pages([page for page in PAGES if fragments(page)])
def test_fragments_are_valid_within_a_model(page, tmp_path):
    text = "".join(fragments(page))
    (tmp_path / "m.mxl").write_text(f'<mxl xmlns="urn:rube:mxl:1">{text}</mxl>', encoding="utf-8")
    tool("xmllint", "--noout", "--schema", ROOT / "schemas/mxl.xsd", "m.mxl", folder=tmp_path)


def test_the_tracks_that_are_shown_have_the_members_of_real_ones(rube):
    shown, = map(json.loads, fenced("docs/formats.md", "json"))
    real = json.loads(rube("run", ROOT / "models/engine/engine.mxl", "-o", "tracks:-").stdout)
    assert shown.keys() == real.keys() and shown["version"] == real["version"]
    assert shown["tracks"][0].keys() in [track.keys() for track in real["tracks"]]


def test_no_example_is_left_untried():
    """A block of text is no example, but a picture or a listing."""
    def is_tried(page, language, text):
        if name := file_name(language, text):
            user = {"Makefile": "make", "build.ninja": "ninja"}.get(name, name)
            return any(user in text for text in fenced(page, "console") + fragments(page)
                       + list(models(page).values()))
        return language in ("console", "xml", "sh", "text") or (language, page.name) == (
            "json", "formats.md")

    assert [(page.name, text) for page in PAGES for language, text in blocks(page)
            if not is_tried(page, language, text)] == []


@pytest.mark.repetitive(keep=0)
def test_the_gallery_is_current(tmp_path):
    tool(sys.executable, ROOT / "tools/gallery.py", BINARY, tmp_path, folder=tmp_path)
    made, kept = ({path.name: path.read_bytes()
                   for path in [folder / "gallery.md", *folder.glob("pictures/*")]}
                  for folder in (tmp_path, ROOT / "docs"))
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert stale == [], "run 'make gallery'"
    assert sum(map(len, kept.values())) < 2_500_000
