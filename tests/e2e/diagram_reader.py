"""Where things stand in an automatic diagram."""
import re
import xml.etree.ElementTree as ET

SVG = "{http://www.w3.org/2000/svg}"


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


class Diagram:
    """The diagram of a model at rest. Points are measured from the middle of `anchor`."""

    def __init__(self, rube, model, anchor=None, scale=1):
        self.messages = rube("convert", model, "-o", "diagram.svg").stderr
        self.root = ET.parse(rube.folder / "diagram.svg").getroot()
        self.groups = {group.get("id"): group for group in self.root.findall(SVG + "g")}
        self.scale = scale
        self.origin = numbers(self.groups[anchor].get("transform")) if anchor else (0, 0)

    def measure(self, x, y):
        return tuple(round((a - b) / self.scale, 1) for a, b in zip((x, y), self.origin))

    def at(self, name):
        return self.measure(*numbers(self.groups[name].get("transform")))

    def size(self, name):
        body = self.groups[name].find(SVG + "rect")
        return tuple(round(float(body.get(side)) / self.scale, 1) for side in ("width", "height"))

    def box(self, name):
        (x, y), (width, height) = self.at(name), self.size(name)
        return x - width / 2, y - height / 2, x + width / 2, y + height / 2

    def course(self, name):
        """The ends of the curves of an arrow."""
        data = numbers(self.groups[name].find(SVG + "path").get("d"))
        return [self.measure(*data[i:i + 2]) for i in range(0, len(data), 6)]

    def words(self, name):
        return [text.text for text in self.groups[name].iter(SVG + "text")]

    def side(self, name):
        """Of an element's name."""
        text = self.groups[name].findall(SVG + "text")[0]
        dx, dy = numbers(text.get("transform", "0 0"))
        x, y = float(text.get("x")) + dx, float(text.get("y")) + dy
        return ("left", "right")[x > 0] if abs(x) > abs(y) else ("top", "bottom")[y > 0]

    def dots(self):
        return [self.measure(*numbers(group.get("transform")))
                for group in self.root.findall(SVG + "g")
                if not group.get("id") and group.find(SVG + "circle") is not None]


def holds(outer, inner):
    return all(outer[i] <= inner[i] and inner[i + 2] <= outer[i + 2] for i in (0, 1))


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
