"""Security associations, from a file in the form of Wireshark's `esp_sa`."""

import csv
import re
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
    if text[:2].lower() != "0x":
        key = re.sub(rb"\\x(\w\w)", lambda m: bytes.fromhex(m[1].decode()), text.encode())
    elif re.fullmatch(r"([0-9a-fA-F]{2})*", text[2:]):
        key = bytes.fromhex(text[2:])
    else:
        raise ValueError(f"the {what} must be 0x and pairs of hexadecimal digits")
    if len(key) not in sizes:
        hint = "" if text[:2].lower() == "0x" else ". Hexadecimal digits need 0x before them"
        raise ValueError(
            f"the {what} has {len(key)} bytes, not {' or '.join(map(str, sizes))}{hint}"
        )
    return key


def _address(text: str) -> IPv6Address:
    try:
        return IPv6Address(text.removesuffix("/128"))
    except ValueError:
        raise ValueError(f"the node needs one whole IPv6 address in place of {text!r}") from None


def _association(spi: int, row: list[str], first: Association | None = None) -> Association:
    """After a `first` row, the addresses do not count."""
    _, source, destination, _, cipher, key, authentication, xcbc_key, *extended = row
    if extended[:1] == ["64-bit"]:
        raise ValueError("the node has no extended sequence numbers")
    if (suite := _SUITES.get((cipher, authentication))) is None:
        known = "; or ".join(f'"{one}" with "{other}"' for one, other in _SUITES)
        raise ValueError(f"the node's suites are {known}")
    return Association(
        spi,
        suite,
        first.source if first else _address(source),
        first.destination if first else _address(destination),
        _key(key, _KEY_BYTES, "encryption key, with its 4 bytes of salt,"),
        _key(xcbc_key, (_XCBC_KEY_BYTES,), "authentication key")
        if suite is Suite.CTR_XCBC
        else b"",
    )


def _spi(text: str) -> int:
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,8}|[1-9][0-9]{0,9}", text):
        raise ValueError(f"the SPI {text!r} is neither 0x and up to 8 digits, nor plain decimal")
    if not 0 < (spi := int(text, 0)) < 1 << 32:
        raise ValueError(f"the SPI {text} is not from 1 to 0xffffffff")
    return spi


def _add(table: Table, place: str, row: list[str]) -> None:
    if len(row) not in (8, 10):
        raise ValueError("expected 8 or 10 quoted fields, with commas between them")
    if row[0].lower() == "ipv4" or "*" in row[3]:
        return
    spi = _spi(row[3])
    try:
        if first := table.usable.get(spi):
            if _association(spi, row, first) != first:
                raise ValueError(f"an earlier row has other keys for SPI {spi:#x}")
        else:
            table.usable[spi] = _association(spi, row)
    except ValueError as error:
        table.unusable.setdefault(spi, f"{place}: {error}")


def read(file: Path) -> Table:
    """The first row with an SPI is the node's. Later ones tell Wireshark of other destinations."""
    if not file.is_file() or file.stat().st_size > _MOST_BYTES:
        raise Refusal(f"{file} is not a file of at most {_MOST_BYTES >> 20} MiB")
    text = file.read_text("utf-8-sig", "replace")
    if "\0" in text:
        raise Refusal(f"{file} is not UTF-8 text")
    table = Table(file, {}, {})
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#"):
            try:
                (row,) = csv.reader([line], skipinitialspace=True)
                _add(table, f"{file}:{number}", [each.strip() for each in row])
            except (ValueError, csv.Error) as error:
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
