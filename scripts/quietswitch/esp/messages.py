"""A request and its answer, as services/esp_store/esp_requests.c has them."""

import re
import struct
from enum import StrEnum
from ipaddress import IPv6Address
from typing import NamedTuple, Self

from quietswitch import services

FORMAT = 1
CONTROL_PORT = 61617
CHALLENGE_BYTES = 8
TO_THE_END = 2**32 - 1

# In the order of their numbers.
MEANINGS: dict[str, str] = dict(
    re.findall(r'X\( (\w+), "(.+)" \)', (services.ESP_STORE / "esp_statuses.h").read_text())
)

_REQUEST = struct.Struct("<4B8s2I16s")
_ANSWER = struct.Struct("<4B8s4IQ2I")


class Mode(StrEnum):
    A = "A"
    B = "B"
    C = "C"
    D = "D"


class Request(NamedTuple):
    file: int
    first: int
    records: int
    mode: Mode
    challenge: bytes
    to: IPv6Address | None = None

    def __bytes__(self) -> bytes:
        head = FORMAT, ord(self.mode), self.file, 0, self.challenge
        return _REQUEST.pack(*head, self.first, self.records, self.to.packed if self.to else b"")


class Answer(NamedTuple):
    status: str
    challenge: bytes
    file_spi: int
    in_file: int
    records: int
    sequence: int  # of the first record's packet
    iv: int  # likewise in mode A; otherwise just below all of the file's
    damaged: int
    missing: int
    own_iv: int  # of the packet that brought the answer

    @classmethod
    def of(cls, payload: bytes, iv: int) -> Self | None:
        if len(payload) != _ANSWER.size:
            return None
        version, _, _, status, *rest = _ANSWER.unpack(payload)
        is_known = version == FORMAT and status < len(MEANINGS)
        rest.append(iv)
        return cls(list(MEANINGS)[status], *rest) if is_known else None
