"""The M/M/1 queue of mm1.py in SimPy 3 or 4. usage: mm1_simpy.py two|each CUSTOMERS"""
import random
import sys
import time
from collections import deque
from typing import Iterator

import simpy  # type: ignore[import]

from mm1 import LOAD

Process = Iterator[object]


def two_processes(customers: int, rng: random.Random) -> float:
    """A source and a server, as SystemC's threads are."""
    env, total = simpy.Environment(), 0.0
    queue: deque[float] = deque()
    wake = env.event()

    def source() -> Process:
        for _ in range(customers):
            yield env.timeout(rng.expovariate(LOAD))
            queue.append(env.now)
            if not wake.triggered:
                wake.succeed()

    def server() -> Process:
        nonlocal total, wake
        for _ in range(customers):
            if not queue:
                wake = env.event()
                yield wake
            yield env.timeout(rng.expovariate(1))
            total += env.now - queue.popleft()

    env.process(source())
    env.run(env.process(server()))
    return total / customers


def process_each(customers: int, rng: random.Random) -> float:
    """A process for each customer, who requests a resource."""
    env, total = simpy.Environment(), 0.0
    server = simpy.Resource(env)

    def customer() -> Process:
        nonlocal total
        arrival = env.now
        with server.request() as turn:
            yield turn
            yield env.timeout(rng.expovariate(1))
        total += env.now - arrival

    def source() -> Process:
        for _ in range(customers):
            yield env.timeout(rng.expovariate(LOAD))
            env.process(customer())

    env.process(source())
    env.run()
    return total / customers


if __name__ == "__main__":
    simulate = {"two": two_processes, "each": process_each}[sys.argv[1]]
    started = time.process_time()
    value = simulate(int(sys.argv[2]), random.Random(1))
    print("startup", started, "run", time.process_time() - started, "value", repr(value))
