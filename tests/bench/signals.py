"""What the benchmarks of signal blocks share: a checksum, and the race against SystemC."""
from harness import Bench, Command, Row, require_equal


def block_count(bench: Bench) -> int:
    """A quick run has no time for the C compiler to work through them all."""
    return 100 if bench.quick else 1000


def trace(source: str, target: str) -> str:
    return f'<trace from="{source}" to="{target}"/>'


def summed(diagram: list[str], outputs: list[str], ticks: int) -> list[str]:
    """A model that adds the outputs of a diagram to a total, in order, at each tick."""
    return ["<mxl><fbm>", *diagram, '<sum id="next"/><hold id="total"/>',
            *(trace(output, "next") for output in ["total", *outputs]), trace("next", "total"),
            f'</fbm><simulation end="{ticks}" step="1" watch="total.out"/></mxl>']


def race_systemc(bench: Bench, name: str, model: list[str], peer: Command, blocks: int,
                 ticks: int, at_least: float, native_at_least: float | None = None) -> list[Row]:
    """rube computes each block once a tick. SystemC counts the calls of its blocks' methods:
    more than one when inputs change in different delta cycles, and none when no input does."""
    path = bench.write(f"{name}.mxl", model)
    vm, native, theirs = bench.race_both(bench.rube(path, "port.total.out.final"), peer)
    require_equal(f"the checksums of rube and SystemC on the {name}", vm.value, theirs.value)
    title, firings = f"{blocks:,}-block {name}", blocks * ticks
    return [Row(f"{title}: M firings/s", firings / vm.run / 1e6, theirs.firings / theirs.run / 1e6,
                "SystemC", at_least, native=firings / native.run / 1e6,
                native_at_least=native_at_least, compiler=native.compiler),
            Row(f"{title}: k whole evaluations/s", ticks / vm.run / 1e3, ticks / theirs.run / 1e3,
                "SystemC", native=ticks / native.run / 1e3),
            Row(f"{title}: start-up, ms", vm.startup * 1e3, theirs.startup * 1e3, "SystemC",
                native=native.startup * 1e3)]
