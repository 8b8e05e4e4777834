"""An attacker rewrites the memory, or the packets. Each defence has a twin that lacks it."""

import random
import struct
from contextlib import nullcontext

import pytest
from checkpoints import mutate
from esp_node import (
    ASSOCIATIONS,
    CTR,
    CTR_256,
    GCM,
    GCM_256,
    OTHER_HOST,
    Device,
    append,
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
from littlefs_images import with_tag
from quietswitch import nvm
from quietswitch.errors import Status
from quietswitch.esp import host
from quietswitch.esp.messages import Answer, Mode
from quietswitch.esp.packets import Esp, decrypted, encrypted

FIVE = [filling(n + 1) for n in range(5)]
MODES = {GCM: [Mode.A, Mode.D], CTR: list(Mode)}
each_suite = pytest.mark.parametrize("spi", [GCM, CTR], ids=["GCM", "CTR"])


def with_five(folder, spi, node=None):
    """They fit one block. A record in another file brings the last integrity value there too."""
    device = Device(folder / "device", node or firmware())
    device.does(create(0, spi), fill(0, 5), create(1, GCM_256), fill(1, 1))
    return device


def slot_of(device, packet, file=0):
    esp = Esp.of(packet)
    return struct.pack("<I", (esp.iv - device.first_iv(file)) % 2**32) + esp.sealed


def slots(device, file=0):
    return [slot_of(device, packet, file) for packet in device.does(send(file))[0].packets]


def rewrite(device, changes):
    memory = original = device.file.read_bytes()
    for old, new in changes.items():
        at = original.find(old)
        assert at >= 0 and len(old) == len(new)
        while at >= 0:  # also in copies that littlefs has left behind
            memory = memory[:at] + new + memory[at + len(old) :]
            at = original.find(old, at + 1)
    device.file.write_bytes(memory)


def states(device, spi):
    """What the host makes of file 0, which must be the same in each mode."""
    results = [device.ask(0, mode=m, to=OTHER_HOST if m is Mode.C else None) for m in MODES[spi]]
    found = [
        [bytes.fromhex(r.data) if r.data else r.state for r in each.records] for each in results
    ]
    assert all(each == found[0] for each in found)
    assert {each.status for each in results} == {Status.FAILURE}
    return found[0]


def but(records, **changed):
    return [changed.get(f"_{number}", each) for number, each in enumerate(records, 1)]


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


@each_suite
def test_a_changed_record_is_reported_and_the_others_arrive(tmp_path, spi):
    device = with_five(tmp_path, spi)
    one, _, three, _, five = slots(device)
    rewrite(device, {one: flipped(one, 9), three: flipped(three, 200), five: flipped(five, 600)})
    assert device.records(0, 5) == but(FIVE, _1="Damaged", _3="Damaged", _5="Damaged")
    assert states(device, spi) == but(FIVE, _1="damaged", _3="damaged", _5="damaged")
    _, sent = device(start(), send(0, mode=Mode.A))
    assert (sent.status, sent.numbers[:3], len(sent.packets)) == ("Damaged", (2, 3, 0), 2)


@pytest.mark.full
@each_suite
def test_a_change_in_any_byte_of_a_slot_is_seen(tmp_path, spi):
    device = with_five(tmp_path, spi)
    stored, image = slots(device), device.file.read_bytes()
    for first in range(0, len(stored[0]), 4):
        device.file.write_bytes(image)
        bits = [8 * (first + n) + (first + n) % 7 + 1 for n in range(4)]
        rewrite(device, {s: flipped(s, bit) for s, bit in zip(stored, bits, strict=False)})
        assert device.records(0, 5) == ["Damaged"] * 4 + FIVE[4:]


@each_suite
def test_swapped_records_are_reported(tmp_path, spi):
    device = with_five(tmp_path, spi)
    _, two, _, four, _ = slots(device)
    rewrite(device, {two: four, four: two})
    assert device.records(0, 5) == but(FIVE, _2="Damaged", _4="Damaged")
    assert states(device, spi) == but(FIVE, _2="damaged", _4="damaged")


def test_records_of_another_file_device_or_life_are_reported(tmp_path):
    device, other = with_five(tmp_path, CTR), Device(tmp_path / "other")
    other.does(create(0, CTR), fill(0, 3))
    earlier = slots(device)
    device.does(delete(0), create(0, CTR), fill(0, 5), create(2, CTR_256), fill(2, 2))
    own = slots(device)
    rewrite(device, {own[0]: earlier[0], own[1]: slots(device, 2)[1], own[2]: slots(other)[2]})
    assert device.records(0, 5) == ["Damaged"] * 3 + FIVE[3:]


@pytest.mark.full
@each_suite
@pytest.mark.parametrize("is_unsigned", [True, False], ids=["real", "twin"])
def test_no_age_takes_a_record_into_a_later_life(tmp_path, monkeypatch, spi, is_unsigned):
    """The slot's age is rewritten to what would give the record its old IV."""
    node = firmware()
    if not is_unsigned:
        mutate(monkeypatch, tmp_path, "esp_entries.c", "+ ulAge;", "+ ( int ) ulAge;", "ESP_STORE")
        node = firmware.__wrapped__()
    device = Device(tmp_path / "device", node)
    orders = create(0, spi), append(0, b"old"), send(0), delete(0), create(0, spi), fill(0, 2)
    (packet,) = device.does(*orders)[2].packets
    rewrite(device, {slots(device)[0]: slot_of(device, packet)})
    assert device.records(0, 1) == ["Damaged" if is_unsigned else b"old"]


@pytest.mark.parametrize("is_checked", [True, False], ids=["real", "twin"])
def test_mode_b_does_not_sign_a_changed_record(tmp_path, monkeypatch, is_checked):
    node = firmware()
    if not is_checked:
        old = "!xEspCheck( &xEspPacket )"
        mutate(monkeypatch, tmp_path, "esp_sending.c", old, "false", "ESP_STORE")
        node = firmware.__wrapped__()
    device = with_five(tmp_path, CTR, node)
    first, *_ = slots(device)
    # Two flips that cancel in the UDP checksum: a 1 of the payload moves to the next word.
    rewrite(device, {first: flipped(flipped(first, 8 * 12), 8 * 14)})
    assert device.ask(0, mode=Mode.B).records[0].state == ("damaged" if is_checked else "good")


@pytest.mark.parametrize("is_apart", [True, False], ids=["real", "twin"])
def test_a_packet_of_mode_b_is_no_record(tmp_path, monkeypatch, is_apart):
    node = firmware()
    if not is_apart:
        mutate(monkeypatch, tmp_path, "esp_sending.c", "espLIFETIME + ulAge", "ulAge", "ESP_STORE")
        node = firmware.__wrapped__()
    device = Device(tmp_path / "device", node)
    (packet,) = device.does(create(0, CTR), fill(0, 1), send(0, mode=Mode.B), fill(0, 4))[2].packets
    assert Esp.of(packet).sequence % 2**31 == 2
    rewrite(device, {slots(device)[1]: slot_of(device, packet)})
    assert device.records(0, 2)[1] == ("Damaged" if is_apart else filling(1))


@pytest.mark.parametrize("is_kept_back", [True, False], ids=["real", "twin"])
def test_an_append_that_was_cut_short_cannot_replace_the_next(tmp_path, monkeypatch, is_kept_back):
    node = firmware()
    if not is_kept_back:
        old = "1U + xEspPacket.uxTextWords );"
        mutate(
            monkeypatch, tmp_path, "esp_records.c", old, "prvSlotWords( pxEntry ) );", "ESP_STORE"
        )
        node = firmware.__wrapped__()
    device = Device(tmp_path / "device", node)
    device.does(create(0, GCM))
    trial = device.copy(tmp_path / "trial")
    *_, sent = trial.does(append(0, b"never acknowledged"), send(0), record_bus=True)
    slot = slot_of(trial, sent.packets[0])
    device(start(), append(0, b"never acknowledged"), cuts_after_bytes=(trial.bytes_stored - 1,))
    memory = device.file.read_bytes()
    seen = memory[memory.index(slot[:20]) :][: len(slot)]
    device.does(append(0, b"acknowledged"), append(0, b"next"))
    rewrite(device, {slots(device)[0]: seen})
    assert device.records(0, 1) == ["Damaged" if is_kept_back else b"never acknowledged"]


@each_suite
def test_an_older_image_shows_as_missing_records_and_logging_goes_on(tmp_path, spi):
    device = with_five(tmp_path, spi)
    older = device.file.read_bytes()
    device.does(fill(0, 9))
    device.file.write_bytes(older)
    assert device.records(0, 14) == FIVE + ["Missing"] * 9
    device.does(fill(0, 2))
    assert states(device, spi) == [*FIVE, *["missing"] * 9, filling(15), filling(16)]
    assert "missing from the store: 6 to 14" in device.ask(0).message
    assert not device.repeats_a_nonce


def test_an_older_image_brings_back_no_deleted_file_and_no_old_key(tmp_path):
    device = with_five(tmp_path, GCM)
    older = device.file.read_bytes()
    device.does(delete(1), rekey(0, CTR))
    device.file.write_bytes(older)
    assert device.statuses(describe(1), read(0, 1)) == ["NoFile", "Missing"]


def test_a_bad_record_does_not_keep_a_key_in_use(tmp_path):
    device = with_five(tmp_path, GCM)
    three = slots(device)[2]
    rewrite(device, {three: flipped(three, 99)})
    assert device.statuses(rekey(0, CTR)) == ["WithGaps"]
    assert states(device, CTR) == but(FIVE, _3="missing")


def with_forged_length(folder, spi, length, node=None):
    device, keys = with_five(folder, spi, node), ASSOCIATIONS[spi - 1]
    packet = Esp.of(device.does(send(0))[0].packets[0])
    text = decrypted(keys, packet)
    forged = encrypted(keys, packet, text[:4] + length.to_bytes(2) + text[6:])
    rewrite(device, {packet.sealed: forged.sealed})
    return device


@each_suite
@pytest.mark.parametrize(
    "length", [63, *(pytest.param(n, marks=pytest.mark.full) for n in (7, 65535))]
)
def test_a_holder_of_the_key_cannot_make_a_record_outgrow_its_slot(tmp_path, spi, length):
    device = with_forged_length(tmp_path, spi, length)
    orders = read(0, 1), send(0, mode=Mode.A), rekey(0, CTR_256), read(0, 2)
    assert device.statuses(*orders) == ["Damaged", "Damaged", "WithGaps", "Ok"]


@pytest.mark.full
@each_suite
def test_a_twin_that_trusts_the_length_overruns_the_slot(tmp_path, monkeypatch, spi):
    old = "uxEspPayloadBytes( &xEspPacket ) <= pxFile->xEntry.ucRecordBytes"
    mutate(monkeypatch, tmp_path, "esp_records.c", old, "pxFile != NULL", "ESP_STORE")
    device = with_forged_length(tmp_path, spi, 63, firmware.__wrapped__())
    assert device.records(0, 1) == [FIVE[0] + b"\0"]  # with a byte of the trailer
    # The padding's length wraps round, so it is written over all that follows the packet.
    for order in (send(0, mode=Mode.A), rekey(0, CTR_256)):
        with pytest.raises(AssertionError, match="fault"):
            device.statuses(order, max_cycles=10_000_000)


@pytest.mark.parametrize("is_guarded", [True, False], ids=["real", "twin"])
def test_a_forged_tag_does_not_make_littlefs_follow_pointers(tmp_path, monkeypatch, is_guarded):
    node = firmware()
    if not is_guarded:
        old = "#define LFS_FROM_USERATTRS LFS_FROM_NOOP"
        mutate(monkeypatch, tmp_path, "esp_littlefs.c", old, "", "ESP_STORE")
        node = firmware.__wrapped__()
    device = Device(tmp_path / "device", node)
    device.does(create(0, GCM), fill(0, 1))
    device.file.write_bytes(with_tag(device.file.read_bytes(), 0x102, 1, bytes(4)))
    with nullcontext() if is_guarded else pytest.raises(AssertionError, match="load access fault"):
        device.does(fill(0, 14))  # as far as a compaction


@pytest.mark.full
@pytest.mark.parametrize("is_ended", [True, False], ids=["real", "twin"])
def test_a_forged_name_is_not_read_beyond_its_array(tmp_path, monkeypatch, is_ended):
    node = firmware()
    if not is_ended:
        old = r"xInfo.name[ LFS_NAME_MAX ] = '\0';"
        mutate(monkeypatch, tmp_path, "esp_mount.c", old, "", "ESP_STORE")
        node = firmware.__wrapped__()
    device, name = with_five(tmp_path, GCM, node), b"a name of 16 B.."
    device.file.write_bytes(with_tag(device.file.read_bytes(), 0x001, 2, name))
    (status,) = device.statuses(delete(0), record_bus=True)
    scan = node.symbols["strcspn"]
    loads = [a for a in device.last_run.accesses if 0 <= a.pc - scan.address < scan.size]
    ends = {a.address + 4 for a in loads if a.held.to_bytes(4, "little")[:3] == name[12:15]}
    assert ends and any(a.address in ends for a in loads) != is_ended
    assert status == "NotErased" or not is_ended


def test_records_that_could_not_be_erased_are_reported(tmp_path):
    device = with_five(tmp_path, GCM)
    beyond = struct.pack("<2I", 9999, 40)  # the block and the size of file 1, which has number 2
    device.file.write_bytes(with_tag(device.file.read_bytes(), 0x202, 2, beyond))
    stored = slots(device)[0]
    assert device.statuses(delete(0), describe(0)) == ["NotErased", "NoFile"]
    assert stored in device.file.read_bytes()
    assert device.statuses(delete(1)) == ["Ok"] and stored not in device.file.read_bytes()


def test_an_unusable_memory_is_refused_and_left_alone(tmp_path):
    device, other = with_five(tmp_path, GCM), Device(tmp_path / "other")
    other.does()
    blank = other.copy(tmp_path / "blank")
    blank.write_vault(0, bytes(256))
    later = device.copy(tmp_path / "later")
    later.write_vault(0, b"\2")
    smaller = device.copy(tmp_path / "smaller")
    smaller.node = firmware(configESP_STORE_BYTES=4096)
    own = device.file.read_bytes()
    cases = [
        (device, nvm.ERASED, "Unreadable"),
        (device, random.Random(1).randbytes(len(own)), "Unreadable"),
        (smaller, own, "Unreadable"),
        (device, other.file.read_bytes(), "Foreign"),
        (blank, nvm.ERASED[:-1] + b"\0", "Foreign"),
        (blank, own, "Foreign"),
        (other, with_tag(other.file.read_bytes(), 0x351, 0, b"QSES\2\0\0\0"), "LaterFormat"),
        (later, own, "LaterFormat"),
    ]
    for each, memory, status in cases:
        each.file.write_bytes(memory)
        vault = each.vault
        reports = each(start(), append(0, b"x"), create(3, CTR), delete(0))
        assert [report.status for report in reports] == [status] * 4
        assert (each.file.read_bytes(), each.vault) == (memory, vault)

    assert later.statuses(erase()) == ["LaterFormat"] and later.file.read_bytes() == own
    for each in (device, blank):
        result = each.ask(0)
        assert result.status is Status.FAILURE and "another device's store" in result.message
        assert each.statuses(read(0, 1), erase(), create(0, GCM)) == ["Foreign", "Ok", "Ok"]


@pytest.mark.parametrize("trials", [4, pytest.param(300, marks=pytest.mark.full)])
def test_random_damage_never_gives_a_wrong_record(tmp_path, trials):
    rng, first = random.Random(trials), Device(tmp_path / "first")
    first.does(create(0, GCM), fill(0, 20), create(1, CTR), fill(1, 2))
    image = first.file.read_bytes()
    used = [at for at, byte in enumerate(image) if byte != 0xFF]
    pointers = [at for at in used if at % 512 < 8 or at < 1024]
    failures = 0
    for _ in range(trials):
        device, memory = first.copy(tmp_path / "device"), bytearray(image)
        for at in rng.sample(used, 8) + rng.sample(pointers, rng.randrange(3)):
            memory[at] ^= 1 << rng.randrange(8)
        device.file.write_bytes(memory)
        orders = append(0, filling(21)), *(read(0, n + 1) for n in range(21))
        _, appended, *reports = device(start(), *orders)
        for number, report in enumerate(reports, 1):
            assert report.status != "Ok" or report.data == filling(number)
            failures += report.status != "Ok"
        assert appended.status != "Ok" or reports[-1].status == "Ok"
    assert failures


@pytest.mark.parametrize(
    ("mode", "is_bounded"),
    [
        *(pytest.param(mode, True, id=mode) for mode in (Mode.A, Mode.B, Mode.D)),
        *(pytest.param(m, False, id=f"{m}-twin", marks=pytest.mark.full) for m in (Mode.B, Mode.D)),
    ],
)
def test_the_host_sees_what_happens_on_the_wire(tmp_path, monkeypatch, mode, is_bounded):
    """The twin takes IVs from after the answer's own, and so from a later life of the file."""
    if not is_bounded:
        real = Answer.of
        monkeypatch.setattr(Answer, "of", lambda payload, iv: real(payload, iv + 2**31))
    device, other_end = Device(tmp_path / "device"), peer()
    old_request, request = (host.request_for(0, 1, None, mode) for _ in range(2))
    again = delete(0), create(0, CTR), fill(0, 5)
    asks = [other_end.wire(bytes(each)) for each in (old_request, request)]
    reports = device.does(create(0, CTR), *[append(0, b"old")] * 5, asks[0], *again, asks[1])
    *old, old_answer = reports[6].packets
    *new, answer = reports[-1].packets

    def seen(*packets, asked=request):
        result = host.check(other_end, asked, packets)
        return result and [bytes.fromhex(r.data) if r.data else r.state for r in result.records]

    assert seen(answer, *reversed(new), *new, *old, b"\0") == FIVE
    assert seen(*new[:4], answer) == but(FIVE, _5="lost")
    assert seen(flipped(new[0], 500), *new[1:], answer) == but(FIVE, _1="damaged")
    assert seen(flipped(new[0], 8 * 39), *new[1:], answer) == but(FIVE, _1="damaged")
    assert seen(*old, answer) == ["lost" if mode is Mode.A else "damaged"] * 5
    assert (seen(*old[:4], new[4], old_answer, asked=old_request)[4] != FIVE[4]) == is_bounded
    assert seen(*new) is seen(*old, old_answer) is seen(*new, flipped(answer, 600)) is None
