"""The benchmark's figures. schema.toml describes each."""

from dataclasses import dataclass

from quietswitch.esp.associations import Suite
from quietswitch.esp.messages import Mode


@dataclass(frozen=True)
class Cipher:
    software_blocks: int
    library_instructions: int
    accelerator_accesses: int


@dataclass(frozen=True)
class Cost:
    accelerator: bool
    suite: Suite
    wire: str
    payload_bytes: int
    mode: Mode
    packet_bytes: int
    fixed_cycles: float
    record_cycles: float
    check_cycles: float | None
    cipher: Cipher


@dataclass(frozen=True)
class Saving:
    percent: float
    without_check_percent: float | None


@dataclass(frozen=True)
class Sending(Cost):
    over_software_a: Saving | None
    over_own_a: Saving | None
    paper_percent: float | None
    meets_bar: bool | None


@dataclass(frozen=True)
class Storage:
    suite: Suite
    payload_bytes: int
    slot_bytes: int
    store_bytes: int
    records: int


@dataclass(frozen=True)
class Size:
    records: int
    append_cycles: float
    worst_append_cycles: int
    read_cycles: float
    send_cycles: float


@dataclass(frozen=True)
class Growth:
    small: Size
    large: Size
    ratios: dict[str, float]
    worst_append_cycles: int
    full: Storage


@dataclass(frozen=True)
class Calls:
    accelerator: bool
    suite: Suite
    append_cycles: float
    rekey_fixed_cycles: float
    rekey_record_cycles: float
    mount_cycles: int
    stack_bytes: int
    code_bytes: int
    variable_bytes: int


@dataclass(frozen=True)
class Figures:
    seed: int
    bar_percent: float
    sending: list[Sending]
    storage: list[Storage]
    growth: Growth
    calls: list[Calls]
