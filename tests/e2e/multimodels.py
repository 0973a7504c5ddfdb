"""Random multimodels that are well-formed: each formalism within any other that can hold it."""
import itertools
import random
from xml.etree.ElementTree import Element, indent, tostring

FORMALISMS = ("script", "continuous", "process", "eventgraph", "petri", "gpss", "fsm", "fbm")


def element(tag, *children, text=None, **attributes):
    """A name that Python keeps for itself ends in an underscore."""
    made = Element(tag, {name.rstrip("_"): str(value) for name, value in attributes.items()})
    made.text = text
    made.extend(children)
    return made


class Composer:
    """Every delay is positive, so that time passes. `names` are the variables within reach."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.serial = itertools.count(1)
        self.unused = []
        self.components = []

    def name(self, stem):
        return f"{stem}{next(self.serial)}"

    def several(self, stem, least, most):
        return [self.name(stem) for _ in range(self.random.randint(least, most))]

    def delay(self):
        return self.pick(["1", "0.5", "1.5", "pace", "uniform(0.5, 2)", "0.3 + exponential(1)"])

    def value(self, names):
        a, b = self.pick(names), self.pick(names)
        return self.pick([a, f"sin({a} + {b})", f"min({a}, 3) - pace", f"{a} < {b} ? 1 : -2", "2"])

    def condition(self, names):
        return f"{self.pick(names)} {self.pick(['<', '>='])} {self.pick([-0.7, 0.3, 1.2])}"

    def code(self, names):
        target = self.pick(names)
        return self.pick([
            f"{target} = {self.value(names)};", f"{target} += 1;", f"{target} = normal(0, 1);",
            f"if ({self.condition(names)} && pace > 0) {target} -= 1;",
            f"bins[floor(time) % 3] = {target};", f"note = '<é & \"{target}\">'; print(note);"])

    def scope(self, names, depth):
        """Formalisms are dealt like cards, so that a model soon has them all."""
        own = self.name("v")
        if len(self.unused) < 3:
            self.unused += self.random.sample(FORMALISMS, len(FORMALISMS))
        kinds = [self.unused.pop(0) for _ in range(self.random.randint(1, 3))]
        if depth > 0:
            kinds.append(self.pick(["fsm", "fbm"]))
        return [element("var", name=own, value=self.pick([0, 1, -1.5, "pace"])),
                *(getattr(self, kind)([*names, own], depth) for kind in dict.fromkeys(kinds))]

    def inner(self, names, depth):
        return self.scope(names, depth - 1) if depth > 0 else []

    def script(self, names, _):
        return element("script", text=self.code(names))

    def continuous(self, names, _):
        own = names[-1]
        rate = element("rate", var=own, value=f"{self.pick([*names, 'cos(time)'])} / 2 - {own} + 1")
        event = element("event", id=self.name("e"), when=f"{own} > 0.8", do=f"{own} = -1")
        difference = element("difference", var=own, value=self.value(names))
        return element("continuous", *self.pick([[rate], [rate, event], [difference]]))

    def process(self, names, _):
        lap = f"wait({self.delay()}); {self.code(names)}"
        return element("process", text=f"while (true) {{ {lap} }}")

    def eventgraph(self, names, _):
        events = self.several("E", 1, 3)
        edges = [element("schedule", from_=event, to=self.pick(events), after=self.delay())
                 for event in events]
        edges.append(element("cancel", from_=self.pick(events), to=self.pick(events),
                             if_=self.condition(names)))
        return element("eventgraph", *(element("event", id=event, do=self.code(names))
                                       for event in events), *edges, initial=events[0])

    def petri(self, names, _):
        places = self.several("P", 1, 3)
        parts = [element("place", id=place, tokens=self.pick([0, 1, 3])) for place in places]
        for step in self.several("T", 1, 2):
            parts += [element("transition", id=step, after=self.delay(), do=self.code(names)),
                      element("arc", from_=self.pick(places), to=step, weight=self.pick([1, 1, 2])),
                      element("arc", from_=step, to=self.pick(places))]
        return element("petri", *parts)

    def gpss(self, _, __):
        line, desk = self.name("line"), self.name("desk")
        return element("gpss", element("generate", every=self.pick([1, 2]), spread=0.5),
                       element("queue", name=line), element("seize", facility=desk),
                       element("depart", name=line), element("advance", by=self.delay()),
                       element("release", facility=desk), element("terminate"))

    def state(self, name, names, depth):
        actions = [element(tag, text=self.code(names))
                   for tag in ("entry", "exit", "during") if self.random.random() < 0.3]
        shape = self.pick(["plain", "scope", "scope", "scope", "compound", "parallel"])
        if shape == "compound" and depth > 0:
            return element("state", *actions, *self.chart(names, depth - 1), id=name)
        if shape == "parallel" and depth > 0:
            regions = (element("state", *self.chart(names, 0), id=region)
                       for region in self.several("R", 2, 2))
            return element("parallel", *actions, *regions, id=name)
        return element("state", *actions, *(self.inner(names, depth) if shape == "scope" else []),
                       id=name)

    def chart(self, names, depth):
        """Only the first state can be left at once, so no loop is instant."""
        states = self.several("S", 2, 3)
        return [*(self.state(state, names, depth) for state in states),
                element("transition", from_=states[0], to=states[1], when=self.condition(names)),
                *(element("transition", from_=state, to=self.pick(states), after=self.delay(),
                          do=self.code(names)) for state in states)]

    def fsm(self, names, depth):
        return element("fsm", *self.chart(names, depth))

    def block(self, names, depth):
        if self.random.random() < 0.6:
            return element("block", *self.inner(names, depth), id=self.name("b"))
        component = element("component", *self.inner(names[:1], depth), id=self.name("C"))
        self.components.append(component)
        return element("use", id=self.name("u"), component=component.get("id"),
                       **self.pick([{}, {"count": 2}]))

    def fbm(self, names, depth):
        line = self.pick([
            [("source", dict(interval=self.delay())), ("buffer", dict(capacity=2, full="lose")),
             ("server", dict(time=self.delay())), ("sink", dict(do=self.code(names)))],
            [("sine", dict(frequency=0.2)), ("gain", dict(k="pace")), ("integrator", {}),
             ("display", {})],
            [("pulse", dict(period=3)), ("hold", {}), ("delay", dict(by=0.5)), ("plot", {})],
            [("clock", dict(period=self.delay())), ("delay", dict(by=1)), ("display", {})]])
        parts = [element(tag, id=self.name(tag), **attributes) for tag, attributes in line]
        traces = [element("trace", from_=a.get("id"), to=b.get("id"))
                  for a, b in zip(parts, parts[1:])]
        return element("fbm", *parts, *traces, self.block(names, depth))


def multimodel(seed):
    composer = Composer(seed)
    body = composer.scope(["x"], depth=3)
    model = element(
        "mxl", element("param", name="pace", value=0.75), element("var", name="x"),
        element("var", name="bins", size=3), element("var", name="note", value="''"),
        *composer.components, *body,
        element("simulation", end=8, step=1, seed=seed + 1, watch=f"x note {body[0].get('name')}"),
        xmlns="urn:rube:mxl:1", name="random")
    indent(model)
    return tostring(model, encoding="unicode")
