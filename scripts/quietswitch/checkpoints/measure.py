"""The whole benchmark: each protection on each size of state, and on each workload."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from quietswitch.checkpoints import budget, protections, toggles, workloads
from quietswitch.checkpoints.jobs import Job, Mode
from quietswitch.checkpoints.protections import NONE, TUNED, Protection
from quietswitch.checkpoints.result import (
    Cost,
    Draw,
    Figures,
    Operations,
    Overhead,
    ProtectionFigures,
    WorkloadFigures,
)
from quietswitch.checkpoints.toggles import Activity
from quietswitch.line_fit import Line, fitted
from quietswitch.simulate import AES_DRAW
from quietswitch.terminal import in_parallel

SIZES = (128, 256, 512, 1024, 2048, 4096)
TOGGLED_SIZES = (128, 256, 512)  # gates are slow, and the longest run sets the time
PAPER_SIZE = 512
OPERATIONS = ("initialise", "refresh", "restore")

# Suslowicz and others, section IV-B: energy, over that without protection.
_PAPER = {Protection("AES-CMAC", 128, True): 11.33, Protection("AES-CMAC", 128): 15.04}
_INITIALISE, _WORK, _REFRESH, _OPEN, _REWRITE = _WINDOWS = range(5)


@dataclass
class _Trial:
    """A job, and what is known so far of its windows."""

    job: Job
    cycles: list[int] = field(default_factory=list)
    activity: list[Activity] = field(default_factory=list)
    budget: int = 0

    @property
    def size(self) -> int:
        return len(self.job.workload.state)

    def time(self) -> None:
        self.cycles = self.job.window_cycles(Mode.OPERATIONS)

    def find_budget(self, step: int) -> None:
        self.budget = budget.smallest(self.job, step)

    def cost(self, *windows: int) -> Cost:
        counted = sum(self.activity[w].toggles for w in windows) if self.activity else None
        return Cost(sum(self.cycles[w] for w in windows), counted)

    def operations(self) -> Operations:
        restore = (_OPEN, _REWRITE) if self.job.protection.rewrites else (_OPEN,)
        costs = self.cost(_INITIALISE), self.cost(_REFRESH), self.cost(*restore)
        return Operations(self.size, *costs)


@dataclass(frozen=True)
class _Row:
    protection: Protection
    code_bytes: dict[str, int]
    sized: list[_Trial]
    working: list[_Trial]

    def figures(self) -> ProtectionFigures:
        sizes = [trial.operations() for trial in self.sized]
        lines: dict[str, Line] = {
            name: fitted(SIZES, [getattr(each, name).cycles for each in sizes])
            for name in OPERATIONS
        }
        working = [
            WorkloadFigures(
                **vars(trial.operations()),
                name=trial.job.workload.name,
                work=trial.cost(_WORK),
                smallest_budget=trial.budget,
            )
            for trial in self.working
        ]
        return ProtectionFigures(
            name=self.protection.name,
            **vars(self.protection),
            code_bytes=self.code_bytes,
            sizes=sizes,
            lines=lines,
            workloads=working,
        )


def _rows(chosen: Sequence[Protection], seed: int, jobs: int) -> list[_Row]:
    levels = ("-O2", "-Os")
    rest = in_parallel(protections.code_bytes_without_store, levels, jobs)

    def row(protection: Protection) -> _Row:
        builds = {level: protection.firmware(level) for level in levels}
        code_bytes = {
            level: protections.code_bytes(builds[level]) - others
            for level, others in zip(levels, rest, strict=True)
        }
        job = partial(Job, protection, builds["-O2"], seed=seed)
        sized = [_Trial(job(workloads.stir(size, seed))) for size in SIZES]
        working = [_Trial(job(workload)) for workload in workloads.of_the_paper(seed)]
        return _Row(protection, code_bytes, sized, working)

    return in_parallel(row, chosen, jobs, "Building")


def _count(batch: Sequence[_Trial]) -> None:
    images = [trial.job.firmware(Mode.OPERATIONS).image for trial in batch]
    job = batch[0].job
    counted = toggles.count(images, len(_WINDOWS), job.seed, job.protection.accelerated)
    for trial, activity in zip(batch, counted, strict=True):
        trial.activity = activity


def _countings(trials: Sequence[_Trial]) -> list[Callable[[], None]]:
    """Runs of a like length share a batch. A chip that does not use the accelerator has none."""
    longest_first = sorted(trials, key=lambda trial: -sum(trial.cycles))
    kinds = ([t for t in longest_first if t.job.protection.accelerated == a] for a in (False, True))
    return [
        partial(_count, kind[first : first + toggles.LANES])
        for kind in kinds
        for first in range(0, len(kind), toggles.LANES)
    ]


def _overheads(figures: dict[Protection, ProtectionFigures]) -> list[Overhead]:
    restores = {protection: row.at(PAPER_SIZE).restore for protection, row in figures.items()}

    def ratios(cost: Cost) -> dict[str, float]:
        return {
            f"{unit}_to_{name}": round(getattr(cost, unit) / getattr(restores[baseline], unit), 2)
            for unit in ("cycles", "toggles")
            for name, baseline in (("tuned", TUNED), ("none", NONE))
        }

    return [
        Overhead(protection.name, **ratios(cost), paper=_PAPER.get(protection))
        for protection, cost in restores.items()
    ]


def _draw(rows: Sequence[_Row]) -> Draw:
    """Over the service's own ciphers. As in the capacitor's model, all of the accelerator's toggles
    are put down to its working cycles."""
    own = [row for row in rows if row.protection.accelerated and row.protection.is_the_services]
    windows = (_REFRESH, _OPEN, _REWRITE)
    first, *more = (t.activity[w] for row in own for t in row.working for w in windows)
    total = sum(more, first)
    return Draw(
        round(total.core_toggles / total.cycles, 1),
        round(total.accelerator_toggles / total.accelerator_cycles, 1),
        AES_DRAW,
    )


def measure(seed: int, jobs: int, chosen: Sequence[Protection] = protections.ALL) -> Figures:
    """`chosen` needs both baselines, and one of the service's ciphers on the accelerator."""
    rows = _rows(chosen, seed, jobs)
    in_parallel(_Trial.time, [t for row in rows for t in row.sized + row.working], jobs, "Timing")

    toggled = [t for row in rows for t in row.sized if t.size in TOGGLED_SIZES]
    tasks = _countings(toggled + [t for row in rows for t in row.working])
    steps = [budget.longest_step(trial.job) for trial in rows[0].working]
    for row in rows:
        tasks += [partial(t.find_budget, step) for t, step in zip(row.working, steps, strict=True)]
    in_parallel(lambda task: task(), tasks, jobs, "Counting toggles, and trying capacitors")

    figures = {row.protection: row.figures() for row in rows}
    return Figures(seed, list(figures.values()), _overheads(figures), _draw(rows))
