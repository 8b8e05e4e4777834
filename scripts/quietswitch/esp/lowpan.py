"""ESP in an IEEE 802.15.4 frame, in the forms that the node has: see docs/esp-store.md."""

import io
from ipaddress import IPv6Address

from quietswitch.esp.packets import Esp

_DATA_FRAME, _IPHC, _NHC_IPSEC, _NHC_ESP = 0x41, 0x7E, 0xEB, 0xE0
_OF_2006 = 0x10
_SHORT, _LONG = 2, 3
_COORDINATOR, _BROADCAST = b"\0\0", b"\xff\xff"
_FROM_FRAME, _IN_CONTEXT, _MULTICAST = 3, 4, 8
_LINK_LOCAL = IPv6Address("fe80::").packed[:8]
_UNIVERSAL = 1 << 57
_SPI_BYTES = (0, 1, 2, 4)


def compress(packet: Esp, node: IPv6Address, pan: int, number: int = 0) -> bytes:
    """The frame, without its check sequence. Context 0 is the /64 of `node`."""
    prefix = node.packed[:8]
    control, modes, links, whole = _OF_2006, 0, b"", b""
    for shift, address in ((0, packet.destination), (4, packet.source)):
        if address.packed[:8] == prefix:
            control |= _LONG << shift + 2
            modes |= (_FROM_FRAME | _IN_CONTEXT * (prefix != _LINK_LOCAL)) << shift
            links += (int(address) % 2**64 ^ _UNIVERSAL).to_bytes(8, "little")
        else:
            control |= _SHORT << shift + 2
            links += _BROADCAST if address.is_multicast else _COORDINATOR
            whole = address.packed + whole
    modes |= _MULTICAST * packet.destination.is_multicast
    spi_mode = sum(packet.spi > most for most in (1, 0xFF, 0xFFFF))
    is_long = packet.sequence > 0xFFFF
    parts = [
        bytes([_DATA_FRAME, control, number]) + pan.to_bytes(2, "little") + links,
        bytes([_IPHC, modes]) + whole,
        bytes([_NHC_IPSEC, _NHC_ESP | spi_mode << 2 | is_long << 1]),
        packet.header[4 - _SPI_BYTES[spi_mode] : 4],
        packet.header[4 if is_long else 6 :],
    ]
    return b"".join(parts) + packet.sealed


def expand(frame: bytes, node: IPv6Address) -> Esp | None:
    """None for a frame of any other form."""
    stream = io.BytesIO(frame)

    def take(count: int) -> int:
        return int.from_bytes(stream.read(count))

    _, control, number, pan = take(1), take(1), take(1), int.from_bytes(stream.read(2), "little")
    links = {s: stream.read(8 if control >> s + 2 & 3 == _LONG else 2)[::-1] for s in (0, 4)}
    modes = take(2)
    source, destination = (
        IPv6Address(int(node) >> 64 << 64 | int.from_bytes(links[shift]) ^ _UNIVERSAL)
        if modes >> shift & _FROM_FRAME
        else IPv6Address(take(16))
        for shift in (4, 0)
    )
    lengths = take(2)
    spi = take(_SPI_BYTES[lengths >> 2 & 3]) or 1
    packet = Esp(source, destination, spi, take(4 if lengths & 2 else 2), take(8), stream.read())
    return packet if compress(packet, node, pan, number) == frame else None
