"""What the ESP store sends, as scapy and tshark read it: plain IPv6, and compressed frames."""

import re
import struct
from dataclasses import replace
from functools import cache
from ipaddress import IPv6Address

import esp_oracles as oracles
import pytest
from esp_node import (
    ASSOCIATIONS,
    CTR,
    CTR_256,
    GCM,
    GCM_256,
    HOST,
    NODE,
    OTHER_HOST,
    REQUESTS,
    TRANSPORT,
    Device,
    append,
    association,
    create,
    describe,
    firmware,
    peer,
    send,
    start,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from quietswitch import paths
from quietswitch.esp import associations, host, lowpan, packets
from quietswitch.esp.associations import Suite
from quietswitch.esp.messages import CONTROL_PORT, Answer, Mode
from quietswitch.esp.packets import Esp
from support import cli

DEMO = paths.DEMO / "esp_store"
PORT, PAN = 61616, 0x5153
BY_SPI = {each.spi: each for each in ASSOCIATIONS}
FOREIGN, LINK_LOCAL, MULTICAST = map(IPv6Address, ("2001:db8::7", "fe80::7", "ff02::1"))
TEXT_AT = 56  # behind IPv6's header, ESP's and the IV
CHECKSUM_AT = TEXT_AT + 6

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def payload_of(length):
    return bytes((37 * index + length) % 256 for index in range(length))


def modes_of(keys):
    return list(Mode) if keys.suite is Suite.CTR_XCBC else [Mode.A, Mode.D]


def send_in(mode, file=0, to=OTHER_HOST):
    return send(file, mode=mode, to=to if mode is Mode.C else None)


def succeed(device, *orders, keys=ASSOCIATIONS):
    reports = device(start(keys), *orders)
    assert [each.status for each in reports] == ["Ok"] * (len(orders) + 1)
    return reports[1:]


def seen_by_both(folder, sent, keys=ASSOCIATIONS):
    """Two readers that share no code must agree."""
    rows = (oracles.row(each, to) for each in keys for to in (None, OTHER_HOST))
    (folder / "esp_sa").write_text("".join(rows))
    file = oracles.capture(folder / "sent.pcap", sent)
    seen = oracles.by_tshark(file, folder)
    assert oracles.by_scapy(file, keys) == seen
    assert len(seen) == len(sent)
    return seen


def flipped(data, at):
    changed = bytearray(data)
    changed[at] ^= 1
    return bytes(changed)


@pytest.fixture
def device(tmp_path):
    return Device(tmp_path / "nvm")


# Plain IPv6


def check_every_mode(folder, node, record_bytes, lengths):
    files = dict(enumerate(BY_SPI[spi] for spi in (GCM, CTR, GCM_256, CTR_256)))
    payloads = list(map(payload_of, lengths))
    orders = [create(file, keys.spi, record_bytes) for file, keys in files.items()]
    orders += [append(file, payload) for file in files for payload in payloads]
    cases = [(file, mode) for file, keys in files.items() for mode in modes_of(keys)]
    orders += [send_in(mode, file) for file, mode in cases]
    reports = succeed(Device(folder / "nvm", node), *orders)

    sent = [packet for report in reports for packet in report.packets]
    expected = [
        (
            OTHER_HOST if mode is Mode.C else HOST,
            PORT,
            payload,
            mode is Mode.A or files[file].suite is Suite.GCM,
        )
        for file, mode in cases
        for payload in payloads
    ]
    seen = seen_by_both(folder, sent)
    assert [s and (s.destination, s.port, s.payload, s.is_authenticated) for s in seen] == expected
    # The host has XCBC, and RFC 3566 vouches for it.
    opened = [packets.unseal(BY_SPI[esp.spi], esp) for esp in map(Esp.of, sent)]
    assert opened == [(PORT, payload) for _, _, payload, _ in expected]


def test_every_mode_of_both_suites_and_key_sizes(tmp_path):
    check_every_mode(tmp_path, firmware(), 254, (0, 1, 6, 53, 254))


@pytest.mark.full
@pytest.mark.parametrize(
    ("record_bytes", "lengths"),
    [(254, (0, 1, 6, 53, 253, 254)), (1, (0, 1)), *((n, (n - 1, n)) for n in (6, 7, 11, 15, 54))],
)
@pytest.mark.parametrize(
    "options", [{}, {"configESP_ACCELERATOR": 0}], ids=["hardware", "software"]
)
def test_every_mode_at_each_length_of_the_last_block(tmp_path, options, record_bytes, lengths):
    check_every_mode(tmp_path, firmware(**options), record_bytes, lengths)


@pytest.mark.parametrize(
    ("suite", "key_bytes"),
    [
        (Suite.GCM, 20),
        (Suite.CTR_XCBC, 36),
        pytest.param(Suite.GCM, 36, marks=pytest.mark.full),
        pytest.param(Suite.CTR_XCBC, 20, marks=pytest.mark.full),
    ],
)
def test_a_request_its_answer_and_mode_a_in_either_suite(tmp_path, device, suite, key_bytes):
    keys = (
        BY_SPI[GCM],
        association(REQUESTS, suite, HOST, NODE, key_bytes),
        association(TRANSPORT, suite, key_bytes=key_bytes),
    )
    request = host.request_for(0, 1, None, Mode.A)
    asked = peer(associations=keys).wire(bytes(request))
    *_, report = succeed(device, create(0, GCM), append(0, b"odd"), asked, keys=keys)
    seen = seen_by_both(tmp_path, [asked, *report.packets], keys)
    assert [each.port for each in seen] == [CONTROL_PORT, PORT, CONTROL_PORT]
    assert [each.payload for each in seen[:2]] == [bytes(request), b"odd"]
    assert Answer.of(seen[2].payload, 0)[:5] == ("eEspOk", request.challenge, GCM, 1, 1)
    assert {each.is_authenticated for each in seen} == {suite is Suite.GCM}


def test_the_node_takes_a_request_that_scapy_has_sealed(device):
    request = bytes(host.request_for(0, 1, None, Mode.D))
    asked = oracles.sealed_by_scapy(BY_SPI[REQUESTS], CONTROL_PORT, request)
    assert device.statuses(create(0, GCM), asked, flipped(asked, -1)) == ["Ok", "Ok", "Malformed"]


@pytest.fixture(scope="module")
def one_of_each(tmp_path_factory):
    """A record under GCM in mode D; then one under CTR in modes B, C and D."""
    device = Device(tmp_path_factory.mktemp("device") / "nvm")
    orders = create(0, GCM), append(0, b"reading"), create(1, CTR), append(1, b"reading"), send(0)
    reports = succeed(device, *orders, *(send_in(Mode(mode), 1) for mode in "BCD"))
    return [packet for report in reports for packet in report.packets]


def test_both_readers_catch_a_flipped_bit_and_an_unpatched_checksum(tmp_path, one_of_each):
    gcm, in_b, in_c, _ = one_of_each
    sequence, iv, payload, padding, icv = 47, 55, TEXT_AT + 8, -20, -1
    spoilt = [flipped(gcm, at) for at in (sequence, iv, payload, padding, icv)]
    spoilt += [flipped(in_b, at) for at in (iv, CHECKSUM_AT, payload)]
    spoilt.append(bytes(Esp.of(in_b)._replace(destination=OTHER_HOST)))
    spoilt.append(bytes(Esp.of(in_c)._replace(destination=HOST)))
    seen = seen_by_both(tmp_path, one_of_each + spoilt)
    assert [each and each.payload for each in seen] == [b"reading"] * 4 + [None] * len(spoilt)


def test_only_the_host_catches_a_flipped_bit_of_xcbc(tmp_path, one_of_each):
    spoilt = [flipped(packet, -1) for packet in one_of_each[1:]]
    assert [each.is_authenticated for each in seen_by_both(tmp_path, spoilt)] == [False] * 3
    assert [packets.unseal(BY_SPI[CTR], Esp.of(each)) for each in spoilt] == [None] * 3


@pytest.mark.parametrize("at", [0, -1], ids=["key", "salt"])
def test_both_readers_catch_a_wrong_key(tmp_path, one_of_each, at):
    keys = [replace(each, key=flipped(each.key, at)) for each in ASSOCIATIONS]
    assert seen_by_both(tmp_path, one_of_each, keys) == [None] * 4


def test_mode_c_changes_the_checksum_and_no_other_ciphertext(one_of_each):
    _, in_b, in_c, in_d = map(Esp.of, one_of_each)
    assert in_b.iv == in_c.iv == in_d.iv
    assert in_d.sequence < in_b.sequence < in_c.sequence
    assert len({each.sealed[-12:] for each in (in_b, in_c, in_d)}) == 3
    text_b, text_c, text_d = (each.sealed[:-12] for each in (in_b, in_c, in_d))
    assert text_b == text_d
    assert text_c[6:8] != text_b[6:8]
    assert text_c[:6] + text_c[8:] == text_b[:6] + text_b[8:]


def with_checksum_zero(destination):
    """The payload that makes the sum all ones. RFC 768 and RFC 8200, section 8.1."""
    covered = NODE.packed + destination.packed + struct.pack(">2I3H", 10, 17, PORT, PORT, 10)
    return (-sum(word for (word,) in struct.iter_unpack(">H", covered)) % 0xFFFF).to_bytes(2)


def test_a_checksum_of_zero_goes_as_all_ones_before_and_after_the_patch(tmp_path, device):
    payloads = [with_checksum_zero(to) for to in (HOST, OTHER_HOST)]
    sends = [*map(send_in, Mode), send_in(Mode.C, to=HOST)]
    reports = succeed(device, create(0, CTR), *(append(0, each) for each in payloads), *sends)
    sent = [packet for report in reports for packet in report.packets]
    stored = sent[6]  # in mode D
    as_zero = stored[:CHECKSUM_AT] + bytes(b ^ 0xFF for b in stored[CHECKSUM_AT:][:2])
    *seen, refused = seen_by_both(tmp_path, [*sent, as_zero + stored[CHECKSUM_AT + 2 :]])

    assert [each.payload for each in seen] == payloads * len(sends)
    at_home, elsewhere = [0xFFFF, 0x0001], [0xFFFE, 0xFFFF]
    assert [each.checksum for each in seen] == at_home * 2 + elsewhere + at_home * 2
    assert refused is None
    opened = [packets.unseal(BY_SPI[esp.spi], esp) for esp in map(Esp.of, sent)]
    assert [each.payload for each in opened] == payloads * len(sends)


def test_the_host_sends_a_checksum_of_zero_as_all_ones(tmp_path):
    packet = packets.seal(BY_SPI[GCM], 1, 1, packets.Datagram(PORT, with_checksum_zero(HOST)))
    assert [each.checksum for each in seen_by_both(tmp_path, [bytes(packet)])] == [0xFFFF]


@pytest.mark.parametrize(
    ("suite", "mode"),
    [
        (None, None),
        pytest.param(Suite.GCM, Mode.A, marks=pytest.mark.full),
        *(pytest.param(Suite.CTR_XCBC, mode, marks=pytest.mark.full) for mode in Mode),
    ],
)
def test_the_demos_capture_with_the_demos_keys(tmp_path, suite, mode):
    options = [f"-DSUITE={suite}", f"-DMODE=eEspMode{mode}"] if suite else []
    file = tmp_path / "demo.pcap"
    done = cli("run", DEMO, "--pcap", file, *options)
    assert done.returncode == 0, done.stderr
    logged = re.findall(rb"^logged (.*)", done.stdout.encode(), re.MULTILINE)
    assert len(logged) == 12

    seen = oracles.by_tshark(file, DEMO)
    assert oracles.by_scapy(file, associations.read(DEMO / "esp_sa").usable.values()) == seen
    assert [each.payload for each in seen] == logged
    assert {each.destination for each in seen} == {OTHER_HOST if mode is Mode.C else HOST}
    assert {each.is_authenticated for each in seen} == {suite is None or mode is Mode.A}
    assert oracles.by_tshark(file, tmp_path) == [None] * 12  # without the keys


# Frames


def framing(**options):
    return firmware(configESP_WIRE="esp6LOWPAN", **options)


# By SPI: the two bits of the paper's section III.A, and the bytes that go inline.
SPI_FORMS = {
    1: (0b00, ""),
    2: (0b01, "02"),
    0xFF: (0b01, "ff"),
    0x102: (0b10, "0102"),
    0xFFFF: (0b10, "ffff"),
    0x10000: (0b11, "00010000"),
    0xFEDCBA98: (0b11, "fedcba98"),
    TRANSPORT: (0b10, "0101"),
}
NEAR_BY_LINK = IPv6Address("fe80::211:22ff:fe33:4455")
NODES = pytest.mark.parametrize("node", [NODE, pytest.param(NEAR_BY_LINK, marks=pytest.mark.full)])


def shares_the_prefix(address, node):
    return address.packed[:8] == node.packed[:8]


@pytest.fixture(scope="module")
def both_wires(tmp_path_factory):
    """For a node's address: the packets of the plain build, and the frames of the other."""

    @cache
    def sent(node):
        folder = tmp_path_factory.mktemp("wires")
        near = node + 1
        spis = [spi for spi in SPI_FORMS if spi != TRANSPORT]
        homes = [near, near, FOREIGN, LINK_LOCAL, MULTICAST, near, FOREIGN]
        suites = [Suite.CTR_XCBC, Suite.GCM] * 2 + [Suite.CTR_XCBC] * 3
        files = [association(s, u, node, to) for s, u, to in zip(spis, suites, homes, strict=True)]
        keys = (*files, association(TRANSPORT, Suite.GCM, node, near))
        orders = []
        for file, each in enumerate(files):
            orders += [create(file, each.spi, 22), append(file, payload_of(3 * file))]
            orders += [send_in(mode, file, node + 2) for mode in modes_of(each)]
        orders += [send_in(Mode.C, 0, to) for to in (FOREIGN, LINK_LOCAL, MULTICAST, HOST)]

        plain = Device(folder / "plain")
        plain(start(keys))
        framed = replace(plain.copy(folder / "framed"), node=framing())
        return [
            [packet for report in succeed(each, *orders, keys=keys) for packet in report.packets]
            for each in (plain, framed)
        ]

    return sent


@NODES
def test_frames_expand_to_the_packets_of_the_plain_build(both_wires, node):
    plain, frames = both_wires(node)
    assert len(plain) == 28
    assert [bytes(lowpan.expand(frame, node)) for frame in frames] == plain
    assert max(map(len, frames)) <= 125


def test_a_frame_with_any_bit_flipped_expands_to_another_packet_or_none(both_wires):
    plain, frames = both_wires(NODE)
    not_in_the_packet = {2, 3, 4}  # the frame's number, and the PAN
    for packet, frame in zip(plain, frames, strict=True):
        same = {
            at
            for at in range(len(frame))
            if lowpan.expand(flipped(frame, at), NODE) == Esp.of(packet)
        }
        assert same == not_in_the_packet


def headers_by_tshark(folder, frames, node):
    names = "wpan.frame_type wpan.version wpan.seq_no wpan.dst_pan wpan.dst16 ipv6.src ipv6.dst"
    names += " ipv6.hlim ipv6.tclass ipv6.flow 6lowpan.iphc.m 6lowpan.nhc.ext.eid"
    file = oracles.capture(folder / "frames.pcap", frames, oracles.FRAMES)
    context = f"6lowpan.context0:{IPv6Address(node.packed[:8] + bytes(8))}/64"

    def value(text):
        if ":" in text:
            return IPv6Address(text)
        return int({"False": "0", "True": "1"}.get(text, text), 0) if text else None

    return [tuple(map(value, row)) for row in oracles.fields(file, names.split(), context)]


@NODES
def test_tshark_agrees_on_the_frames_header_and_on_ipv6(tmp_path, both_wires, node):
    def expected(number, packet):
        to = packet.destination
        short = 0xFFFF if to.is_multicast else None if shares_the_prefix(to, node) else 0
        data_frame, of_2006, ipsec = 1, 1, 5
        return data_frame, of_2006, number, PAN, short, node, to, 64, 0, 0, to.is_multicast, ipsec

    plain, frames = both_wires(node)
    headers = [expected(number, Esp.of(packet)) for number, packet in enumerate(plain)]
    *seen, spoilt = headers_by_tshark(tmp_path, [*frames, flipped(frames[0], 5)], node)
    assert seen == headers
    assert spoilt[6] == IPv6Address(int(headers[0][6]) ^ 1)


@NODES
def test_esps_header_has_the_bits_of_the_paper(both_wires, node):
    forms = set()
    for packet, frame in zip(*both_wires(node), strict=True):
        esp = Esp.of(packet)
        # The frame's own header, IPHC's two bytes, and an address that cannot be left out.
        at = 21 + 2 if shares_the_prefix(esp.destination, node) else 15 + 2 + 16
        spi_bits, inline = SPI_FORMS[esp.spi]
        is_long = esp.sequence >= 2**16
        assert f"{frame[at]:08b}" == "1110" + "101" + "1"  # an extension, IPsec, compressed
        assert f"{frame[at + 1]:08b}" == f"1110{spi_bits:02b}{is_long:b}0"
        sequence = esp.sequence.to_bytes(4 if is_long else 2)
        assert frame[at + 2 :] == bytes.fromhex(inline) + sequence + packet[48:]
        forms.add((spi_bits, is_long))
    assert len(forms) == 8


def largest_record(keys, to):
    """What 127 bytes leave, after the radio's 2, with the longer sequence number."""
    addressing = 21 + 2 if shares_the_prefix(to, keys.source) else 15 + 2 + 16
    esp = 2 + len(SPI_FORMS[keys.spi][1]) // 2 + 4 + 8 + (16 if keys.suite is Suite.GCM else 12)
    return (125 - addressing - esp) // 4 * 4 - 8 - 2


def test_a_file_whose_records_would_not_fit_a_frame_is_refused(tmp_path):
    files = [
        association(1, Suite.GCM),
        association(2, Suite.CTR_XCBC),
        association(0xFEDCBA98, Suite.CTR_XCBC),
        association(0xFF, Suite.GCM, destination=FOREIGN),
        association(0x10000, Suite.CTR_XCBC, destination=MULTICAST),
    ]
    sizes = [largest_record(each, each.destination) for each in files]
    assert sizes == [62, 62, 62, 50, 50]
    orders = []
    for file, (keys, size) in enumerate(zip(files, sizes, strict=True)):
        mode = Mode.B if keys.suite is Suite.CTR_XCBC else Mode.D
        orders += [create(file, keys.spi, size + 1), describe(file), create(file, keys.spi, size)]
        orders += [append(file, payload_of(size)), send_in(mode, file)]
    _, *reports = Device(tmp_path / "nvm", framing())(start(files), *orders)
    assert [each.status for each in reports] == ["TooLarge", "NoFile", "Ok", "Ok", "Ok"] * 5
    frames = [frame for report in reports for frame in report.packets]
    assert list(map(len, frames)) == [123, 122, 125, 122, 123]
    opened = [packets.unseal(k, lowpan.expand(f, NODE)) for k, f in zip(files, frames, strict=True)]
    assert [each.payload for each in opened] == list(map(payload_of, sizes))


def test_a_way_that_would_not_fit_a_frame_is_refused_and_sends_nothing(tmp_path):
    sends = [send_in(Mode.C, to=to) for to in (FOREIGN, MULTICAST, OTHER_HOST)]
    orders = start(), create(0, CTR, 62), append(0, b"x"), *sends, send_in(Mode.A), send(0)
    reports = Device(tmp_path / "nvm", framing())(*orders)[3:]
    refused, sent = ("TooLarge", 0), ("Ok", 1)
    # Mode A has a longer SPI and integrity value here.
    assert [(r.status, len(r.packets)) for r in reports] == [refused, refused, sent, refused, sent]


@pytest.mark.parametrize(
    ("asker", "options"),
    [
        (HOST, {}),
        (FOREIGN, {}),
        pytest.param(HOST, {"configESP_ACCELERATOR": 0}, marks=pytest.mark.full),
    ],
    ids=["near", "far", "software"],
)
def test_requests_work_over_frames(tmp_path, asker, options):
    keys = (
        association(CTR, Suite.CTR_XCBC, NODE, asker),
        association(REQUESTS, Suite.GCM, asker, NODE),
        association(TRANSPORT, Suite.GCM, NODE, asker),
    )
    node = framing(**options)
    other_end = peer(node, keys)
    requests = [host.request_for(0, 2, 1, m, OTHER_HOST if m is Mode.C else None) for m in Mode]
    asked = [other_end.wire(bytes(request)) for request in requests]
    datagram = packets.Datagram(CONTROL_PORT, bytes(requests[-1]))
    late = packets.seal(keys[1], 0x12345678, 1, datagram)
    asked.append(lowpan.compress(late, NODE, PAN, number=200))
    spoilt = [flipped(asked[0], at) for at in (3, 5, -1)] + [asked[0][:-4], bytes(late)]

    orders = start(keys), create(0, CTR, 22), append(0, b"one"), append(0, b"two")
    reports = Device(tmp_path / "nvm", node)(*orders, *asked, *spoilt)[len(orders) :]
    assert [each.status for each in reports] == ["Ok"] * 5 + ["Malformed"] * 5
    for request, report in zip([*requests, requests[-1]], reports[:5], strict=True):
        result = host.check(other_end, request, report.packets)
        assert result.records == [host.Record(2, "good", b"two".hex())]
    assert max(len(frame) for frame in asked + [f for r in reports for f in r.packets]) <= 125
    assert {header[5:7] for header in headers_by_tshark(tmp_path, asked, NODE)} == {(asker, NODE)}


@pytest.mark.full
def test_the_demos_capture_of_frames(tmp_path):
    files = [tmp_path / name for name in ("plain.pcap", "frames.pcap")]
    for file, wire in zip(files, ("espIPV6", "esp6LOWPAN"), strict=True):
        assert cli("run", DEMO, f"-DconfigESP_WIRE={wire}", "--pcap", file).returncode == 0
    link, frames = oracles.captured(files[1])
    assert link == oracles.FRAMES
    rows = oracles.fields(files[1], ["ipv6.src", "ipv6.dst"], "6lowpan.context0:fd00:5153::/64")
    assert rows == [[str(NODE), str(HOST)]] * 12
    expanded = [bytes(lowpan.expand(frame, NODE)) for frame, _ in frames]
    seen = oracles.by_tshark(oracles.capture(tmp_path / "expanded.pcap", expanded), DEMO)
    assert [each.payload.split()[:2] for each in seen] == [
        each.payload.split()[:2] for each in oracles.by_tshark(files[0], DEMO)
    ]


def numbers(bits):
    edges = [n for n in (0, 1, 2, 0xFF, 0x100, 0xFFFF, 0x10000) if n < 2**bits]
    return st.sampled_from(edges) | st.integers(0, 2**bits - 1)


PREFIXES = [each.packed[:8] for each in (NODE, LINK_LOCAL, FOREIGN, MULTICAST, IPv6Address(0))]
addresses = st.builds(
    lambda prefix, rest: IPv6Address(prefix + rest.to_bytes(8)),
    st.sampled_from(PREFIXES),
    numbers(64),
)
nodes = st.sampled_from([NODE, NEAR_BY_LINK])
esp_packets = st.builds(
    Esp, addresses, addresses, numbers(32).filter(bool), numbers(32), numbers(64), st.binary()
)


@seeded
@given(esp_packets, nodes, numbers(16), numbers(8))
def test_the_host_expands_what_it_compresses(packet, node, pan, number):
    frame = lowpan.compress(packet, node, pan, number)
    assert lowpan.expand(frame, node) == packet == Esp.of(bytes(packet))
    assert len(frame) <= len(bytes(packet)) + 5


@st.composite
def spoilt_frames(draw):
    frame = bytearray(lowpan.compress(draw(esp_packets), NODE, PAN))
    for at, byte in draw(st.lists(st.tuples(st.integers(0, 36), numbers(8)), max_size=3)):
        frame[at % len(frame)] = byte
    return bytes(frame[: draw(st.none() | st.integers(0, len(frame)))])


@seeded
@given(st.binary(max_size=130) | spoilt_frames())
def test_any_bytes_expand_to_nothing_or_to_the_packet_that_gives_them(frame):
    packet = lowpan.expand(frame, NODE)
    pan = int.from_bytes(frame[3:5], "little")
    assert packet is None or lowpan.compress(packet, NODE, pan, frame[2]) == frame
