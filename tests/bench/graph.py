"""A random graph of nonlinear blocks, none of which can be folded away or left out.

Each block takes its inputs from any of the nodes before it, and all outputs join the checksum.
The sources are sawtooth waves, and every kind of block keeps values within [-1, 1].
"""
import random
from dataclasses import dataclass

from harness import Bench, Row
from signals import block_count, race_systemc, summed, trace

SEED = 1
SOURCES = 8
TICKS = 10_000
TABLE_X = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]

EXPRESSIONS = {"limit": "min(max(a + b, -1), 1)", "gap": "abs(a - b) - 1",
               "least": "min(a, b)", "most": "max(a, b)"}
PORTS = {"product": ["in", "in"], "switch": ["in", "else", "control"], "lookup": ["in"],
         **{kind: ["a", "b"] for kind in EXPRESSIONS}}


@dataclass(frozen=True)
class Node:
    kind: str
    inputs: list[int]
    parameters: list[float]

    def as_text(self) -> str:
        return " ".join(map(str, [self.kind, len(self.inputs), *self.inputs, *self.parameters]))

    def as_mxl(self, name: str) -> str:
        return self.element(name) + "".join(
            trace(f"b{source}", f"{name}.{port}")
            for source, port in zip(self.inputs, PORTS.get(self.kind, [])))

    def element(self, name: str) -> str:
        if self.kind == "source":
            turns = f"time * {self.parameters[0]}"
            return (f'<block id="{name}">'
                    f'<output id="out" value="2 * ({turns} - floor({turns})) - 1"/></block>')
        if self.kind == "lookup":
            words = [str(number) for number in self.parameters]
            x, y = " ".join(words[:len(TABLE_X)]), " ".join(words[len(TABLE_X):])
            return f'<lookup id="{name}" x="{x}" y="{y}"/>'
        if self.kind in EXPRESSIONS:
            return (f'<block id="{name}"><input id="a"/><input id="b"/>'
                    f'<output id="out" value="{EXPRESSIONS[self.kind]}"/></block>')
        return f'<{self.kind} id="{name}"/>'


def random_graph(rng: random.Random, blocks: int) -> list[Node]:
    nodes = [Node("source", [], [rng.uniform(0.1, 0.9)]) for _ in range(SOURCES)]
    for _ in range(blocks):
        kind = rng.choice(list(PORTS))
        table = [*TABLE_X, *(rng.uniform(-1, 1) for _ in TABLE_X)] if kind == "lookup" else []
        nodes.append(Node(kind, rng.sample(range(len(nodes)), len(PORTS[kind])), table))
    return nodes


def measure(bench: Bench) -> list[Row]:
    blocks, ticks = block_count(bench), bench.size(TICKS)
    nodes = random_graph(random.Random(SEED), blocks)
    names = [f"b{i}" for i in range(len(nodes))]
    model = summed([node.as_mxl(name) for node, name in zip(nodes, names)], names[SOURCES:], ticks)
    graph = bench.write("graph.txt", [node.as_text() for node in nodes])
    return race_systemc(bench, "graph", model,
                        [bench.programs / "graph_systemc", graph, str(ticks)], blocks, ticks,
                        at_least=10)
