"""A chain of blocks that by turns multiply by 1.0001 and add 0.5, fed with the tick number."""
from harness import Bench, Row
from signals import block_count, race_systemc, summed, trace

TICKS = 30_000


def diagram(blocks: int) -> list[str]:
    lines = ['<ramp id="b0"/><constant id="half" value="0.5"/>']
    for i in range(1, blocks + 1):
        if i % 2:
            lines.append(f'<gain id="b{i}" k="1.0001"/>' + trace(f"b{i - 1}", f"b{i}"))
        else:
            lines.append(f'<sum id="b{i}"/>' + trace(f"b{i - 1}", f"b{i}") + trace("half", f"b{i}"))
    return lines


def measure(bench: Bench) -> list[Row]:
    blocks, ticks = block_count(bench), bench.size(TICKS)
    return race_systemc(bench, "chain", summed(diagram(blocks), [f"b{blocks}"], ticks),
                        [bench.programs / "chain_systemc", str(ticks), str(blocks)], blocks, ticks,
                        at_least=12, native_at_least=40)
