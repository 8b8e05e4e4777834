"""What scapy and tshark make of the ESP store's packets. Both only read files."""

import os
import struct
import subprocess
from ipaddress import IPv6Address
from typing import NamedTuple

import scapy.interfaces  # noqa: F401
from quietswitch.esp.associations import Suite
from scapy.config import conf

# Importing its layers would otherwise ask the system for its interfaces and routes.
conf.route_autoload = conf.route6_autoload = False
conf.ifaces.reload = conf.ifaces.load_confiface = lambda: None

from scapy.layers import ipsec  # noqa: E402
from scapy.layers.inet import UDP  # noqa: E402
from scapy.layers.inet6 import IPv6, in6_chksum  # noqa: E402
from scapy.utils import RawPcapReader  # noqa: E402

RAW_IP, FRAMES = 101, 230

COLUMNS = {
    Suite.GCM: ("AES-GCM with 16 octet ICV [RFC4106]", "NULL"),
    Suite.CTR_XCBC: ("AES-CTR [RFC3686]", "ANY 96 bit authentication [no checking]"),
}
_UDP = 17
_CHECKS = ("esp.enable_encryption_decode", "esp.enable_authentication_check", "udp.check_checksum")


class Seen(NamedTuple):
    """A datagram whose checksum is valid."""

    destination: IPv6Address
    port: int
    checksum: int
    payload: bytes
    is_authenticated: bool  # Neither has XCBC.


def row(association, destination=None):
    cipher, authentication = COLUMNS[association.suite]
    key, xcbc_key = (k and f"0x{k.hex()}" for k in (association.key, association.xcbc_key))
    route = association.source, destination or association.destination
    fields = "IPv6", *route, f"{association.spi:#010x}", cipher, key, authentication, xcbc_key or ""
    return ",".join(f'"{field}"' for field in fields) + "\n"


def capture(file, packets, link=RAW_IP):
    records = (struct.pack("<4I", 0, 0, len(each), len(each)) + each for each in packets)
    file.write_bytes(struct.pack("<I2H4I", 0xA1B2C3D4, 2, 4, 0, 0, 2048, link) + b"".join(records))
    return file


def captured(file):
    """The link type, and each packet with its time in microseconds."""
    with RawPcapReader(str(file)) as reader:
        return reader.linktype, [(data, m.sec * 1_000_000 + m.usec) for data, m in reader]


def fields(file, names, *options, folder=None):
    """A row for each packet. `folder` has Wireshark's settings."""
    command = ["tshark", "-n", "-r", file, "-Tfields", "-Eoccurrence=f"]
    command += [*(f"-e{name}" for name in names), *(f"-o{option}" for option in options)]
    env = {**os.environ, "WIRESHARK_CONFIG_DIR": str(folder or file.parent)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "Error loading" not in done.stderr, done.stderr
    return [line.split("\t") for line in done.stdout.splitlines()]


def is_set(flag):
    """Later versions have words for these."""
    return flag in ("1", "True")


def by_tshark(file, folder):
    """For each packet, a Seen or None."""

    def seen(destination, port, checksum, status, payload, is_good, is_bad):
        if status != "1" or is_set(is_bad):
            return None
        datagram = int(port), int(checksum, 16), bytes.fromhex(payload)
        return Seen(IPv6Address(destination), *datagram, is_set(is_good))

    names = "ipv6.dst udp.dstport udp.checksum udp.checksum.status udp.payload"
    names += " esp.icv_good esp.icv_bad"
    options = (f"{check}:TRUE" for check in _CHECKS)
    return [seen(*each) for each in fields(file, names.split(), *options, folder=folder)]


def _scapys(association):
    is_gcm = association.suite is Suite.GCM
    algorithm = "AES-GCM" if is_gcm else "AES-CTR"
    return ipsec.SecurityAssociation(
        ipsec.ESP,
        association.spi,
        crypt_algo=algorithm,
        crypt_key=association.key,
        crypt_icv_size=16 if is_gcm else 12,
    )


def by_scapy(file, associations):
    """For each packet, a Seen or None."""
    by_spi = {each.spi: each for each in associations}

    def seen(data):
        packet = IPv6(data)
        if (association := by_spi.get(packet[ipsec.ESP].spi)) is None:
            return None
        try:
            plain = _scapys(association).decrypt(packet)
        except ipsec.IPSecIntegrityError:
            return None
        datagram = bytes(plain.payload)
        if plain.nh != _UDP or len(datagram) < 8 or in6_chksum(_UDP, plain, datagram) != 0:
            return None
        udp = plain.payload
        if udp.len != len(datagram) or udp.chksum == 0:
            return None
        is_gcm = association.suite is Suite.GCM
        return Seen(IPv6Address(plain.dst), udp.dport, udp.chksum, datagram[8:], is_gcm)

    link, packets = captured(file)
    assert link == RAW_IP
    return [seen(data) for data, _ in packets]


def sealed_by_scapy(association, port, payload):
    """Under GCM."""
    route = {"src": str(association.source), "dst": str(association.destination)}
    plain = IPv6(bytes(IPv6(**route) / UDP(sport=port, dport=port) / payload))
    return bytes(_scapys(association).encrypt(plain, iv=bytes(range(8))))
