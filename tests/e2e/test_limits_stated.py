"""Each figure in the tables of docs/limits.md is that of the constant which enforces it."""
import re

from support import ROOT

# The start of a row, and a constant for each of its figures. Files are in engine/ or exporters/.
CONSTANTS = {
    "A file or a pipe": "base/file.c largest_file",
    "A data file": "front/reach.h MOST_MEGABYTES_OF_DATA",
    "What a gzip file": "front/xml_parse.c LARGEST_UNPACKED",
    "Nesting of XML": "front/xml_parse.c DEEPEST_NESTING",
    "Imports within": "front/imports.c DEEPEST_IMPORTS",
    "References to models": "front/references.c DEEPEST_REFERENCES",
    "What repeated references": "front/references.c MOST_ELEMENTS_REPEATED",
    "Components in a line": "front/inheritance.c LONGEST_LINEAGE",
    "A model with its components": "front/components.c MOST_ELEMENTS DEEPEST_EXPANSION",
    "A model with its arrays": "kernel/build/copies.c MOST_ITEMS",
    "Nesting in code": "expr/parser.c DEEPEST",
    "A GPSS expression": "front/gpss/expression.c MOST_FACTORS DEEPEST",
    "GPSS files": "front/gpss/*.c MOST_FILES DEEPEST_INCLUDE",
    "SCXML charts": "front/exchange/scxml/references.c MOST_CHARTS DEEPEST_CHARTS MOST_MEGABYTES",
    "XMILE files": "front/exchange/xmile/files.c MOST_FILES",
    "XMILE arrays": "front/exchange/xmile/reader.h MOST_DIMENSIONS MOST_QUANTITIES",
    "Nesting in an XMILE": "front/exchange/xmile/equation.c DEEPEST_NESTING",
    "A glTF scene": "front/gltf/*.c MOST_ELEMENTS DEEPEST_NODE MOST_MEGABYTES",
    "A file that a [stylesheet]": "front/pass/sandbox.c MOST_MEGABYTES",
    "An FMU, unpacked": "ext/fmu/archive.c MOST_ENTRIES MOST_MEGABYTES MOST_MEGABYTES_READ",
    "Ports and parameters of an FMU": "front/fmu/variables.c MOST_VALUES",
    "A line for": "../cli/session.c LONGEST_LINE",
    "Items in an array": "blocks/library.c LARGEST_ARRAY",
    "Cells of a GPSS": "blocks/gpss/*.c LARGEST_MATRIX LARGEST_TABLE",
    "A joined string": "expr/*.c LONGEST_STRING",
    "All strings": "expr/*.c MOST_STRING_MEGABYTES",
    "Function calls": "expr/*.[ch] DEEPEST_CALLS",
    "Repetitions": "expr/*.[ch] MOST_LAPS",
    "Events, messages": "kernel/*.[ch] MOST_STEPS_AT_ONCE",
    "Messages that code": "kernel/build/*.c MOST_UNDELIVERED",
    "Ports that one message": "kernel/build/*.c LONGEST_ROUTE",
    "Tokens alive": "kernel/tokens.h TOKEN_PLACES",
    "Units of a": "blocks/queueing/*.c MOST_UNITS",
    "Entries in an event": "blocks/eventgraph/*.c MOST_ENTRIES",
    "Entities of a GPSS": "blocks/gpss/*.c MOST_ENTITIES",
    "Memory of all [JavaScript]": "ext/javascript/heap.h MOST_HEAP_MEGABYTES",
    "Steps of one piece": "ext/javascript/heap.h MOST_MILLION_STEPS",
    "Delayed events": "ext/javascript/delays.c MOST_TIME_OUTS",
    "Scenarios of a sweep": "study/sweep/design.h MOST_SCENARIOS",
    "Sampled rows": "table.c MOST_SAMPLES",
    "Automatic layout": "layout/*.h MOST_LAID_OUT",
    "Frames of a video": "video/*.c MOST_FRAMES",
    "A scene as": "gltf/tree.c MOST_NODES DEEPEST_GROUP",
    "[Entities]": "entities/*.c MOST_ACTORS",
    "Waypoints": "entities/*.c MOST_WAYPOINTS",
}
# The first is libxslt's, and the second the default of an option.
WITHOUT_A_CONSTANT = ["A stylesheet's templates", "Changes in an animation"]
UNITS = {"": 1, "million": 10 ** 6, "MiB": 2 ** 20, "GiB": 2 ** 30}


def constant(pattern, name):
    code = "".join(path.read_text() for top in ("engine", "exporters")
                   for path in (ROOT / top).glob(pattern))
    formulas = re.findall(rf"(?:\b{name} =|#define {name}) (?:\(size_t\))?(\d[\d.*< ]*)", code)
    assert len(set(formulas)) == 1, name
    value = eval(formulas[0]) * (10 ** 6 if "MILLION" in name else 1)
    return value if value < 10 ** 7 or value == 2 ** 30 else value // 10 ** 6 * 10 ** 6


def test_the_figures_are_those_of_the_code():
    bounds = (ROOT / "docs/limits.md").read_text().split("## Bounds")[1].split("\n## ")[0]
    stated = {}
    for what, most in re.findall(r"^\| ([^|]+) \| (?!At most)([^|]+) \|", bounds, re.MULTILINE):
        (row,) = [start for start in [*CONSTANTS, *WITHOUT_A_CONSTANT] if what.startswith(start)]
        stated[row] = [int(digits.replace(",", "")) * UNITS[unit]
                       for digits, unit in re.findall(r"(\d[\d,]*) ?(million|[MG]iB|)", most)]
    for row, place in CONSTANTS.items():
        pattern, *names = place.split()
        assert stated[row] == [constant(pattern, name) for name in names], row
