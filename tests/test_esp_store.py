"""The ESP store's functions, and each refusal: it names its cause, and loses nothing."""

import lzma
import random
import struct
from dataclasses import replace

import pytest
from checkpoints import kept_stores, mutate
from esp_node import (
    ASSOCIATIONS,
    CTR,
    CTR_256,
    GCM,
    GCM_256,
    HOST,
    OTHER_HOST,
    REQUESTS,
    TRANSPORT,
    Device,
    append,
    association,
    create,
    delete,
    describe,
    erase,
    fill,
    filling,
    firmware,
    peer,
    read,
    rekey,
    send,
    start,
)
from quietswitch import nvm
from quietswitch.errors import Refusal, Status
from quietswitch.esp import host
from quietswitch.esp.associations import Suite
from quietswitch.esp.messages import CONTROL_PORT, Mode
from quietswitch.esp.packets import Datagram, Esp, encrypted, seal, unseal
from support import FIRMWARE

SMALL = {"configESP_STORE_BYTES": 4096}
THREE = [filling(n) for n in (1, 2, 3)]


@pytest.fixture
def device(tmp_path):
    return Device(tmp_path / "device")


@pytest.fixture
def logged(device):
    device.does(create(0, CTR), fill(0, 3))
    return device


def data_of(result):
    assert result.status is Status.SUCCESS, result.message
    return [bytes.fromhex(record.data) for record in result.records]


@pytest.mark.parametrize("accelerator", [1, pytest.param(0, marks=pytest.mark.full)])
def test_records_of_any_length_outlast_the_boot(tmp_path, accelerator):
    device = Device(tmp_path / "device", firmware(configESP_ACCELERATOR=accelerator))
    records = [b"", b"\0", b"odd", bytes(range(254))]
    files = dict(enumerate([GCM, CTR, GCM_256, CTR_256], 4))
    creations = [create(file, spi, 254) for file, spi in files.items()]
    device.does(*creations, *(append(file, each) for each in records for file in files))
    reports = device.does(*(read(file, n + 1) for file in files for n in range(4)), describe(7))
    assert [each.data for each in reports[:-1]] == records * 4
    assert reports[-1].numbers[:3] == (CTR_256, 4, 254)


@pytest.mark.full
@pytest.mark.parametrize("seed", range(2, 5))
def test_random_orders_agree_with_a_model(tmp_path, seed):
    """In a store so small that it is often full, and with boots in between."""
    rng, device = random.Random(seed), Device(tmp_path / "device", firmware(**SMALL))
    files, spis, seen = {}, {}, set()
    for _ in range(8):
        plans = [
            (rng.choices("CDKAR", [4, 1, 2, 20, 8])[0], rng.randrange(3), rng.randint(1, 4))
            for _ in range(40)
        ]
        data = [rng.randbytes(rng.randint(0, 150)) for _ in plans]
        orders = [
            {
                "C": create(file, n, 150),
                "D": delete(file),
                "K": rekey(file, n),
                "A": append(file, record),
                "R": read(file, n),
            }[verb]
            for (verb, file, n), record in zip(plans, data, strict=True)
        ]
        reports = device(start(), *orders)[1:]
        for (verb, file, n), record, report in zip(plans, data, reports, strict=True):
            seen.add(report.status)
            if (verb == "C") == (file in files):
                assert report.status == ("Exists" if verb == "C" else "NoFile")
            elif verb in "CK" and n in spis.values():
                assert report.status == "InUse"
            elif verb == "R":
                expected = (
                    ("Ok", files[file][n - 1]) if n <= len(files[file]) else ("NoRecord", b"")
                )
                assert (report.status, report.data) == expected
            elif verb not in "AK" or report.status != "Full":
                assert report.status == "Ok"
                if verb == "A":
                    files[file].append(record)
                elif verb == "D":
                    del files[file], spis[file]
                else:
                    files.setdefault(file, [])
                    spis[file] = n
        for file, records in files.items():
            assert device.records(file, len(records) + 1) == [*records, "NoRecord"]
    assert "Full" in seen and not device.repeats_a_nonce


def test_every_seek_finds_its_record(device):
    """Slots of 64 bytes end exactly where a block does, which once misled littlefs's cache."""
    numbers = [*(n for later in range(9, 17) for n in (8, later)), 20, 1, 19]
    reports = device.does(create(0, GCM, 34), fill(0, 20), *(read(0, n) for n in numbers))
    assert [each.data for each in reports[2:]] == [filling(n, 34) for n in numbers]


@pytest.mark.parametrize("mode", Mode)
def test_a_range_in_each_mode(logged, mode):
    result = logged.ask(0, 2, 2, mode, OTHER_HOST if mode is Mode.C else None)
    assert data_of(result) == THREE[1:] and [r.number for r in result.records] == [2, 3]
    assert result.records_in_file == 3


def test_only_mode_d_repeats_sequence_numbers(logged):
    def numbers(mode):
        to = OTHER_HOST if mode is Mode.C else None
        boots = [logged.does(send(0, mode=mode, to=to))[0] for _ in range(2)]
        return [Esp.of(packet).sequence for boot in boots for packet in boot.packets]

    assert numbers(Mode.D) == [1, 2, 3, 1, 2, 3]
    for fresh in (numbers(Mode.A), numbers(Mode.B) + numbers(Mode.C)):
        assert fresh == sorted(set(fresh)) and len(fresh) >= 6


def test_a_rekey_leaves_nothing_for_the_old_key(logged):
    texts = [Esp.of(each).sealed[:16] for each in logged.does(send(0))[0].packets]
    assert all(text in logged.file.read_bytes() for text in texts)
    logged.does(rekey(0, GCM_256), fill(0, 1))
    assert not any(text in logged.file.read_bytes() for text in texts)
    without_old = [each for each in ASSOCIATIONS if each.spi != CTR]
    assert data_of(logged.ask(0, associations=without_old)) == [*THREE, filling(4)]


def test_a_deleted_file_is_erased_and_no_plaintext_or_key_is_stored(device):
    secret = b"the plaintext of a record"
    (packet,) = device.does(create(0, CTR), append(0, secret), send(0))[-1].packets
    text, keys = Esp.of(packet).sealed[:16], ASSOCIATIONS[1]
    stored = device.file.read_bytes() + device.vault
    assert text in stored
    assert not any(part[:4] in stored for part in (secret, keys.key, keys.xcbc_key))
    device.does(delete(0))
    assert text not in device.file.read_bytes()


@pytest.mark.full
@pytest.mark.parametrize("is_erased", [True, False], ids=["real", "twin"])
def test_eight_files_leave_no_deleted_record_in_an_idle_block(tmp_path, monkeypatch, is_erased):
    """Their directory needs a second pair of blocks, which may have held records."""
    if not is_erased:
        mutate(monkeypatch, tmp_path, "esp_mount.c", "ulIdle > 1U", "ulIdle > 9999U", "ESP_STORE")
    node, left = firmware.__wrapped__(configESP_STORE_BYTES=16384), 0
    started = start([association(n + 1, Suite.GCM) for n in range(8)])
    others = [order for file in range(1, 8) for order in (create(file, file + 1, 6), fill(file, 1))]
    for count in range(23, 28):
        device = Device(tmp_path / str(count), node)
        reports = device(started, create(0, 1), fill(0, count), send(0), *others, delete(0))
        assert {each.status for each in reports} == {"Ok"} and len(reports[3].packets) == count
        memory = device.file.read_bytes()
        left += sum(Esp.of(packet).sealed[:16] in memory for packet in reports[3].packets)
        reports = device(started, *(read(file, 1) for file in range(1, 8)))
        assert [each.data for each in reports[1:]] == [filling(1, 6)] * 7
    assert (left == 0) == is_erased


def test_a_store_of_format_1_opens_whole(device):
    """The files are as the first release wrote them, and must never be made anew."""
    stored = lzma.decompress((FIRMWARE / "esp_node" / "format_1.xz").read_bytes())
    device.file.write_bytes(stored[: len(nvm.ERASED)])
    nvm.vault_of(device.file).write_bytes(stored[len(nvm.ERASED) :])
    device.does(fill(0, 1))
    assert data_of(device.ask(0)) == [filling(n + 1) for n in range(9)]
    assert device.records(7, 3) == [b"", b"last", "NoRecord"]


def test_refusals_write_nothing(logged):
    logged.does(create(1, GCM))
    refusals = [
        (append(0, bytes(55)), "TooLarge"),
        (create(2, GCM_256, 255), "TooLarge"),
        (create(2, GCM_256, 256 + 54), "TooLarge"),
        (read(0, 1, room=53), "TooLarge"),
        (create(2, GCM_256, 0), "BadArgument"),
        (create(8, GCM_256), "BadArgument"),
        (create(0, GCM_256), "Exists"),
        (create(2, 9), "NoAssociation"),
        (rekey(0, 9), "NoAssociation"),
        *((create(2, spi), "InUse") for spi in (CTR, REQUESTS, TRANSPORT)),
        *((rekey(0, spi), "InUse") for spi in (CTR, GCM)),
        *((order(file), "NoFile") for order in (delete, describe, send) for file in (2, 8, 2**31)),
        *((read(0, number), "NoRecord") for number in (0, 4, 2**32 - 1)),
        *((send(0, *range_), "NoRecord") for range_ in [(0, 1), (3, 2), (5,), (2, 2**32 - 2)]),
        (send(1, mode=Mode.B), "NotWithGcm"),
        (send(1, mode=Mode.C, to=OTHER_HOST), "NotWithGcm"),
        (send(0, mode=Mode.C), "BadArgument"),
        (send(0, mode=Mode.D, to=OTHER_HOST), "BadArgument"),
        (send(0, mode="E"), "BadArgument"),
    ]
    started, *reports = logged(start(), *(order for order, _ in refusals), record_bus=True)
    assert [each.status for each in reports] == [status for _, status in refusals]
    assert not any(each.packets for each in reports)
    assert all(store.cycle < started.cycle for store in kept_stores(logged.last_run))
    assert logged.records(0, 4) == [*THREE, "NoRecord"]


def test_wrong_associations_are_named(logged):
    first, own, *others = ASSOCIATIONS
    for table in ([], [own, own], [replace(own, key=bytes(16))], [replace(own, spi=0)]):
        assert [r.status for r in logged(start(table), read(0, 1))] == ["BadArgument", "NotStarted"]
    changes = {
        "key": first.key,
        "xcbc_key": bytes(16),
        "destination": OTHER_HOST,
        "suite": Suite.GCM,
    }
    for name, value in changes.items():
        reports = logged(start([replace(own, **{name: value})]), append(0, b"x"), read(0, 1))
        assert [each.status for each in reports] == ["Ok", "OtherKey", "OtherKey"], name
    assert logged(start(others), read(0, 1))[1].status == "NoAssociation"
    assert logged.records(0, 4) == [*THREE, "NoRecord"]


def test_a_full_store_loses_nothing_and_can_be_emptied(tmp_path):
    device = Device(tmp_path / "device", firmware(**SMALL))
    *_, filled = device(start(), create(0, GCM), create(1, CTR), fill(1, 1), fill(0, 1000))
    count = filled.numbers[0]
    assert filled.status == "Full" and count >= 18
    assert device.statuses(append(0, bytes(54)), rekey(0, GCM_256)) == ["Full", "Full"]
    assert data_of(device.ask(0)) == [filling(n + 1) for n in range(count)]
    assert device.records(1, 1) == [filling(1)]
    *_, again = device(start(), delete(0), create(0, GCM), fill(0, 1000))
    assert (again.status, again.numbers[0]) == ("Full", count)


def test_a_spent_association_stops_sealing_until_a_rekey(logged):
    logged.does(send(0, mode=Mode.A))
    logged.nonces_used = 2**31 - 5
    *_, filled = logged(start(), fill(0, 100))
    assert filled.status == "Spent" and 0 < filled.numbers[0] < 10
    records = [filling(n + 1) for n in range(3 + filled.numbers[0])]
    orders = send(0, mode=Mode.A), send(0, mode=Mode.B), append(0, b""), send(0), read(0, 1)
    assert logged.statuses(*orders) == ["Spent", "Spent", "Spent", "Ok", "Ok"]

    assert data_of(logged.ask(0)) == records
    for mode in (Mode.A, Mode.B):
        with pytest.raises(Refusal, match="sequence numbers are spent"):
            logged.ask(0, mode=mode)

    renewed = [*ASSOCIATIONS[:-1], association(TRANSPORT, Suite.GCM, seed="new")]
    logged(start(renewed), rekey(0, CTR_256), fill(0, 1))
    for mode in (Mode.A, Mode.B, Mode.D):
        result = logged.ask(0, mode=mode, associations=renewed)
        assert data_of(result) == [*records, filling(len(records) + 1)]
    assert not logged.repeats_a_nonce


def test_nonces_and_births_go_on_past_32_bits_and_end_at_48(logged):
    logged.nonces_used = 2**32 - 3
    logged.does(rekey(0, GCM), fill(0, 1), create(1, CTR), fill(1, 1))
    assert data_of(logged.ask(0)) == [*THREE, filling(4)] and not logged.repeats_a_nonce
    logged.nonces_used = 2**48
    assert logged.statuses(create(2, GCM_256), read(1, 1)) == ["Spent", "Ok"]


def test_malformed_requests_are_refused_and_change_no_record(logged):
    other_end, rng = peer(), random.Random(1)
    keys, request = other_end.requests, host.request_for(0, 1, None, Mode.D)
    good = other_end.wire(bytes(request))

    def sealed(payload=bytes(request), port=CONTROL_PORT, association=keys):
        return bytes(seal(association, 1, rng.getrandbits(64), Datagram(port, payload)))

    def flipped(at):
        return good[:at] + bytes([good[at] ^ 0x10]) + good[at + 1 :]

    texts = [
        bytes(12),
        b"\xff" * 47 + b"\x11",
        struct.pack(">4H", 1, 1, 9999, 0) + bytes(40),
    ]
    strangers = [
        *(good[:length] for length in (1, 39, 40, 47, 48, 56, 72, len(good) - 1)),
        good + bytes(4),
        b"\x60" + rng.randbytes(2047),
        *map(flipped, (0, 4, 5, 6, 8, 39, 40, 47, 48, 60, len(good) - 1)),
        sealed(association=association(REQUESTS, Suite.GCM, HOST, keys.destination, seed="x")),
        sealed(bytes(1900)),
        bytes(encrypted(keys, Esp.of(good), bytes(4))),
    ]
    authentic = [
        *(sealed(payload) for payload in (b"", bytes(request)[:-1], bytes(request) + b"\0")),
        sealed(b"\2" + bytes(request)[1:]),
        sealed(port=53),
        *(bytes(encrypted(keys, Esp.of(good), text)) for text in texts),
    ]
    memory, nonces = logged.file.read_bytes(), logged.nonces_used
    reports = logged(start(), *strangers)[1:]
    assert [(r.status, r.packets) for r in reports] == [("Malformed", [])] * len(strangers)
    assert logged.nonces_used == nonces + 1  # for the mount

    _, *reports, last = logged(start(), *authentic, good)
    assert [each.status for each in reports] == ["Malformed"] * len(authentic)
    for report in reports:
        with pytest.raises(Refusal, match="the request is malformed"):
            host.check(other_end, request, report.packets)
    assert data_of(host.check(other_end, request, last.packets)) == THREE
    assert logged.file.read_bytes() == memory


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"file": 5}, "no such file"),
        ({"file": 0, "first": 3, "count": 2}, "no such record; they count from 1, and it has 3"),
    ],
)
def test_the_host_is_told_why_a_request_is_refused(logged, request_, cause):
    with pytest.raises(Refusal, match=cause):
        logged.ask(**request_)


def test_an_empty_file_has_no_records_to_send(device):
    device.does(create(0, GCM))
    assert data_of(device.ask(0)) == [] and data_of(device.ask(0, mode=Mode.A)) == []


def test_erasing_gives_up_all_files_but_no_nonce(logged):
    (packet, *_) = logged.does(send(0), erase(), create(0, CTR), fill(0, 1))[0].packets
    assert unseal(ASSOCIATIONS[1], Esp.of(packet)).payload == filling(1)
    assert Esp.of(packet).sealed[:16] not in logged.file.read_bytes()
    assert logged.records(0, 2) == [filling(1), "NoRecord"] and not logged.repeats_a_nonce
