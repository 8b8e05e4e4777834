"""The whole benchmark."""

from collections.abc import Callable
from functools import partial

from quietswitch.elf import Firmware
from quietswitch.esp.associations import Suite
from quietswitch.esp.bench import keeping, sending
from quietswitch.esp.bench.device import Device, firmware
from quietswitch.esp.bench.result import Calls, Cost, Figures, Growth, Storage
from quietswitch.esp.bench.sending import BAR_PERCENT, PAYLOADS
from quietswitch.esp.messages import Mode
from quietswitch.terminal import in_parallel

MODES = {Suite.CTR_XCBC: tuple(Mode), Suite.GCM: (Mode.A, Mode.D)}

# Only one file fills the whole memory, as that takes half of the benchmark's time.
STORE_BYTES, SMALL_STORE_BYTES = 256 * 1024, 16 * 1024

_BUILDS: list[dict[str, object]] = [
    {"configESP_ACCELERATOR": 0},
    {"configESP_ACCELERATOR": 1, "configESP_STORE_BYTES": STORE_BYTES},
    {"configESP_WIRE": "esp6LOWPAN"},
    {"configESP_STORE_BYTES": SMALL_STORE_BYTES},
    {"WITH_STORE": 0},
]


def measure(seed: int, jobs: int) -> Figures:
    software, hardware, frames, small, bare = in_parallel(lambda d: firmware(**d), _BUILDS, jobs)

    def device(built: Firmware, suite: Suite, size: int = PAYLOADS[-1]) -> Device:
        return Device.of(built, suite, size, seed)

    # The longest comes first.
    work: list[Callable[[], Growth | Storage | Calls | list[Cost]]]
    work = [partial(keeping.growth, device(hardware, Suite.GCM), STORE_BYTES)]
    for suite, modes in MODES.items():
        work += [
            partial(keeping.storage, device(small, suite, n), SMALL_STORE_BYTES) for n in PAYLOADS
        ]
        for built in (software, hardware):
            work += [partial(sending.costs, device(built, suite, n), modes) for n in PAYLOADS]
            work.append(partial(keeping.other_calls, device(built, suite), modes, bare))
    work.append(partial(sending.costs, device(frames, Suite.CTR_XCBC), [Mode.D]))

    found = in_parallel(lambda job: job(), work, jobs, "Storing and sending")
    costs = [cost for each in found if isinstance(each, list) for cost in each]
    return Figures(
        seed,
        BAR_PERCENT,
        [sending.compared(cost, costs) for cost in costs],
        [each for each in found if isinstance(each, Storage)],
        next(each for each in found if isinstance(each, Growth)),
        [each for each in found if isinstance(each, Calls)],
    )
