"""The benchmark's figures. schema.toml describes each."""

from dataclasses import dataclass

from quietswitch.line_fit import Line


@dataclass(frozen=True)
class Cost:
    cycles: int
    toggles: int | None


@dataclass(frozen=True)
class Operations:
    state_bytes: int
    initialise: Cost
    refresh: Cost
    restore: Cost


@dataclass(frozen=True)
class WorkloadFigures(Operations):
    name: str
    work: Cost
    smallest_budget: int


@dataclass(frozen=True)
class ProtectionFigures:
    name: str
    cipher: str
    key_bits: int | None
    accelerated: bool
    code_bytes: dict[str, int]
    sizes: list[Operations]
    lines: dict[str, Line]
    workloads: list[WorkloadFigures]

    def at(self, state_bytes: int) -> Operations:
        return next(each for each in self.sizes if each.state_bytes == state_bytes)


@dataclass(frozen=True)
class Overhead:
    name: str
    cycles_to_tuned: float
    cycles_to_none: float
    toggles_to_tuned: float
    toggles_to_none: float
    paper: float | None


@dataclass(frozen=True)
class Draw:
    core_toggles: float
    accelerator_toggles: float
    assumed: int


@dataclass(frozen=True)
class Figures:
    seed: int
    protections: list[ProtectionFigures]
    restore_overheads: list[Overhead]
    draw: Draw
