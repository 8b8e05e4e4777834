"""Security associations, from a file in the form of Wireshark's `esp_sa`.

No message repeats a field: in a row that is out of order, any of them may be a key.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from ipaddress import IPv6Address
from pathlib import Path

from quietswitch.errors import Refusal

NAME = "esp_sa"
HEADER = "esp_sa.h"

_MOST_BYTES = 1 << 20
_KEY_BYTES = (20, 36)
_XCBC_KEY_BYTES = 16

# Wireshark has quotes around every field; a spreadsheet leaves them out.
_FIELD = re.compile(r'\s*+(?:"([^"]*)"\s*+|([^",]*+)),')
_ESCAPE = re.compile(rb"\\x([0-9a-fA-F]{2})")


class Suite(StrEnum):
    GCM = "eEspGcm"
    CTR_XCBC = "eEspCtrXcbc"


# Wireshark has no name for XCBC. Its older name for GCM leaves the length to the other column.
_SUITES = {
    ("AES-GCM with 16 octet ICV [RFC4106]", "NULL"): Suite.GCM,
    ("AES-GCM [RFC4106]", "ANY 128 bit authentication [no checking]"): Suite.GCM,
    ("AES-CTR [RFC3686]", "ANY 96 bit authentication [no checking]"): Suite.CTR_XCBC,
}


@dataclass(frozen=True)
class Association:
    spi: int
    suite: Suite
    source: IPv6Address
    destination: IPv6Address
    key: bytes = field(repr=False)  # the AES key, then 4 bytes of salt
    xcbc_key: bytes = field(default=b"", repr=False)


@dataclass(frozen=True)
class Table:
    """A user's file may have rows for other peers, so one that we cannot use is an error only when
    it is asked for."""

    file: Path
    usable: dict[int, Association]
    unusable: dict[int, str]  # by SPI, why

    def get(self, spi: int, purpose: str) -> Association:
        if spi in self.unusable:
            raise Refusal(self.unusable[spi])
        if spi not in self.usable:
            raise Refusal(f"{self.file} has no row with SPI {spi:#x}, for {purpose}")
        return self.usable[spi]


def _key(text: str, sizes: tuple[int, ...], what: str) -> bytes:
    """As in Wireshark, a key without 0x is the characters themselves."""
    written = text.encode(errors="surrogateescape")
    if b"\\" in _ESCAPE.sub(b"", written):
        raise ValueError(f"the {what} has a backslash that is not \\x and two hexadecimal digits")
    key = _ESCAPE.sub(lambda escape: bytes([int(escape[1], 16)]), written)
    hint = ". Hexadecimal digits need 0x before them" if key else ""
    if key.strip()[:2].lower() == b"0x":
        digits, hint = key.strip()[2:], ""
        if not re.fullmatch(rb"(?:[0-9a-fA-F]{2})*", digits):
            raise ValueError(f"the {what} must be 0x and pairs of hexadecimal digits")
        key = bytes.fromhex(digits.decode())
    if len(key) not in sizes:
        raise ValueError(
            f"the {what} has {len(key)} bytes, not {' or '.join(map(str, sizes))}{hint}"
        )
    return key


def _address(text: str, what: str) -> IPv6Address:
    with suppress(ValueError):
        if (address := IPv6Address(text.removesuffix("/128"))).scope_id is None:
            return address
    raise ValueError(f"the {what} must be one whole IPv6 address, with no *, prefix or zone")


def _association(spi: int, row: list[str], first: Association | None = None) -> Association:
    """After a `first` row, the addresses do not count."""
    _, source, destination, _, cipher, _, authentication, _, *extended = map(str.strip, row)
    key, xcbc_key = row[5], row[7]  # in which a space counts
    if extended and extended[0] != "32-bit":
        raise ValueError('the node has no extended sequence numbers: field 9 must be "32-bit"')
    if (suite := _SUITES.get((cipher, authentication))) is None:
        known = "; or ".join(f'"{one}" with "{other}"' for one, other in _SUITES)
        raise ValueError(f"the node's suites are {known}")
    return Association(
        spi,
        suite,
        first.source if first else _address(source, "source"),
        first.destination if first else _address(destination, "destination"),
        _key(key, _KEY_BYTES, "encryption key, with its 4 bytes of salt,"),
        _key(xcbc_key, (_XCBC_KEY_BYTES,), "authentication key")
        if suite is Suite.CTR_XCBC
        else b"",
    )


def _spi(text: str) -> int:
    """Wireshark would read 00000100 as octal."""
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,16}|0|[1-9][0-9]{0,19}", text):
        raise ValueError("the SPI must be 0x and hexadecimal digits, or decimal with no leading 0")
    if not 0 < (spi := int(text, 0)) < 1 << 32:
        raise ValueError("the SPI must be from 1 to 0xffffffff")
    return spi


def _fields(line: str) -> list[str]:
    row: list[str] = []
    at, text = 0, f"{line},"
    while at < len(text):
        if not (found := _FIELD.match(text, at)):
            raise ValueError(
                f"field {len(row) + 1} needs a straight quote at each end, "
                "then a comma or the end of the line"
            )
        row.append(found[2].strip() if found[1] is None else found[1])
        at = found.end()
    if len(row) not in (8, 10):
        raise ValueError(f"expected 8 or 10 fields with commas between them, not {len(row)}")
    return row


def _add(table: Table, place: str, row: list[str]) -> None:
    protocol = row[0].strip().lower()
    if protocol not in ("ipv6", "ipv4", "any"):
        raise ValueError('the first field must be "IPv6", "IPv4" or "Any", in straight quotes')
    if protocol == "ipv4" or "*" in row[3]:
        return
    spi = _spi(row[3].strip())
    try:
        if first := table.usable.get(spi):
            if _association(spi, row, first) != first:
                raise ValueError(f"an earlier row has other keys for SPI {spi:#x}")
        else:
            table.usable[spi] = _association(spi, row)
    except ValueError as error:
        table.unusable.setdefault(spi, f"{place}: {error}")


def _text(file: Path) -> str:
    """It may be a pipe, so that the keys need not lie on a disk."""
    try:
        with file.open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot read {file}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise Refusal(f"{file} is over {_MOST_BYTES >> 20} MiB, too large for a file of keys")
    if b"\0" in data:
        raise Refusal(f"{file} is not UTF-8 text")
    return data.decode("utf-8-sig", "surrogateescape")


def read(file: Path) -> Table:
    """The first row with an SPI is the node's. Later ones tell Wireshark of other destinations."""
    table = Table(file, {}, {})
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", _text(file))), 1):
        if line and not line.startswith("#"):
            try:
                _add(table, f"{file}:{number}", _fields(line))
            except ValueError as error:
                raise Refusal(f"{file}:{number}: {error}") from None
    return table


def _initialiser(association: Association) -> str:
    arrays = {
        "ucSource": association.source.packed,
        "ucDestination": association.destination.packed,
        "ucKey": association.key,
        "ucXcbcKey": association.xcbc_key,
    }
    fields = {"ulSpi": f"{association.spi:#x}U", "eSuite": association.suite.value}
    fields["ulKeyBytes"] = str(len(association.key))
    fields |= {name: f"{{ {', '.join(map(hex, data))} }}" for name, data in arrays.items() if data}
    return f"{{ {', '.join(f'.{name} = {value}' for name, value in fields.items())} }},"


def header(table: Table) -> str:
    """C that defines espASSOCIATIONS. A node's own file has no row that it cannot use."""
    if table.unusable:
        raise Refusal(next(iter(table.unusable.values())))
    if not table.usable:
        raise Refusal(f"{table.file} has no association for IPv6")
    return f"#define espASSOCIATIONS {' '.join(map(_initialiser, table.usable.values()))}\n"
