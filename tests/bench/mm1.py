"""An M/M/1 queue at a load of 0.9, in each formalism, beside SystemC, SimPy and plain C."""
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from math import sqrt
from pathlib import Path
from typing import Callable

from harness import Bench, Command, Row, Timing, natively, require_near, require_same_bits

CUSTOMERS = 5_000_000
LOAD = 0.9
PLACES = 1000  # a queue so long has a chance of 1e-46


@dataclass(frozen=True)
class Peer:
    name: str
    program: str  # that make has built, or else a style of mm1_simpy.py
    is_simpy: bool = False

    def customers(self, bench: Bench) -> int:
        return bench.size(CUSTOMERS) // (25 if self.is_simpy else 1)

    def command(self, bench: Bench) -> Command:
        start: Command = ([sys.executable, Path(__file__).with_name("mm1_simpy.py"), self.program]
                          if self.is_simpy else [bench.programs / self.program])
        return [*start, str(self.customers(bench))]


METHODS = Peer("SystemC methods", "mm1_systemc")
THREADS = Peer("SystemC threads", "mm1_threads")
ZIGGURAT = Peer("SystemC methods, ziggurat", "mm1_ziggurat")
PLAIN_C = Peer("an event list in plain C", "mm1_events")
SIMPY_TWO = Peer("SimPy, two processes", "two", is_simpy=True)
SIMPY_EACH = Peer("SimPy, a process each", "each", is_simpy=True)


@dataclass(frozen=True)
class Model:
    name: str
    text: Callable[[int], str]  # for a number of customers
    statistic: str  # the mean time in the system
    peers: list[Peer]  # the targets are against the first
    at_least: float | None = None
    native_at_least: float | None = None
    suffix: str = "mxl"


def event_graph(customers: int) -> str:
    """The same two events, list and sum as in SystemC."""
    return f"""<mxl><var name="arrived" private="true"/><var name="mean"/>
      <eventgraph initial="Open"><list name="queue"/>
        <event id="Open"/>
        <event id="Arrive" do="put(queue, time); arrived += 1"/>
        <event id="Depart" do="mean += (time - get(queue)) * (1 / {customers})"/>
        <schedule from="Open" to="Arrive" after="exponential(1 / {LOAD})"/>
        <schedule from="Arrive" to="Depart" if="queue == 1" after="exponential(1)"/>
        <schedule from="Arrive" to="Arrive" if="arrived lt {customers}"
                  after="exponential(1 / {LOAD})"/>
        <schedule from="Depart" to="Depart" if="queue > 0" after="exponential(1)"/>
      </eventgraph></mxl>"""


def two_processes(customers: int) -> str:
    """The same source, server, queue and sum as in SystemC."""
    return f"""<mxl><var name="mean"/>
      <var name="arrived" private="true"/><var name="queue" size="{PLACES}" private="true"/>
      <process>
        while (arrived lt {customers}) {{
          wait(exponential(1 / {LOAD})); queue[arrived % {PLACES}] = time; arrived += 1
        }}
      </process>
      <process>
        var sum = 0;
        for (var served = 0; served lt {customers}; served++) {{
          if (served == arrived) wait(inf, arrived);
          wait(exponential(1)); sum += time - queue[served % {PLACES}]
        }}
        mean = sum / {customers}
      </process></mxl>"""


def process_each(customers: int) -> str:
    """A process for each customer, where SystemC has two threads in all."""
    return f"""<mxl><var name="mean"/><resource name="server"/>
      <activity name="customer">
        var arrival = time;
        acquire(server); wait(exponential(1)); release(server);
        mean += (time - arrival) * (1 / {customers})
      </activity>
      <process>
        for (var i = 0; i lt {customers}; i++) {{
          wait(exponential(1 / {LOAD})); spawn(customer())
        }}
      </process></mxl>"""


def gpss(customers: int) -> str:
    return f"""<mxl><gpss>
      <generate every="exponential(1 / {LOAD})"/><queue name="SYSTEM"/>
      <seize facility="server"/><advance by="exponential(1)"/><release facility="server"/>
      <depart name="SYSTEM"/><terminate count="1"/><start count="{customers}"/>
    </gpss></mxl>"""


def gpss_text(customers: int) -> str:
    """With one stream, since GPSS World's streams 1 and 2 are correlated."""
    return f"""GENERATE (EXPONENTIAL(1,0,1/{LOAD}))
      QUEUE SYSTEM
      SEIZE SERVER
      ADVANCE (EXPONENTIAL(1,0,1))
      RELEASE SERVER
      DEPART SYSTEM
      TERMINATE 1
      START {customers}"""


GPSS = Model("GPSS network", gpss, "queue.SYSTEM.mean_time",
             [METHODS, ZIGGURAT, PLAIN_C, SIMPY_EACH], at_least=1.2, native_at_least=1.5)
MODELS = [
    Model("event graph", event_graph, "var.mean.final", [METHODS, ZIGGURAT, PLAIN_C, SIMPY_TWO],
          at_least=2, native_at_least=2.5),
    GPSS,
    Model("GPSS text", gpss_text, GPSS.statistic, [METHODS], at_least=1, suffix="gps"),
    Model("two processes", two_processes, "var.mean.final", [THREADS, SIMPY_TWO], at_least=1.5),
    Model("a process each", process_each, "var.mean.final", [THREADS, SIMPY_EACH]),
]


def standard_error(customers: int) -> float:
    """Of the mean time in the system: by Little's law, from that of the mean number in it."""
    return sqrt(2 * LOAD * (1 + LOAD) / (1 - LOAD) ** 4 / (customers / LOAD)) / LOAD


def command(bench: Bench, model: Model, customers: int) -> Command:
    name = f"mm1-{model.name.replace(' ', '-')}-{customers}.{model.suffix}"
    return bench.rube(bench.write(name, [model.text(customers)]), model.statistic)


def rate(side: str, timing: Timing, customers: int) -> float:
    """Millions of customers in a second, if the answer is right."""
    require_near(f"the mean time in M/M/1 by {side}", timing.value, 1 / (1 - LOAD),
                 standard_error(customers))
    return customers / timing.run / 1e6


def compare(model: Model, vm: Timing, native: Timing, customers: int,
            rates: dict[Peer, float | None]) -> list[Row]:
    return [Row(f"M/M/1, {model.name}: M customers/s", rate(model.name, vm, customers), rates[peer],
                peer.name, at_least=model.at_least if peer is model.peers[0] else None,
                native=rate(model.name, native, customers), compiler=native.compiler,
                native_at_least=model.native_at_least if peer is model.peers[0] else None)
            for peer in model.peers if peer in rates]


def race(bench: Bench, models: list[Model]) -> list[Row]:
    """All in one race, so that a peer runs once for all the models that it is set beside."""
    customers = bench.size(CUSTOMERS)
    rates: dict[Peer, float | None] = {peer: None for model in models for peer in model.peers
                                       if not (bench.brief and peer.is_simpy)}
    peers = [peer for peer in rates if not peer.is_simpy or find_spec("simpy")]
    ours = [command(bench, model, customers) for model in models]
    timings = iter(bench.race(*(peer.command(bench) for peer in peers),
                              *(side for vm in ours for side in (vm, natively(vm)))))
    for peer in peers:
        rates[peer] = rate(peer.name, next(timings), peer.customers(bench))
    rows = []
    for model, stopwatch in zip(models, ours):
        vm, native = next(timings), next(timings)
        require_same_bits(stopwatch, vm, native)
        rows += compare(model, vm, native, customers, rates)
    return rows


def growth(bench: Bench, model: Model) -> Row:
    customers = bench.size(CUSTOMERS)
    long, short = bench.race(command(bench, model, customers),
                             command(bench, model, customers // 100))
    return Row(f"M/M/1, {model.name}: memory, MB", long.memory / 1e6, short.memory / 1e6,
               "1% of the run", at_most=1.05)


def measure(bench: Bench) -> list[Row]:
    if bench.brief:
        return race(bench, [model for model in MODELS if model.native_at_least])
    return race(bench, MODELS) + [growth(bench, GPSS)]
