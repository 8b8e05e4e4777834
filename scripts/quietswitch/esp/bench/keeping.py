"""What records cost to keep: room, cycles as the file grows, and the other calls."""

from collections.abc import Sequence
from random import Random
from statistics import fmean

from quietswitch.elf import Firmware
from quietswitch.esp.bench.device import FILE_SPI, OTHER_SPI, UNTIL_FULL, Call, Device, Order
from quietswitch.esp.bench.result import Calls, Growth, Size, Storage
from quietswitch.esp.bench.sending import RECORDS, split
from quietswitch.esp.messages import Mode
from quietswitch.simulate import RunOptions

SIZES = (200, 2000)

# About each size. littlefs compacts every dozen appends, and in the larger file it searches for
# free blocks every 150 or so.
APPENDS = 400
READS = 200


def _cycles(calls: Sequence[Call], verb: str) -> list[int]:
    return [call.value for call in calls if call.order.verb == verb]


def _mean(cycles: Sequence[int]) -> float:
    return round(fmean(cycles), 1)


def _storage(device: Device, store_bytes: int, records: int) -> Storage:
    """A slot is what the service asks of littlefs, in register a3, to send one record."""
    entry = device.firmware.symbols["lfs_file_read"].address
    _, run = device.run([device.append(2), Order(Mode.D, 1, 1)], RunOptions(snapshot_at=(entry,)))
    slot = run.snapshots[-1].registers[13]
    return Storage(device.suite, device.payload_bytes, slot, store_bytes, records)


def storage(device: Device, store_bytes: int) -> Storage:
    return _storage(device, store_bytes, len(device.run([device.append(UNTIL_FULL)])[0]))


def growth(device: Device, store_bytes: int) -> Growth:
    """One file grows until the store is full, and is read at random on the way."""
    random, orders = Random(device.seed), []
    for before, size in zip((0, *SIZES), SIZES, strict=False):
        orders.append(device.append(size - before))
        for verb in ("r", Mode.D):
            orders += [Order(verb, random.randint(1, size), 1) for _ in range(READS)]
    calls, _ = device.run([*orders, device.append(UNTIL_FULL)])
    appends = _cycles(calls, "+")

    def at(index: int) -> Size:
        near = appends[SIZES[index] - APPENDS // 2 :][:APPENDS]
        read, send = (_mean(_cycles(calls, v)[index * READS :][:READS]) for v in ("r", Mode.D))
        return Size(SIZES[index], _mean(near), max(near), read, send)

    small, large = at(0), at(1)
    ratios = {
        name: round(getattr(large, f"{name}_cycles") / getattr(small, f"{name}_cycles"), 3)
        for name in ("append", "read", "send")
    }
    return Growth(small, large, ratios, max(appends), _storage(device, store_bytes, len(appends)))


def _variable_bytes(firmware: Firmware) -> int:
    return firmware.symbols["__bss_end"].address - firmware.symbols["__bss_start"].address


def other_calls(device: Device, modes: Sequence[Mode], without_store: Firmware) -> Calls:
    orders = [device.append(1), Order("k", OTHER_SPI), device.append(RECORDS - 1)]
    orders += [Order("k", FILE_SPI), device.start, Order("r", 1)]
    calls, _ = device.run([*orders, *(Order(mode, 1, 1) for mode in modes), Order("u")])
    one, many = _cycles(calls, "k")
    return Calls(
        device.has_accelerator,
        device.suite,
        _mean(_cycles(calls, "+")),
        *split(one, many, RECORDS),
        _cycles(calls, "s")[0],
        calls[-1].value,
        len(device.firmware.image) - len(without_store.image),
        _variable_bytes(device.firmware) - _variable_bytes(without_store),
    )
