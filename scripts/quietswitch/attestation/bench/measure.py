"""The whole benchmark: each mechanism by memory size and by block size, and each MAC."""

from dataclasses import dataclass

from quietswitch.attestation.bench.device import Device, Setting
from quietswitch.attestation.bench.result import Figures, MechanismFigures, Stall, Timing
from quietswitch.attestation.messages import MACS, MECHANISMS
from quietswitch.line_fit import fitted
from quietswitch.terminal import in_parallel

BASELINE = "attestNO_LOCK"
SIZES, BLOCKS = (4096, 8192, 16384, 32768), (256, 1024, 4096)

# While one of the two varies, the other has this value.
SIZE, BLOCK = 16384, 1024

# These are short, as a stall takes several runs and two of the MACs are slow.
STALL_SIZE = 8192
MAC_SIZES = (1024, 2048, 4096)

# Our bar in percent, and what Carpent and others measure in their section 5.4.
_LOCKING = (1.0, "< 0.1% at 1 MB pages")
_BARS = {
    "attestALL_LOCK": _LOCKING,
    "attestDEC_LOCK": _LOCKING,
    "attestINC_LOCK": _LOCKING,
    "attestCPY_LOCK": (8.0, "about 8%"),
}


@dataclass(frozen=True)
class _Counts:
    cycles: dict[int, int]  # by memory size
    stall: int | None


def _count(setting: Setting, seed: int) -> _Counts:
    device = Device.of(setting, seed)
    if setting != Setting(setting.mechanism, setting.block_bytes):
        return _Counts({size: device.cycles(size) for size in MAC_SIZES}, None)
    usual = setting.block_bytes == BLOCK
    # A lazy copy is the one stall that is a block long.
    stalls = usual or setting.mechanism == "attestCPY_LAZY"
    return _Counts(
        {size: device.cycles(size) for size in (SIZES if usual else (SIZE,))},
        device.longest_stall(STALL_SIZE) if stalls else None,
    )


def _mechanism(name: str, counts: dict[Setting, _Counts]) -> MechanismFigures:
    bar, paper = _BARS.get(name, (None, None))

    def timing(size: int, block: int) -> Timing:
        own, plain = (counts[Setting(each, block)].cycles[size] for each in (name, BASELINE))
        percent = 100 * (own - plain) / plain
        return Timing(size, block, own, round(percent, 3), percent < bar if bar else None)

    by_memory = [timing(size, BLOCK) for size in SIZES]
    stalls = {block: counts[Setting(name, block)].stall for block in BLOCKS}
    return MechanismFigures(
        name,
        bar,
        paper,
        by_memory,
        [timing(SIZE, block) for block in BLOCKS],
        fitted(SIZES, [each.cycles for each in by_memory]),
        [Stall(STALL_SIZE, block, stall) for block, stall in stalls.items() if stall is not None],
    )


def measure(seed: int, jobs: int) -> Figures:
    plain = [Setting(BASELINE, BLOCK, mac) for mac in MACS.values()]
    locking = [Setting(name, block) for block in BLOCKS for name in MECHANISMS.values()]
    settings = list(dict.fromkeys(plain + locking))
    found = in_parallel(lambda setting: _count(setting, seed), settings, jobs, "Attesting")
    counts = dict(zip(settings, found, strict=True))
    macs = {
        each.mac: fitted(list(counts[each].cycles), list(counts[each].cycles.values()))
        for each in plain
    }
    return Figures(seed, [_mechanism(name, counts) for name in MECHANISMS.values()], macs)
