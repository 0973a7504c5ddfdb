"""Makes the reference of MXL from its schemas: reference.py SCHEMA PAGE"""
import collections
import sys
import textwrap
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

XS = "{http://www.w3.org/2001/XMLSchema}"
OPENING = """\
# Reference of MXL

Every element and attribute. [MXL](mxl.md) explains how they work together. Required attributes are
in bold, and children may come in any order. A name that means several things has an entry for each
place where it can stand. `make reference` writes this page from [the schemas](../schemas/).

Every element may also have attributes of other namespaces, and `origin`: where it was written, as
`file:line:column`. Reading a model adds that, and messages point there."""
EVERYWHERE = "origin"
BUILT_IN = {"xs:string": "text", "xs:double": "number", "xs:decimal": "number",
            "xs:unsignedLong": "whole number", "xs:nonNegativeInteger": "whole number",
            "xs:unsignedInt": "whole number", "xs:positiveInteger": "whole number from 1"}


def paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False)


def documentation(node: ET.Element) -> str:
    text = " ".join(node.findtext(f"{XS}annotation/{XS}documentation", "").split())
    if not text:
        raise ValueError(f"'{node.get('name')}' has no documentation")
    for sign in "\\*<|":
        text = text.replace(sign, "\\" + sign)
    return text


def choices(simple_type: ET.Element) -> list[str]:
    return [node.attrib["value"] for node in simple_type.iter(f"{XS}enumeration")]


def table(head: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [head, *rows]]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


class Schema:
    """The definitions of a schema and of those that it includes, by their kind and name."""

    def __init__(self, path: Path) -> None:
        includes = ET.parse(path).findall(f"{XS}include")
        paths = [path, *(path.parent / node.attrib["schemaLocation"] for node in includes)]
        self.definitions = {(node.tag.removeprefix(XS), node.attrib["name"]): node
                            for file in paths for node in ET.parse(file).getroot()
                            if "name" in node.attrib}

    def parts(self, node: ET.Element, kind: str) -> Iterator[ET.Element]:
        """The attributes or the child elements of an element, through all groups and types."""
        named_type = self.definitions.get(("complexType", node.get("type", "")))
        if named_type is not None:
            node = named_type
        for child in node:
            tag = child.tag.removeprefix(XS)
            target = self.definitions[tag, child.attrib["ref"]] if "ref" in child.attrib else child
            if tag == kind:
                yield target
            elif tag not in ("element", "attribute", "annotation"):
                yield from self.parts(target, kind)


class Reference:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.parents: dict[ET.Element, list[ET.Element]] = {}
        self.types: set[str] = set()
        self.explore(schema.definitions["element", "mxl"])
        self.uses = collections.Counter(node.attrib["name"] for node in self.parents)

    def explore(self, root: ET.Element) -> None:
        self.parents[root] = []
        waiting = collections.deque([root])
        while waiting:
            parent = waiting.popleft()
            for child in self.schema.parts(parent, "element"):
                if child not in self.parents:
                    waiting.append(child)
                self.parents.setdefault(child, []).append(parent)

    def title(self, element: ET.Element) -> str:
        """Its name, and if that is also another's, where this one stands."""
        name = element.attrib["name"]
        if self.uses[name] == 1 or element is self.schema.definitions.get(("element", name)):
            return name
        return f"{name} in {self.parents[element][0].attrib['name']}"

    def links(self, elements: list[ET.Element]) -> str:
        titles = sorted({self.title(element) for element in elements})
        return ", ".join(f"[{title.split()[0]}](#{title.replace(' ', '-')})" for title in titles)

    def values(self, attribute: ET.Element) -> str:
        name = attribute.get("type", "")
        if name in BUILT_IN:
            return BUILT_IN[name]
        simple_type = self.schema.definitions["simpleType", name] if name else attribute
        if words := choices(simple_type):
            return " ".join(f"`{word}`" for word in words)
        if not name:
            return documentation(attribute.findall(f"{XS}simpleType")[0])
        self.types.add(name)
        return name

    def row(self, attribute: ET.Element) -> list[str]:
        name = f"`{attribute.attrib['name']}`"
        return [f"**{name}**" if attribute.get("use") == "required" else name,
                self.values(attribute), documentation(attribute)]

    def entry(self, element: ET.Element) -> Iterator[str]:
        yield f"### {self.title(element)}"
        yield paragraph(documentation(element))
        places = {"Stands in": self.parents[element],
                  "Holds": list(self.schema.parts(element, "element"))}
        yield paragraph(" ".join(f"{words} {self.links(others)}."
                                 for words, others in places.items() if others))
        if rows := [self.row(attribute) for attribute in self.schema.parts(element, "attribute")
                    if attribute.attrib["name"] != EVERYWHERE]:
            rows.sort(key=lambda row: not row[0].startswith("**"))
            yield table(["Attribute", "Values", "Meaning and default"], rows)

    def text(self) -> str:
        entries = [part for element in sorted(self.parents, key=self.title)
                   for part in self.entry(element)]
        types = [[name, documentation(self.schema.definitions["simpleType", name])]
                 for name in sorted(self.types)]
        return "\n\n".join([OPENING, "A model begins with [mxl](#mxl).", "## Values",
                            table(["Type", "Must be"], types), "## Elements", *entries]) + "\n"


if __name__ == "__main__":
    schema_path, page = map(Path, sys.argv[1:])
    page.write_text(Reference(Schema(schema_path)).text(), encoding="utf-8")
