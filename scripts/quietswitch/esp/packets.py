"""UDP in ESP in IPv6, under either suite."""

import hmac
import struct
from ipaddress import IPv6Address
from typing import NamedTuple, Self

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from quietswitch.esp.associations import Association, Suite

HOP_LIMIT = 64

_ESP, _UDP = 50, 17
_IPV6 = struct.Struct(">IHBB16s16s")
_ESP_HEADER = struct.Struct(">IIQ")
_UDP_HEADER = struct.Struct(">HHHH")
_XCBC_BYTES = 12


class Datagram(NamedTuple):
    port: int
    payload: bytes


class Esp(NamedTuple):
    source: IPv6Address
    destination: IPv6Address
    spi: int
    sequence: int
    iv: int
    sealed: bytes  # with the integrity value

    @property
    def header(self) -> bytes:
        return _ESP_HEADER.pack(self.spi, self.sequence, self.iv)

    def __bytes__(self) -> bytes:
        body = self.header + self.sealed
        addresses = self.source.packed, self.destination.packed
        return _IPV6.pack(6 << 28, len(body), _ESP, HOP_LIMIT, *addresses) + body

    @classmethod
    def of(cls, packet: bytes) -> Self | None:
        if len(packet) < _IPV6.size + _ESP_HEADER.size:
            return None
        first, length, following, _, source, destination = _IPV6.unpack_from(packet)
        body = packet[_IPV6.size :]
        if (first >> 28, length, following) != (6, len(body), _ESP):
            return None
        spi, sequence, iv = _ESP_HEADER.unpack_from(body)
        sealed = body[_ESP_HEADER.size :]
        return cls(IPv6Address(source), IPv6Address(destination), spi, sequence, iv, sealed)


def _last_cbc_block(key: bytes, blocks: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.CBC(bytes(16))).encryptor().update(blocks)[-16:]


def xcbc(key: bytes, message: bytes) -> bytes:
    """RFC 3566, before it is cut to 96 bits."""
    k1, k2, k3 = (_last_cbc_block(key, bytes([n]) * 16) for n in (1, 2, 3))
    is_whole = len(message) > 0 and len(message) % 16 == 0
    if not is_whole:
        message += b"\x80" + bytes(15 - len(message) % 16)
    last = int.from_bytes(message[-16:]) ^ int.from_bytes(k2 if is_whole else k3)
    return _last_cbc_block(k1, message[:-16] + last.to_bytes(16))


def _nonce(association: Association, packet: Esp) -> bytes:
    return association.key[-4:] + packet.iv.to_bytes(8)


def _ctr(association: Association, packet: Esp, text: bytes) -> bytes:
    mode = modes.CTR(_nonce(association, packet) + (1).to_bytes(4))
    return Cipher(algorithms.AES(association.key[:-4]), mode).encryptor().update(text)


def encrypted(association: Association, packet: Esp, text: bytes) -> Esp:
    """`packet` with `text`, which has its trailer, as its sealed part."""
    if association.suite is Suite.GCM:
        gcm = AESGCM(association.key[:-4])
        sealed = gcm.encrypt(_nonce(association, packet), text, packet.header[:8])
    else:
        sealed = _ctr(association, packet, text)
        sealed += xcbc(association.xcbc_key, packet.header + sealed)[:_XCBC_BYTES]
    return packet._replace(sealed=sealed)


def decrypted(association: Association, packet: Esp) -> bytes | None:
    """With its trailer, or None if the integrity value is wrong."""
    if association.suite is Suite.GCM:
        try:
            gcm = AESGCM(association.key[:-4])
            return gcm.decrypt(_nonce(association, packet), packet.sealed, packet.header[:8])
        except InvalidTag:
            return None
    text, icv = packet.sealed[:-_XCBC_BYTES], packet.sealed[-_XCBC_BYTES:]
    expected = xcbc(association.xcbc_key, packet.header + text)[:_XCBC_BYTES]
    return _ctr(association, packet, text) if hmac.compare_digest(icv, expected) else None


def _checksum(packet: Esp, datagram: bytes) -> int:
    """Of a datagram whose own field is zero. A one's complement sum is a remainder by 0xffff."""
    even = datagram + bytes(len(datagram) % 2)
    total = int(packet.source) + int(packet.destination) + len(datagram) + _UDP
    return 0xFFFF - (total + int.from_bytes(even)) % 0xFFFF


def seal(association: Association, sequence: int, iv: int, datagram: Datagram) -> Esp:
    packet = Esp(association.source, association.destination, association.spi, sequence, iv, b"")
    fields = datagram.port, datagram.port, _UDP_HEADER.size + len(datagram.payload)
    checksum = _checksum(packet, _UDP_HEADER.pack(*fields, 0) + datagram.payload)
    text = _UDP_HEADER.pack(*fields, checksum) + datagram.payload
    padding = -(len(text) + 2) % 4
    return encrypted(association, packet, text + bytes([*range(1, padding + 1), padding, _UDP]))


def unseal(association: Association, packet: Esp) -> Datagram | None:
    """None unless it is authentic. The checksum is what ties it to its addresses."""
    text = decrypted(association, packet)
    if text is None or len(text) < 2 or text[-1] != _UDP:
        return None
    datagram = text[: -2 - text[-2]]
    if len(datagram) < _UDP_HEADER.size:
        return None
    _, port, length, checksum = _UDP_HEADER.unpack_from(datagram)
    expected = _checksum(packet, datagram[:6] + bytes(2) + datagram[8:])
    return Datagram(port, datagram[8:]) if (length, checksum) == (len(datagram), expected) else None
