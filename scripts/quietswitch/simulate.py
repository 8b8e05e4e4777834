"""Running firmware on the simulator, and collecting what the hardware showed."""

import codecs
import hashlib
import re
import struct
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from quietswitch import model, nvm, process
from quietswitch.elf import Firmware
from quietswitch.errors import Refusal
from quietswitch.hardware import Core
from quietswitch.memory_map import ADDRESSES

IRQ_LINES = {"software": 3, "external": 11, **{f"fast{n}": 16 + n for n in range(15)}, "nmi": 31}
DEFAULT_MAX_CYCLES = 50_000_000
MAX_PACKET_BYTES = ADDRESSES["QS_LINK_SIZE"]

# What the accelerator draws in a cycle of work, where the core draws 1 in every cycle. It is about
# the ratio of their toggles, as `bench --checkpoints` counts them.
AES_DRAW = 17

# The endings of a run that has given all that was asked of it.
SATISFIED = ("windows", "packets", "served")

Event = tuple[str, list[int]]
Events = Generator[Event, None, None]
# Runs the debuggable simulator as process.events would, and passes on the events not its own.
Driver = Callable[[process.Command, bytes, Sequence[int]], Iterator[Event]]


class Access(NamedTuple):
    """A granted request on the data bus. `held` is what the address held before it."""

    cycle: int
    pc: int
    address: int
    is_store: int
    byte_enables: int
    written: int
    held: int


class Trap(NamedTuple):
    cycle: int
    pc: int
    cause: int  # as in mcause


class Retired(NamedTuple):
    cycle: int
    pc: int
    instruction: int


class Mark(NamedTuple):
    cycle: int
    pc: int
    kind: int


class Vectors(NamedTuple):
    """The instruction at `pc` has pointed mtvec at `table`."""

    cycle: int
    pc: int
    table: int


class Snapshot(NamedTuple):
    """x0 to x31, as the instruction at `pc` found them."""

    cycle: int
    pc: int
    registers: tuple[int, ...]


class Packet(NamedTuple):
    cycle: int
    data: bytes


class Fault(NamedTuple):
    """The firmware's own report, laid out as FaultRecord_t in demo/board/fault.h."""

    what: int
    function: int
    file: int
    line: int
    cause: int
    address: int
    value: int


@dataclass(frozen=True)
class RunOptions:
    core: Core = Core.SECURED
    seed: int = 1
    wait_states: int = 0
    max_cycles: int = DEFAULT_MAX_CYCLES
    interrupts: tuple[tuple[int, int], ...] = ()  # cycle and line
    waves: Path | None = None
    record_bus: bool = False
    record_instructions: bool = False  # with traps and marks
    snapshot_at: tuple[int, ...] = ()  # addresses
    record_marks: bool = False  # and changes of mtvec, without the instructions
    max_windows: int = 0  # end at this many vScaEnd, with record_marks
    netlist: bool = False  # the core's gates in place of its RTL
    nvm: Path | None = None  # keeps the non-volatile memory, with the vault beside it
    power_cuts: tuple[int, ...] = ()  # cycles
    cuts_after_bytes: tuple[int, ...] = ()  # counts of bytes stored in that memory and the vault
    capacitor: int = 0  # the charge at each boot; 0 for a steady supply
    packets: tuple[Packet, ...] = ()  # for the device, each no sooner than its cycle
    max_packets: int = 0  # end when the device has sent this many
    until_served: bool = False  # end when it has let go of the last of `packets`


@dataclass
class Run:
    """How a run ended: at an `exit`, `stuck` beyond any interrupt's help, at the `limit`,
    after enough `windows` or `packets`, with all `served`, `starved` of power, or `killed` by a
    debugger."""

    firmware: Firmware
    options: RunOptions
    ending: str = ""
    cycles: int = 0
    exit_status: int = 0
    last_pc: int = 0
    last_exception: Trap | None = None
    fault: Fault | None = None
    output: str = ""
    peak_memory: int = 0  # of the simulator, in bytes
    power_cuts: list[int] = field(default_factory=list)  # cycles
    accesses: list[Access] = field(default_factory=list)
    refused: set[int] = field(default_factory=set)  # the cycles of those that a lock stopped
    sent: list[Packet] = field(default_factory=list)
    retired: list[Retired] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    vectors: list[Vectors] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)

    def _note(self, kind: str, numbers: list[int]) -> None:
        match kind:
            case "retired":
                self.retired.append(Retired(*numbers))
            case "access":
                self.accesses.append(Access(*numbers))
            case "trap":
                self.traps.append(Trap(*numbers))
            case "mark":
                self.marks.append(Mark(*numbers))
            case "vectors":
                self.vectors.append(Vectors(*numbers))
            case "snapshot":
                self.snapshots.append(Snapshot(numbers[0], numbers[1], tuple(numbers[2:])))
            case "refused":
                self.refused.update(numbers)
            case "sent":
                self.sent.append(Packet(numbers[0], bytes(numbers[1:])))
            case "power_cut":
                self.power_cuts += numbers
            case "exception":
                self.last_exception = Trap(*numbers)
            case "fault":
                self.fault = self.fault or Fault(*numbers)
            case _:
                self.ending = kind
                self.cycles, status, self.last_pc, self.peak_memory = numbers
                self.exit_status = status - (status >> 31 << 32)


def parse_interrupt(text: str) -> tuple[int, int]:
    """The cycle and the line of `--irq-at CYCLE[:LINE]`."""
    cycle, _, line = text.partition(":")
    if not re.fullmatch(r"\d{1,18}", cycle, re.ASCII) or (line or "external") not in IRQ_LINES:
        raise Refusal(
            f"--irq-at {text}: expected CYCLE or CYCLE:LINE, where LINE is external, software, "
            "fast0 to fast14, or nmi"
        )
    return int(cycle), IRQ_LINES[line or "external"]


def _check_core(firmware: Firmware, core: Core) -> None:
    if core is Core.STOCK and firmware.settings.get("configSCA_OVERWRITES") == "portSCA_REFRESH_HW":
        raise Refusal(
            "portSCA_REFRESH_HW needs the refresh unit, which the stock core lacks. "
            "Use --core secured, or portSCA_REFRESH_SW."
        )


def _check_packets(packets: Sequence[Packet]) -> None:
    for cycle, data in packets:
        if not 1 <= len(data) <= MAX_PACKET_BYTES:
            raise Refusal(
                f"the link carries packets of 1 to {MAX_PACKET_BYTES:,} bytes, not {len(data):,}"
            )
        if not 0 <= cycle < 2**64:
            raise Refusal(f"a packet cannot arrive in cycle {cycle:,}")


def _arguments(firmware: Firmware, options: RunOptions) -> list[str]:
    image_id = struct.unpack_from("<4I", hashlib.sha256(firmware.image).digest())
    return [
        *(f"image_id={word}" for word in image_id),
        f"image_bytes={len(firmware.image)}",
        f"rv32e={int(firmware.rv32e)}",
        f"capacitor={options.capacitor}",
        f"aes_draw={AES_DRAW}",
        *(f"cut={cycle}" for cycle in options.power_cuts),
        *(f"cut_after_bytes={count}" for count in options.cuts_after_bytes),
        *(f"packet={cycle}:{data.hex()}" for cycle, data in options.packets),
        f"max_packets={options.max_packets}",
        f"until_served={int(options.until_served)}",
        f"seed={options.seed}",
        f"wait_states={options.wait_states}",
        f"max_cycles={options.max_cycles}",
        f"bus={int(options.record_bus)}",
        f"instructions={int(options.record_instructions)}",
        f"marks={int(options.record_marks or options.record_instructions)}",
        f"max_windows={options.max_windows}",
        *(f"irq={cycle}:{line}" for cycle, line in options.interrupts),
        *(f"snapshot={address}" for address in options.snapshot_at),
        *([f"waves={options.waves}"] if options.waves else []),
    ]


def simulate(
    firmware: Firmware,
    options: RunOptions,
    on_output: Callable[[str], object] = lambda text: None,
    on_progress: Callable[[int], object] = lambda cycles: None,
    driver: Driver | None = None,
) -> Run:
    _check_core(firmware, options.core)
    _check_packets(options.packets)
    if options.waves:
        options.waves.touch()  # Verilator says nothing about a file that it cannot open.
    waves = options.waves is not None
    program = model.simulator(options.core, firmware.rv32e, waves, options.netlist, bool(driver))
    run = Run(firmware, options)
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    printed = []
    with nvm.opened(options.nvm) as device:
        command: process.Command = [program, *_arguments(firmware, options), *device.arguments]
        for kind, numbers in (driver or process.events)(command, firmware.image, device.locks):
            if kind == "output":
                printed.append(decoder.decode(bytes(numbers)))
                on_output(printed[-1])
            elif kind == "progress":
                on_progress(numbers[0])
            else:
                run._note(kind, numbers)
    run.output = "".join(printed)
    return run
