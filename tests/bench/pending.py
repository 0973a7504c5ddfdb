"""A million pending events, each of which schedules itself again after an exponential delay."""
from math import sqrt

from harness import Bench, Row, require_near

PENDING = 1_000_000
END = 2


def model(pending: int) -> list[str]:
    return ['<mxl><eventgraph initial="Seed">',
            '<event id="Seed" params="i"/><event id="Hold" params="i"/>',
            f'<schedule from="Seed" to="Seed" if="i + 1 lt {pending}" with="i + 1"/>',
            '<schedule from="Seed" to="Hold" after="exponential(1)" with="i"/>',
            '<schedule from="Hold" to="Hold" after="exponential(1)" with="i"/>',
            # The kernel would drop what is due after an `end`, and so keep fewer pending.
            '<event id="Stop" do="stop()"/>',
            f'<schedule from="Seed" to="Stop" if="i == 0" after="{END}"/>',
            '</eventgraph></mxl>']


def measure(bench: Bench) -> list[Row]:
    pending = bench.size(PENDING)
    vm, native, theirs = bench.race_both(
        bench.rube(bench.write("pending.mxl", model(pending)), "event.Hold.count"),
        [bench.programs / "pending_systemc", str(pending), str(END)])
    for side, timing in ("rube", vm), ("SystemC", theirs):  # the count is Poisson's
        require_near(f"the count of events in {side}", timing.value, pending * END,
                     sqrt(pending * END))
    title = f"{pending:,} pending events"
    return [Row(f"{title}: M events/s", vm.value / vm.run / 1e6, theirs.value / theirs.run / 1e6,
                "SystemC", at_least=6, native=native.value / native.run / 1e6, native_at_least=6,
                compiler=native.compiler),
            Row(f"{title}: memory, MB", vm.memory / 1e6, theirs.memory / 1e6, "SystemC",
                at_most=0.2, native=native.memory / 1e6)]
