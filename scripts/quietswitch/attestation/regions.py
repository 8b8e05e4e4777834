"""Which memory to ask for, and what it should hold."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from quietswitch import rehearsal
from quietswitch.attestation.messages import MOST_REGIONS, Region
from quietswitch.elf import Firmware
from quietswitch.errors import Refusal
from quietswitch.memory_map import RAM_BASE
from quietswitch.simulate import Run

_NUMBER = r"\s*(0[xX][0-9a-fA-F]{1,8}|[0-9]{1,10})\s*"
_A0 = 10

# For each mark of secret data: its address and its bytes, from a0 to a4.
_SECRET_MARKS = {
    "SHARES": lambda a: (a[0], a[1] * a[2]),
    "SHARE": lambda a: (a[3], a[4]),
    "ARITHMETIC": lambda a: (a[0], 4 * a[1]),
    "RANDOM": lambda a: (a[0], a[1]),
}


def _parse(text: str, firmware: Firmware) -> Region:
    if numbers := re.fullmatch(f"{_NUMBER}:{_NUMBER}", text):
        start, size = (int(n, 16 if n[:2].lower() == "0x" else 10) for n in numbers.groups())
        if max(start, size) < 1 << 32:
            return Region(start, size)
    symbols = firmware.symbols_named(text.strip())
    if len(symbols) > 1:
        raise Refusal(f"--region {text}: the firmware has {len(symbols)} symbols of that name")
    if symbols:
        symbol = symbols[0]
        start = symbol.address & ~3
        return Region(start, symbol.size and symbol.address + symbol.size + 3 - start & ~3)
    raise Refusal(f"--region {text}: expected START:BYTES in 32 bits, or a symbol of the firmware")


def attestable_end(firmware: Firmware) -> int:
    return firmware.symbols["__attested_end"].address


def chosen(texts: Sequence[str], firmware: Firmware) -> tuple[Region, ...]:
    """In the order of their addresses. By default, all that can be attested."""
    if len(texts) > MOST_REGIONS:
        raise Refusal(f"a challenge has at most {MOST_REGIONS} regions")
    regions = sorted(_parse(text, firmware) for text in texts)
    for first, second in pairwise(regions):
        if second.size and second.start < first.end:
            raise Refusal(f"the regions {first} and {second} overlap")
    return tuple(regions) or (Region(RAM_BASE, attestable_end(firmware) - RAM_BASE),)


def content(image: bytes, regions: Iterable[Region]) -> bytes:
    return b"".join(
        image[each.start - RAM_BASE :][: each.size].ljust(each.size, b"\0") for each in regions
    )


def secret_marks(firmware: Firmware) -> dict[int, str]:
    """Where the image has what looks like a mark of shares or masks."""
    return {
        RAM_BASE + found.start(): name
        for kind, name in rehearsal.NAME_OF_KIND.items()
        if name in _SECRET_MARKS
        for found in re.finditer(
            re.escape((kind << 20 | 0x2013).to_bytes(4, "little")), firmware.image
        )
    }


def check_for_shares(run: Run, regions: Sequence[Region]) -> None:
    """The device takes the application's word that attestable memory has none. Its marks know."""
    marks = secret_marks(run.firmware)
    for snapshot in run.snapshots:
        start, size = _SECRET_MARKS[marks[snapshot.pc]](snapshot.registers[_A0:])
        for region in regions:
            if start < region.end and region.start < start + size:
                name = run.firmware.name_of(start) or hex(start)
                raise Refusal(f"the region {region} holds shares or masks, in {name}")
