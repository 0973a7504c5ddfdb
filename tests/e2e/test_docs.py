"""The README and the docs say what is so: their examples run, and print what is shown.

Each page gets a folder, with rube installed and on the PATH. A fenced <mxl name="NAME"> becomes
NAME.mxl there, a C program example.c, and other XML the file that its first comment names. Each
'$ ' line of a console block is run in turn, and must print the lines below it, in which '...'
stands for any number of lines.
"""
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET

import pytest

from support import BINARY, ROOT, need, tool

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text_of(page), re.M | re.S)


def models(page):
    texts = [text for text in fenced(page, "xml") if text.startswith("<mxl")]
    return {f"{ET.fromstring(text).get('name', number)}.mxl": text
            for number, text in enumerate(texts)}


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
                    "-o", build / "rube", "-o", build / "librube.a"],
                   cwd=ROOT, env=variables, check=True)
    return variables | {"PATH": f"{prefix}/bin:{variables['PATH']}",
                        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}


@pytest.mark.parametrize("page", [page for page in PAGES if models(page) or any(commands(page))],
                         ids=lambda page: page.name)
def test_examples_run_as_shown(page, rube, environment):
    for folder in "models", "schemas", "xslt":
        shutil.copytree(ROOT / folder, rube.folder / folder)
    for text in fenced(page, "c"):
        if "int main(" in text:
            (rube.folder / "example.c").write_text(text, encoding="utf-8")
    for text in fenced(page, "xslt") + fenced(page, "xml"):
        if text.startswith("<!--"):
            (rube.folder / text.split()[1]).write_text(text, encoding="utf-8")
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


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_contents_list_every_page():
    contents = text_of("docs/README.md")
    pages = {page.name for page in PAGES} - {"README.md"}
    assert sorted(name for name in pages if f"({name})" not in contents) == []


@pytest.mark.repetitive(keep=0)
def test_the_gallery_is_current(tmp_path):
    tool(sys.executable, ROOT / "tools/gallery.py", BINARY, tmp_path, folder=tmp_path)
    made, kept = ({path.name: path.read_bytes()
                   for path in [folder / "gallery.md", *folder.glob("pictures/*")]}
                  for folder in (tmp_path, ROOT / "docs"))
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert stale == [], "run 'make gallery'"
    assert sum(map(len, kept.values())) < 2_500_000


def test_every_element_of_mxl_is_described():
    schema = ET.parse(ROOT / "schemas/mxl.xsd").getroot()
    names = [element.get("name") for element in schema.findall("{*}element")]
    pages = "mxl", "scenes", "instruments", "entities", "gpss-positions", "x3d", "javascript"
    text = "".join(text_of(f"docs/{page}.md") for page in pages)
    assert names and [name for name in names if not re.search(rf"[`<]{name}\b", text)] == []


def test_every_command_and_option_is_described(rube):
    names = re.findall(r"^  (\w+) ", rube("--help").stdout, re.M)
    options = {option for name in names
               for option in re.findall(r"--[a-z-]+", rube(name, "--help").stdout)}
    wanted = [f"rube {name}" for name in names] + sorted(options)
    assert options and [word for word in wanted if word not in text_of("docs/cli.md")] == []
