"""The table of results: a line for each work with our figures, and under it one for each peer."""
from itertools import groupby

from harness import Row

LINE = "{:<44} {:>8}  {:>8} {:<12} {:>8} {:<12} {:>8}"


def print_line(work: str, peer: str = "", vm: tuple[str, str] = ("", ""),
               native: tuple[str, str] = ("", ""), compiler: str = "") -> None:
    print(LINE.format(work, peer, *vm, *native, compiler).rstrip(), flush=True)


def print_head(repeats: int) -> None:
    print_line(f"CPU time, best of {repeats}", "peer", ("VM", "target"), ("native", "target"),
               "compiler")


def by_work(rows: list[Row]) -> list[list[Row]]:
    return [list(same) for _, same in groupby(rows, key=lambda row: row.title)]


def figure(value: float | None, digits: int = 4) -> str:
    """With no exponent for large numbers."""
    if value is None:
        return ""
    return f"{value:,.0f}" if round(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def verdict(ratio: float, at_least: float | None, at_most: float | None) -> str:
    if at_least is not None:
        return f">= {at_least:<4g} {'ok' if ratio >= at_least else 'MISS'}"
    if at_most is not None:
        return f"<= {at_most:<4g} {'ok' if ratio <= at_most else 'MISS'}"
    return ""


def print_peer(row: Row, judge: bool) -> bool:
    """Returns whether the row's targets are met."""
    if row.other is None:
        print_line(f"  {row.against}: not installed")
        return True
    other = row.other

    def cells(ours: float | None, at_least: float | None, at_most: float | None) -> tuple[str, str]:
        if ours is None:
            return "", ""
        ratio = ours / other
        return f"{figure(ratio, 3)}x", verdict(ratio, at_least, at_most) if judge else ""

    vm = cells(row.ours, row.at_least, row.at_most)
    native = cells(row.native, row.native_at_least, None)
    print_line(f"  {row.against}", figure(other), vm, native)
    return "MISS" not in vm[1] + native[1]


def print_work(rows: list[Row], judge: bool) -> bool:
    """The rows differ only in their peers. Returns whether all their targets are met."""
    first = rows[0]
    print_line(first.title, vm=(figure(first.ours), ""), native=(figure(first.native), ""),
               compiler="" if first.compiler is None else f"{first.compiler:.2f} s")
    return all([print_peer(row, judge) for row in rows])
