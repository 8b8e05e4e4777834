"""What a record costs to send in each mode, and what that saves."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from quietswitch.elf import Symbol
from quietswitch.esp.associations import Suite
from quietswitch.esp.bench.device import Call, Device, Order
from quietswitch.esp.bench.result import Cipher, Cost, Saving, Sending
from quietswitch.esp.messages import Mode
from quietswitch.memory_map import ADDRESSES
from quietswitch.releases import tree_of
from quietswitch.services import MBEDTLS
from quietswitch.simulate import Run, RunOptions

PAYLOADS = (6, 22, 38, 54)
RECORDS = 40
BAR_PERCENT = 71.0

# The last record's integrity value comes from the vault, and the other's from the memory.
TRACED_RECORDS = 2

# Bagci and others, section IV.B: percent saved over mode A in software, by hardware and mode.
_PAPER = {
    (False, Mode.B): (34.6, 40.4, 43.9, 46.3),
    (False, Mode.C): (20.1, 29.1, 35.1, 38.9),
    (False, Mode.D): (57.5, 64.1, 68.3, 71.0),
    (True, Mode.A): (38.1, 42.6, 45.5, 47.5),
    (True, Mode.B): (51.3, 57.7, 61.6, 64.1),
    (True, Mode.C): (47.6, 54.7, 59.2, 62.1),
    (True, Mode.D): (57.5, 64.1, 68.3, 71.0),
}

_ACCELERATOR = range(ADDRESSES["QS_AES_KEY"], ADDRESSES["QS_AES_TAP"] + 4)


def split(one: int, many: int, records: int) -> tuple[float, float]:
    """The fixed cycles and those for each record, from calls with one and with `records`."""
    each = (many - one) / (records - 1)
    return round(one - each, 1), round(each, 1)


def _addresses(symbol: Symbol) -> range:
    return range(symbol.address, symbol.address + symbol.size)


def _cipher(run: Run, call: Call) -> Cipher:
    block = run.firmware.symbols.get("mbedtls_internal_aes_encrypt")
    ran = Counter(each.pc for each in run.retired if each.cycle in call.span)
    library = str(tree_of(MBEDTLS))
    return Cipher(
        ran[block.address] if block else 0,
        sum(ran[at.address] for at in run.firmware.locate(ran) if library in (at.file or "")),
        sum(each.address in _ACCELERATOR for each in run.accesses if each.cycle in call.span),
    )


def _check_cycles(device: Device, run: Run, call: Call) -> float:
    """From xEspOpen's call of xEspCheck to the return."""
    check, caller = (_addresses(run.firmware.symbols[name]) for name in ("xEspCheck", "xEspOpen"))
    ran = [each for each in run.retired if each.cycle in call.span]
    cycles = [
        next(later.cycle for later in ran[at:] if later.pc in caller) - ran[at - 1].cycle
        for at, each in enumerate(ran)
        if each.pc == check.start
    ]
    if len(cycles) != TRACED_RECORDS:
        raise device.failure("mode A does not call xEspCheck once for each record")
    return fmean(cycles)


def costs(device: Device, modes: Sequence[Mode], records: int = RECORDS) -> list[Cost]:
    # A mode's first call only leaves the file as the second leaves it for the third. And the range
    # stops short of the last record, which is not like the others.
    orders = [Order(mode, 1, count) for mode in modes for count in (1, 1, records)]
    timed = device.run([device.append(records + 1), *orders])[0][-len(orders) :]
    orders = [device.append(TRACED_RECORDS), *(Order(mode, 1, TRACED_RECORDS) for mode in modes)]
    traced, run = device.run(orders, RunOptions(record_bus=True, record_instructions=True))
    return [
        Cost(
            device.has_accelerator,
            device.suite,
            device.firmware.esp_settings["configESP_WIRE"],
            device.payload_bytes,
            mode,
            len(one.packets[0]),
            *split(one.value, many.value, records),
            _check_cycles(device, run, call)
            if (mode, device.suite) == (Mode.A, Suite.CTR_XCBC)
            else None,
            _cipher(run, call),
        )
        for mode, one, many, call in zip(
            modes, timed[1::3], timed[2::3], traced[TRACED_RECORDS:], strict=True
        )
    ]


def _saving(cost: Cost, among: Sequence[Cost], accelerator: bool) -> Saving | None:
    def percent(cycles: float) -> float:
        return round(100 * (1 - cost.record_cycles / cycles), 2)

    wanted = (Mode.A, accelerator, cost.suite, cost.wire, cost.payload_bytes)
    for a in among:
        if a is not cost and (a.mode, a.accelerator, a.suite, a.wire, a.payload_bytes) == wanted:
            unchecked = percent(a.record_cycles - a.check_cycles) if a.check_cycles else None
            # Another mode A has the check too.
            return Saving(percent(a.record_cycles), None if cost.mode is Mode.A else unchecked)
    return None


def compared(cost: Cost, among: Sequence[Cost]) -> Sending:
    software, own = _saving(cost, among, False), _saving(cost, among, cost.accelerator)
    papers = _PAPER.get((cost.accelerator, cost.mode))
    paper, meets_bar = None, None
    if software and papers and cost.suite is Suite.CTR_XCBC:
        paper = papers[PAYLOADS.index(cost.payload_bytes)]
    if software and (cost.mode, cost.payload_bytes) == (Mode.D, PAYLOADS[-1]):
        meets_bar = (software.without_check_percent or software.percent) >= BAR_PERCENT
    return Sending(
        **vars(cost),
        over_software_a=software,
        over_own_a=own,
        paper_percent=paper,
        meets_bar=meets_bar,
    )
