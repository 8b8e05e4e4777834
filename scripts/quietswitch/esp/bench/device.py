"""Running demo/esp_bench: a list of calls on a new device, with all that they give checked."""

import struct
from collections.abc import Iterable
from dataclasses import dataclass, replace
from ipaddress import IPv6Address
from typing import NamedTuple

from quietswitch import paths
from quietswitch.elf import Firmware
from quietswitch.errors import Refusal, Status
from quietswitch.esp import associations, lowpan
from quietswitch.esp.associations import Suite
from quietswitch.esp.messages import MEANINGS, Mode
from quietswitch.esp.packets import Esp, unseal
from quietswitch.firmware import BuildOptions, build
from quietswitch.outcome import judge
from quietswitch.simulate import Packet, Run, RunOptions, simulate

APP = paths.DEMO / "esp_bench"
FILE_SPI, OTHER_SPI = 1, 2
UNTIL_FULL = 2**32 - 1

_ELSEWHERE = IPv6Address("fd00:5153::2")
_ORDER, _REPORT = struct.Struct("<4I16s"), struct.Struct("<xBxxI")
_MOST_CYCLES = 900_000_000
_UNRECORDED = RunOptions()


def firmware(**defines: object) -> Firmware:
    return build(APP, BuildOptions({name: str(value) for name, value in defines.items()}, jobs=1))


class Order(NamedTuple):
    """The verbs are those of main.c; a mode sends `other` records, from number `one` on."""

    verb: str
    one: int = 0
    other: int = 0
    times: int = 1

    def __bytes__(self) -> bytes:
        return _ORDER.pack(ord(self.verb), *self[1:], _ELSEWHERE.packed)


class Call(NamedTuple):
    order: Order
    value: int  # cycles; for the verb `u`, bytes
    span: range  # the simulator's cycles, from the report before to this one
    packets: list[bytes]


@dataclass(frozen=True)
class Device:
    firmware: Firmware
    suite: Suite
    payload_bytes: int
    seed: int
    keys: associations.Table

    @staticmethod
    def of(firmware: Firmware, suite: Suite, payload_bytes: int, seed: int) -> "Device":
        keys = associations.read(APP / associations.NAME)
        return Device(firmware, suite, payload_bytes, seed, keys)

    @property
    def has_accelerator(self) -> bool:
        return "mbedtls_aes_crypt_ecb" not in self.firmware.symbols

    @property
    def start(self) -> Order:
        return Order("s", list(Suite).index(self.suite))

    def append(self, times: int) -> Order:
        return Order("+", self.payload_bytes, times=times)

    def failure(self, why: str) -> Refusal:
        return Refusal(f"the benchmark failed ({self.suite}, {self.payload_bytes} bytes): {why}")

    def _record(self, number: int) -> bytes:
        return (number.to_bytes(4, "little") * self.payload_bytes)[: self.payload_bytes]

    def _payload(self, mode: str, data: bytes) -> bytes | None:
        """None unless the packet is authentic, and goes the way of its mode."""
        transport = int(self.firmware.esp_settings["configESP_TRANSPORT_SPI"])
        keys = replace(
            self.keys.usable[transport if mode == Mode.A else FILE_SPI], suite=self.suite
        )
        packet = lowpan.expand(data, keys.source) if self.firmware.sends_frames else Esp.of(data)
        to = _ELSEWHERE if mode == Mode.C else keys.destination
        datagram = unseal(keys, packet) if packet and packet.destination == to else None
        return datagram.payload if datagram else None

    def _check(self, call: Call, read: bytes) -> None:
        verb, first, count, _ = call.order
        if verb == "r" and read[: self.payload_bytes] != self._record(first):
            raise self.failure(f"record {first} reads wrong")
        wanted = [self._record(first + n) for n in range(count)] if verb.isupper() else []
        if [self._payload(verb, each) for each in call.packets] != wanted:
            raise self.failure(f"the packets of mode {verb} are wrong")

    def run(
        self, orders: Iterable[Order], options: RunOptions = _UNRECORDED
    ) -> tuple[list[Call], Run]:
        """Makes the file first. Returns the calls of `orders` that succeeded, and only an append
        that goes on UNTIL_FULL may fail."""
        orders = [self.start, Order("c", FILE_SPI, self.payload_bytes), *orders]
        packets = tuple(Packet(0, bytes(order)) for order in orders)
        options = replace(options, seed=self.seed, max_cycles=_MOST_CYCLES)
        run = simulate(self.firmware, replace(options, packets=packets, until_served=True))
        if (outcome := judge(run)).status is not Status.SUCCESS:
            raise self.failure(outcome.message)
        calls, sent, began = [], iter(run.sent), 0
        for order in orders:
            for _ in range(order.times):
                before = []
                while (report := next(sent)).data[0]:
                    before.append(report.data)
                number, value = _REPORT.unpack_from(report.data)
                status = list(MEANINGS)[number]
                if (status, order.times) == ("eEspFull", UNTIL_FULL):
                    break
                if status != "eEspOk":
                    raise self.failure(MEANINGS[status])
                calls.append(Call(order, value, range(began, began := report.cycle), before))
                self._check(calls[-1], report.data[_REPORT.size :])
        return calls[2:], run
