"""The benchmark's figures. schema.toml describes each."""

from dataclasses import dataclass

from quietswitch.line_fit import Line


@dataclass(frozen=True)
class Timing:
    memory_bytes: int
    block_bytes: int
    cycles: int
    overhead_percent: float
    meets_bar: bool | None


@dataclass(frozen=True)
class Stall:
    memory_bytes: int
    block_bytes: int
    cycles: int


@dataclass(frozen=True)
class MechanismFigures:
    name: str
    bar_percent: float | None
    paper: str | None
    by_memory: list[Timing]
    by_block: list[Timing]
    line: Line
    stalls: list[Stall]


@dataclass(frozen=True)
class Figures:
    seed: int
    mechanisms: list[MechanismFigures]
    macs: dict[str, Line]
