"""Published vectors, for the firmware's ciphers in software and hardware, and for the host's."""

import struct
from functools import cache
from typing import NamedTuple

import pytest
from esp_node import HOST, NODE
from quietswitch import paths, releases, services
from quietswitch.esp import packets
from quietswitch.esp.associations import Association, Suite
from quietswitch.simulate import Packet
from support import FIRMWARE, build_app, passes

unhex = bytes.fromhex


def counting(length):
    return bytes(range(length))


# RFC 3566, test cases 1 to 7, before the cut to 96 bits. The values are from Libreswan's self-test,
# for cases 5 to 7, and from other projects' copies of all seven, which agree.
XCBC_KEY = counting(16)
XCBC = {
    counting(0): "75f0251d528ac01c4573dfd584d79f29",
    counting(3): "5b376580ae2f19afe7219ceef172756f",
    counting(16): "d2a246fa349b68a79998a4394ff7a263",
    counting(20): "47f51b4564966215b8985c63055ed308",
    counting(32): "f54f0ec8d2b9f3d36807734bd5283fd4",
    counting(34): "becbb3bccdb518a30677d5481fb6b4d8",
    bytes(1000): "f0dafee895db30253761103b5d84528f",
}


class Vector(NamedTuple):
    key: str
    salt: str
    iv: str
    plain: bytes
    sealed: str  # for GCM, with the tag
    spi_and_sequence: str = "00000001 00000001"

    @property
    def header(self):
        return unhex(self.spi_and_sequence + self.iv)

    def association(self, suite):
        return Association(1, suite, NODE, HOST, unhex(self.key + self.salt), XCBC_KEY)


# RFC 3686, test vectors 1 to 3 and 7 to 9, as Libreswan's self-test has them. The others are for
# AES-192, which the node lacks.
CTR = {
    1: Vector(
        "ae6852f8121067cc4bf7a5765577f39e",
        "00000030",
        "0000000000000000",
        b"Single block msg",
        "e4095d4fb7a7b3792d6175a3261311b8",
    ),
    2: Vector(
        "7e24067817fae0d743d6ce1f32539163",
        "006cb6db",
        "c0543b59da48d90b",
        counting(32),
        "5104a106168a72d9790d41ee8edad388eb2e1efc46da57c8fce630df9141be28",
    ),
    3: Vector(
        "7691be035e5020a8ac6e618529f9a0dc",
        "00e0017b",
        "27777f3f4a1786f0",
        counting(36),
        "c1cf48a89f2ffdd9cf4652e9efdb72d74540a42bde6d7836d59a5ceaaef3105325b2072f",
    ),
    7: Vector(
        "776beff2851db06f4c8a0542c8696f6c6a81af1eec96b4d37fc1d689e6c1c104",
        "00000060",
        "db5672c97aa8f0b2",
        b"Single block msg",
        "145ad01dbf824ec7560863dc71e3e0c0",
    ),
    8: Vector(
        "f6d66d6bd52d59bb0796365879eff886c66dd51a5b6a99744b50590c87a23884",
        "00faac24",
        "c1585ef15a43d875",
        counting(32),
        "f05e231b3894612c49ee000b804eb2a9b8306b508f839d6a5530831d9344af1c",
    ),
    9: Vector(
        "ff7a617ce69148e4f1726e2f43581de2aa62d9f805532edff1eed687fb54153d",
        "001cc5b7",
        "51a51d70a1c11148",
        counting(36),
        "eb6c52821d0bbbf7ce7594462aca4faab407df866569fd07f48cc0b583d6071f1ec0e6b8",
    ),
}

# draft-mcgrew-gcm-test-01, section 4, from a public Go package's copy: of its 14 cases for AES-GCM,
# in order, all that have a 32-bit sequence number and a key of 128 or 256 bits.
GCM = {
    2: Vector(
        "feffe9928665731c6d6a8f9467308308",
        "cafebabe",
        "facedbaddecaf888",
        unhex(
            "4500003e698f000080114dccc0a80102c0a801010a980035002a2343b2d00100"
            "0001000000000000037369700963796265726369747902646b00000100010001"
        ),
        "deb22cd9b07c72c16e3a65beeb8df304a5a5897d33ae530f1ba76d5d114d2a5c"
        "3de81827c10e9a4f51330d0eec416642cfbb85a5b47e48a4ec3b9ba95d918bd1"
        "83b70d3aa8bc6ee4c309e9d85a41ad4a",
        "0000a5f8 0000000a",
    ),
    3: Vector(
        "abbccddef00112233445566778899aababbccddef00112233445566778899aab",
        "11223344",
        "0102030405060708",
        unhex(
            "4500003069a6400080062690c0a801029389155e0a9e008b2dc57ee000000000"
            "7002400020bf0000020405b40101040201020201"
        ),
        "ff425c9b724599df7a3bcd510194e00d6a78107f1b0b1cbf06efae9d65a5d763"
        "748a637985771d347f0545659f14e99def842d8e"
        "b335f4eecfdbf831824b4c4915956c96",
        "4a2cbfe3 00000002",
    ),
    4: Vector(
        "00000000000000000000000000000000",
        "00000000",
        "0000000000000000",
        unhex(
            "4500003c99c500008001cb7a40679318010101010800075c0200440061626364"
            "65666768696a6b6c6d6e6f707172737475767761626364656667686901020201"
        ),
        "4688daf2f973a392732909c331d56d60f694abaa414b5e7ff5fdcdfff5e9a284"
        "456476492719ffb64de7d9dca1e1d894bc3bd57873ed4d181d19d4d5c8c18af3"
        "f821d496eeb096e98ad2b69e4799c71d",
        "00000000 00000001",
    ),
    12: Vector(
        "7d773d00c144c525ac619d18c84a3f47",
        "d9664267",
        "43457e9182443bc6",
        unhex("01020201"),
        "437f866b cb3f699fe9b0822bac961c4504bef270",
        "335467ae ffffffff",
    ),
}

ICV_BYTES = {Suite.GCM: 16, Suite.CTR_XCBC: 12}


class Host:
    """Like `Node`, it takes and gives ESP from the SPI on."""

    def macs(self, messages):
        return [packets.xcbc(XCBC_KEY, message) for message in messages]

    def seal(self, cases):
        sealed = (packets.encrypted(a, self._packet(esp[:16]), esp[16:]) for a, esp in cases)
        return [packet.header + packet.sealed for packet in sealed]

    def open(self, cases):
        """Each one's plaintext, or None."""
        return [packets.decrypted(a, self._packet(esp)) for a, esp in cases]

    @staticmethod
    def _packet(esp):
        return packets.Esp(NODE, HOST, *struct.unpack_from(">IIQ", esp), esp[16:])


class Node(NamedTuple):
    firmware: object

    def macs(self, messages):
        association = Association(1, Suite.CTR_XCBC, NODE, HOST, b"", XCBC_KEY)
        return self._obey("M", [(association, message) for message in messages])

    def seal(self, cases):
        return self._obey("S", [(a, esp + bytes(ICV_BYTES[a.suite])) for a, esp in cases])

    def open(self, cases):
        replies = zip(cases, self._obey("O", cases), strict=True)
        return [reply[16 : -ICV_BYTES[a.suite]] if reply else None for (a, _), reply in replies]

    def _obey(self, verb, cases):
        def order(a, data):
            keys = len(a.key), a.key, a.xcbc_key, list(Suite).index(a.suite)
            # What follows a message must not count.
            return struct.pack("<2I36xI36s16sI", ord(verb), len(data), *keys) + data + b"\xa5" * 3

        orders = tuple(Packet(0, order(*case)) for case in cases)
        run = passes(self.firmware, packets=orders, until_served=True)
        return [packet.data[4:] for packet in run.sent]


@cache
def node(accelerator):
    flags = [f"-I{services.ESP_STORE}"]
    if not accelerator:
        flags += [f"-I{releases.tree_of(services.MBEDTLS)}/include", f"-I{paths.SERVICES}/common"]
        flags.append('-DMBEDTLS_CONFIG_FILE="services_mbedtls_config.h"')
    defines = {"configESP_ACCELERATOR": accelerator}
    firmware = build_app(FIRMWARE / "esp_ciphers", None, defines, cflags=flags)
    assert ("mbedtls_aes_crypt_ecb" in firmware.symbols) == (not accelerator)
    return Node(firmware)


@pytest.fixture(params=["host", "accelerator", "software"])
def ciphers(request):
    return Host() if request.param == "host" else node(int(request.param == "accelerator"))


def one_bit_changed(esp):
    """In the SPI, the sequence number, the IV, the text, and each word of the integrity value."""
    places = (0, 7, 8, 15, 16, *(len(esp) - back for back in (17, 13, 9, 5, 1)))
    return [esp[:at] + bytes([esp[at] ^ 1]) + esp[at + 1 :] for at in places]


def test_xcbc_of_rfc_3566(ciphers):
    assert [mac.hex() for mac in ciphers.macs(XCBC)] == list(XCBC.values())


@pytest.mark.parametrize("accelerator", [1, 0])
def test_xcbc_agrees_with_the_hosts_at_every_length_of_three_blocks(accelerator):
    messages = [counting(length) for length in range(49)]
    assert node(accelerator).macs(messages) == Host().macs(messages)


def test_counter_mode_of_rfc_3686_with_xcbc_over_all_before_it(ciphers):
    associations = [each.association(Suite.CTR_XCBC) for each in CTR.values()]
    signed = [each.header + unhex(each.sealed) for each in CTR.values()]
    sealed = [esp + mac[:12] for esp, mac in zip(signed, Host().macs(signed), strict=True)]
    plain = [each.header + each.plain for each in CTR.values()]
    assert ciphers.seal(list(zip(associations, plain, strict=True))) == sealed
    opened = ciphers.open(list(zip(associations, sealed, strict=True)))
    assert opened == [each.plain for each in CTR.values()]


def test_gcm_of_the_draft_for_esp(ciphers):
    associations = [each.association(Suite.GCM) for each in GCM.values()]
    sealed = [each.header + unhex(each.sealed) for each in GCM.values()]
    plain = [each.header + each.plain for each in GCM.values()]
    assert ciphers.seal(list(zip(associations, plain, strict=True))) == sealed
    opened = ciphers.open(list(zip(associations, sealed, strict=True)))
    assert opened == [each.plain for each in GCM.values()]


@pytest.mark.parametrize(("suite", "vector"), [(Suite.GCM, GCM[3]), (Suite.CTR_XCBC, CTR[3])])
def test_a_vector_with_one_bit_changed_does_not_open(ciphers, suite, vector):
    association = vector.association(suite)
    (esp,) = Host().seal([(association, vector.header + vector.plain)])
    opened = ciphers.open([(association, each) for each in (*one_bit_changed(esp), esp)])
    assert opened == [None] * 10 + [vector.plain]
