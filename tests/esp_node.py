"""A node with the ESP store that does as it is told: tests/firmware/esp_node."""

import hashlib
import random
import shutil
import struct
from dataclasses import dataclass, field
from functools import cache
from ipaddress import IPv6Address
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from checkpoints import kept_stores
from quietswitch import nvm
from quietswitch.esp import host
from quietswitch.esp.associations import Association, Suite, Table
from quietswitch.esp.messages import MEANINGS, TO_THE_END, Mode
from quietswitch.simulate import Packet, Run
from support import FIRMWARE, build_app, passes

NODE, HOST, OTHER_HOST = (IPv6Address(f"fd00:5153::{last}") for last in "a12")
WRAP = "-Wl,--wrap=vEspSeal"

_VAULT = nvm.VAULT_HEADER.size + 256
_MARK = 0xC0
_MESSAGE = struct.Struct("<BcBx4I")


def association(spi, suite, source=NODE, destination=HOST, key_bytes=20, seed=""):
    keys = hashlib.sha512(f"{spi}{seed}".encode()).digest()
    xcbc_key = keys[-16:] if suite is Suite.CTR_XCBC else b""
    return Association(spi, suite, source, destination, keys[:key_bytes], xcbc_key)


GCM, CTR, GCM_256, CTR_256, REQUESTS, TRANSPORT = 1, 2, 3, 4, 0x100, 0x101
ASSOCIATIONS = (
    association(GCM, Suite.GCM),
    association(CTR, Suite.CTR_XCBC),
    association(GCM_256, Suite.GCM, key_bytes=36),
    association(CTR_256, Suite.CTR_XCBC, key_bytes=36),
    association(REQUESTS, Suite.GCM, HOST, NODE),
    association(TRANSPORT, Suite.GCM),
)


@cache
def firmware(**defines):
    return build_app(FIRMWARE / "esp_node", None, defines, cflags=(WRAP,))


def peer(node=None, associations=ASSOCIATIONS):
    table = Table(Path("esp_sa"), {each.spi: each for each in associations}, {})
    return host.Peer(node or firmware(), table)


def _order(verb, *numbers, data=b""):
    return _MESSAGE.pack(_MARK, verb, 0, *(*numbers, 0, 0, 0, 0)[:4]) + data


def _as_struct(each):
    addresses = each.source.packed, each.destination.packed
    fields = len(each.key), each.key, each.xcbc_key, list(Suite).index(each.suite)
    return struct.pack("<I16s16sI36s16sI", each.spi, *addresses, *fields)


def start(associations=ASSOCIATIONS):
    return _order(b"S", data=b"".join(map(_as_struct, associations)))


def erase():
    return _order(b"E")


def create(file, spi, record_bytes=54):
    return _order(b"C", file, spi, record_bytes)


def describe(file):
    return _order(b"I", file)


def delete(file):
    return _order(b"D", file)


def rekey(file, spi):
    return _order(b"K", file, spi)


def append(file, data, label=0):
    """The report's first number is the label."""
    return _order(b"A", file, label, data=data)


def fill(file, count):
    """Appends `filling` until that fails. The report's first number says how many."""
    return _order(b"F", file, count)


def filling(number, record_bytes=54):
    return (number.to_bytes(4, "little") * 64)[:record_bytes]


def read(file, number, room=256):
    return _order(b"R", file, number, room)


def send(file, first=1, count=TO_THE_END, mode=Mode.D, to=None):
    return _order(b"T", file, first, count, ord(mode), data=to.packed if to else b"")


def unused_stack():
    return _order(b"U")


def take_checkpoint():
    return _order(b"P")


class Report(NamedTuple):
    verb: str
    status: str  # without its prefix
    numbers: tuple
    data: bytes
    packets: list  # that the store sent meanwhile
    cycle: int


@dataclass
class Device:
    """The files of one device, and every SPI and IV with which it has sealed anything."""

    file: Path
    node: object = field(default_factory=firmware)
    nonces: list = field(default_factory=list)
    last_run: Run | None = None

    def __post_init__(self):
        # A new device's serial number follows from its name. It decides the ciphertexts, and
        # through their checksums the blocks that littlefs picks, so tests would not repeat.
        with patch("os.urandom", random.Random(self.file.name).randbytes), nvm.opened(self.file):
            pass

    def __call__(self, *orders, **options):
        """One boot, and one more after each cut. An order that is cut short has no report."""
        # The last order keeps the run going until a request's report is out.
        packets = tuple(Packet(0, order) for order in (*orders, unused_stack()))
        options = {"max_cycles": 500_000_000, **options}
        run = passes(self.node, nvm=self.file, packets=packets, until_served=True, **options)
        self.last_run, reports, sent = run, [], []
        for cycle, data in run.sent:
            if data[0] != _MARK:
                sent.append(data)
            elif data[1:2] == b"N":
                self.nonces.append((data[4:8], data[12:20]))
            else:
                _, verb, status, *numbers = _MESSAGE.unpack_from(data)
                name = list(MEANINGS)[status].removeprefix("eEsp")
                payload = data[_MESSAGE.size :]
                reports.append(Report(verb.decode(), name, tuple(numbers), payload, sent, cycle))
                sent = []
        return reports[:-1]

    def does(self, *orders, **options):
        """Start, and require that all succeeds. Returns the orders' reports."""
        reports = self(start(), *orders, **options)
        assert [each.status for each in reports] == ["Ok"] * (len(orders) + 1)
        return reports[1:]

    def statuses(self, *orders, **options):
        """Start, whatever comes of that, and return each order's status."""
        return [each.status for each in self(start(), *orders, **options)[1:]]

    def records(self, file, count):
        """What each of the first records reads as: its data, or a status."""
        reports = self(start(), *(read(file, n + 1) for n in range(count)))[1:]
        return [each.data if each.status == "Ok" else each.status for each in reports]

    def ask(self, file, first=1, count=None, mode=Mode.D, to=None, associations=ASSOCIATIONS):
        """As `quietswitch esp` does."""
        other_end = peer(self.node, associations)
        request = host.request_for(file, first, count, mode, to)
        _, report = self(start(associations), other_end.wire(bytes(request)))
        return host.check(other_end, request, report.packets)

    def copy(self, file):
        shutil.copy(self.file, file)
        shutil.copy(nvm.vault_of(self.file), nvm.vault_of(file))
        return Device(file, self.node, list(self.nonces))

    @property
    def repeats_a_nonce(self):
        return len(set(self.nonces)) != len(self.nonces)

    @property
    def vault(self):
        """The service's part."""
        return nvm.vault_of(self.file).read_bytes()[_VAULT:]

    def write_vault(self, at, data):
        with nvm.vault_of(self.file).open("r+b") as stream:
            stream.seek(_VAULT + at)
            stream.write(data)

    @property
    def nonces_used(self):
        return struct.unpack_from("<2Q", self.vault, 16)[self.vault[2]]

    @nonces_used.setter
    def nonces_used(self, count):
        """In place of years of use."""
        self.write_vault(16, struct.pack("<2Q", count, count))

    def first_iv(self, file):
        """Of a record with an age of 0: the serial number plus the file's birth."""
        serial = nvm.vault_of(self.file).read_bytes()[nvm.VAULT_HEADER.size + 32 :][:8]
        born = self.vault[52 + 20 * (self.vault[4 + file] - 1) + 12 :][:6]
        return (int.from_bytes(serial, "little") + int.from_bytes(born, "little")) % 2**64

    @property
    def bytes_stored(self):
        """By the last run, if it recorded the bus."""
        return sum(store.byte_enables.bit_count() for store in kept_stores(self.last_run))
