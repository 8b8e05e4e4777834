"""Cycles as a straight line over sizes in bytes, for the benchmarks."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    fixed_cycles: float
    cycles_per_byte: float
    worst_residual_percent: float


def fitted(sizes: Sequence[int], cycles: Sequence[int]) -> Line:
    slope, fixed = statistics.linear_regression(sizes, cycles)
    worst = max(abs(fixed + slope * x - y) / y for x, y in zip(sizes, cycles, strict=True))
    return Line(round(fixed, 1), round(slope, 3), round(100 * worst, 3))
