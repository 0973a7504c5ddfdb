"""The manual names all that the product has and nothing else, and its links lead somewhere.

What needs the library's own tables, such as the kinds of DXL, is in tests/unit/test_manual.c.
"""
import functools
import re
import sys
import xml.etree.ElementTree as ET

import pytest

from manual import PAGES, fenced, prose_of, text_of
from support import BINARY, ROOT, tool


def unnamed(names, *pages):
    text = "".join(text_of(f"docs/{page}.md") for page in pages)
    assert names
    return sorted(name for name in names if not re.search(rf"[`<][^`\n]*\b{name}\b(?!-)", text))


def declared(node, kind):
    return {found.get("name") for found in node.iterfind(f".//{{*}}{kind}[@name]")}


def schema(name):
    return ET.parse(ROOT / f"schemas/{name}.xsd").getroot()


@functools.cache
def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_links_lead_to_files_and_headings():
    links = [(page, link) for page in PAGES
             for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))]
    assert links
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_the_contents_list_every_page():
    contents = text_of("docs/README.md")
    pages = {page.name for page in PAGES} - {"README.md"}
    assert sorted(name for name in pages if f"({name})" not in contents) == []


# ---- Languages ---------------------------------------------------------------------------------

def test_the_reference_of_mxl_is_current(tmp_path):
    tool(sys.executable, ROOT / "tools/reference.py", ROOT / "schemas/mxl.xsd", "page.md",
         folder=tmp_path)
    made = text_of(tmp_path / "page.md")
    assert made == text_of("docs/mxl-reference.md"), "run 'make reference'"


def test_the_reference_of_mxl_leaves_nothing_out():
    parts = [path.stem for path in ROOT.glob("schemas/*.xsd")
             if schema(path.stem).get("targetNamespace") == "urn:rube:mxl:1"]
    elements = set().union(*(declared(schema(part), "element") for part in parts))
    attributes = set().union(*(declared(schema(part), "attribute") for part in parts))
    text = text_of("docs/mxl-reference.md")
    assert set(re.findall(r"^### (\S+)", text, re.M)) == elements
    assert set(re.findall(r"^\| \**`(.*?)`", text, re.M)) | {"origin"} == attributes


@pytest.mark.parametrize("name, pages", [
    ("mxl", "mxl scenes instruments entities x3d javascript sweeps"),
    ("gpss", "gpss gpss-positions"),
    ("diagram", "positions"),
    ("dxl", "dxl"),
])
def test_every_element_is_explained(name, pages):
    assert unnamed(declared(schema(name), "element"), *pages.split()) == []


@pytest.mark.parametrize("name, pages", [
    ("gpss", "gpss gpss-positions"), ("diagram", "positions"), ("dxl", "dxl")])
def test_every_attribute_is_explained(name, pages):
    names = declared(schema(name), "attribute") - {"label", "href"}  # reading sets the second
    assert unnamed(names, *pages.split()) == []


def test_every_attribute_of_a_scene_is_explained():
    entries = dict(re.findall(r"^### (.*)\n((?:(?!#).*\n)*)", text_of("docs/mxl-reference.md"),
                              re.M))
    names = {name for entry in entries.values() if "Stands in [scene]" in entry
             for name in re.findall(r"^\| \**`(.*?)`", entry, re.M)}
    assert unnamed(names, "scenes", "instruments", "entities", "positions", "x3d") == []


# ---- Commands ----------------------------------------------------------------------------------

@pytest.fixture(scope="module")
def options():
    """Those of each command, by its help."""
    def help_of(*command):
        return tool(BINARY, *command, "--help", folder=ROOT, encoding="utf-8")

    return {name: set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", help_of(name), re.M))
            for name in re.findall(r"^  (\w+) ", help_of(), re.M)}


def test_every_command_and_option_is_described(options):
    text = text_of("docs/cli.md")
    assert set(re.findall(r"^\| `rube (\w+)", text, re.M)) == set(options)
    described = {name: set() for name in options}
    for first, second in re.findall(r"^\| (`-.*?) \| (.*?) \|", text, re.M):
        listed = set(re.findall(r"`(\w+)`", second))
        for name in set(options) - listed if second.startswith("all") else listed:
            described[name].update(re.findall(r"--[a-z-]+", first))
    assert described == options


def quoted_commands():
    """Those that cannot be run here, since they install, wait, or need the reader's own files."""
    for page in PAGES:
        lines = [line for text in fenced(page, "sh") for line in text.splitlines()]
        for command in lines + re.findall(r"`([^`]+)`", prose_of(page)):
            yield page.name, command.partition(" #")[0]


def test_quoted_commands_have_the_options_that_they_are_given(options):
    others = "rube results", "rube journal 1 A B C"  # a text block in Blender, and a file's header
    calls = [(page, *call.groups()) for page, command in quoted_commands()
             if (call := re.match(r"(?:[a-z].* )?rube ([a-z]+)(.*)", command))
             and command not in others]
    assert calls
    assert [(page, name, rest) for page, name, rest in calls if name not in options
            or not set(re.findall(r"--[a-z-]+", rest)) <= options[name] | {"--help"}] == []


def test_quoted_targets_are_in_the_makefile():
    rules = text_of("Makefile")
    rules += "".join(map(text_of, re.findall(r"^include (.*)", rules, re.M)))
    phony = " ".join(re.findall(r"^(?:\.PHONY:|SETUPS :=)(.*)", rules, re.M)).split()
    targets = [(page, word) for page, command in quoted_commands()
               if (call := re.match(r"(?:sudo )?make((?: [a-z][\w-]*)+)", command))
               for word in call[1].split()]
    assert targets and [(page, word) for page, word in targets if word not in phony] == []


# ---- The C library -----------------------------------------------------------------------------

def test_every_function_of_the_library_is_described():
    header = re.sub(r"/\*.*?\*/", "", text_of("include/rube.h"), flags=re.S)
    functions = set(re.findall(r"^(?!typedef)\w.*?\b(rube_\w+)\(", header, re.M))
    # Of a _free function, the page's table of objects names the type.
    assert unnamed({name.removesuffix("_free") for name in functions}, "library") == []


def test_the_names_of_the_library_that_pages_quote_exist():
    names = set(re.findall(r"rube_\w+", text_of("include/rube.h")))
    objects = "|".join(name.removesuffix("free") for name in names if name.endswith("_free"))
    quoted = {name for page in PAGES for name in re.findall(rf"`((?:{objects})\w+)", text_of(page))}
    assert quoted and quoted - names == set()
