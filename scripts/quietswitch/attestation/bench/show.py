"""The benchmark's tables."""

from quietswitch.attestation.bench.measure import BLOCK, BLOCKS, SIZE, SIZES, STALL_SIZE
from quietswitch.attestation.bench.result import Figures, MechanismFigures, Timing
from quietswitch.line_fit import Line
from quietswitch.tables import show_table

_LINE = ("Fixed\ncycles", "Cycles\na byte", "Worst\nresidual")


def _line(line: Line) -> list[str]:
    residual = f"{line.worst_residual_percent:.3f}%"
    return [f"{line.fixed_cycles:,.0f}", f"{line.cycles_per_byte:.2f}", residual]


def _overhead(timing: Timing) -> str:
    return f"{'* ' if timing.meets_bar is False else ''}{timing.overhead_percent:.2f}%"


def _overheads(row: MechanismFigures) -> list[str]:
    bar = f"{row.bar_percent:g}%" if row.bar_percent else ""
    return [row.name, *map(_overhead, row.by_memory + row.by_block), bar, row.paper or ""]


def _stalls(row: MechanismFigures) -> list[str]:
    found = {stall.block_bytes: f"{stall.cycles:,}" for stall in row.stalls}
    return [row.name, *(found.get(block, "") for block in BLOCKS)]


def show(figures: Figures) -> None:
    rows = figures.mechanisms
    sizes = [f"Memory\n{size:,}" for size in SIZES]
    blocks = [f"Block\n{block:,}" for block in BLOCKS]
    show_table(
        f"Cycles of an answer by BLAKE2s, in blocks of {BLOCK:,} bytes",
        ["Mechanism", *sizes, *_LINE],
        ([r.name, *(f"{each.cycles:,}" for each in r.by_memory), *_line(r.line)] for r in rows),
    )
    show_table(
        "Overhead over No-Lock",
        ["Mechanism", *sizes, *blocks, "Bar", "Paper"],
        map(_overheads, rows),
        f"By memory in blocks of {BLOCK:,} bytes, and by block over {SIZE:,}. * misses the bar.",
    )
    show_table(
        f"The longest stall of a writer in cycles, over {STALL_SIZE:,} bytes",
        ["Mechanism", *blocks],
        map(_stalls, rows),
    )
    show_table(
        "The MACs, without locks",
        ["MAC", *_LINE],
        ([name, *_line(line)] for name, line in figures.macs.items()),
    )
