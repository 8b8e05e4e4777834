"""The power fails after each byte that an operation stores, in the memory or in the vault."""

from itertools import accumulate

import pytest
from checkpoints import mutate
from esp_node import (
    CTR,
    GCM,
    GCM_256,
    Device,
    append,
    create,
    delete,
    describe,
    erase,
    fill,
    filling,
    firmware,
    read,
    rekey,
    send,
    start,
    take_checkpoint,
)
from quietswitch import nvm
from quietswitch.esp.messages import Mode
from quietswitch.simulate import Packet
from support import fails

SMALL = {"configESP_STORE_BYTES": 8192}
PARTS = 8

# File 0 was appended to last. In an append it has five records, and the sixth opens a new block.
OTHER, NEW = [filling(1, 6)], b"the record in question"
ORDERS = {
    "append": append(0, NEW),
    "append to another": append(1, NEW[:6]),
    "delete": delete(0),
    "rekey": rekey(0, GCM_256),
    "erase": erase(),
}


def log_of(name):
    return (
        [filling(n + 1) for n in range(5)] if name == "append" else [filling(n, 22) for n in (1, 2)]
    )


def before_and_after(name):
    """What the two files are: each an SPI and its records, or nothing."""
    log = log_of(name)
    return ((GCM, log), (CTR, OTHER)), {
        "append": ((GCM, [*log, NEW]), (CTR, OTHER)),
        "append to another": ((GCM, log), (CTR, [*OTHER, NEW[:6]])),
        "delete": (None, (CTR, OTHER)),
        "rekey": ((GCM_256, log), (CTR, OTHER)),
        "erase": (None, None),
    }[name]


def prepared(folder, node, name):
    """The deletion erases what littlefs has left behind, which would only add bytes."""
    device, log = Device(folder / "prepared", node), log_of(name)
    files = create(1, CTR, 6), fill(1, 1), create(0, GCM, len(log[0])), fill(0, len(log))
    device.does(*files, create(2, GCM_256), delete(2))
    return device


def bytes_of(device, folder, *orders):
    trial = device.copy(folder / "trial")
    trial.does(*orders, record_bus=True)
    return trial.bytes_stored


def survey(file):
    return [describe(file), *(read(file, n + 1) for n in range(7))]


def state_of(reports):
    described, *reads = reports
    if described.status == "NoFile":
        return None
    spi, count, *_ = described.numbers
    return spi, [each.data if each.status == "Ok" else each.status for each in reads[:count]]


def after_a_cut(first, folder, order, count):
    """The files as the next boot finds them. That then makes file 0 again, and a last boot finds
    the image from before the cut."""
    device, older = first.copy(folder / "device"), first.file.read_bytes()
    going_on = [append(0, b"next"), append(1, b"next"), *survey(0), *survey(1)]
    again = [delete(0), create(0, GCM), append(0, b"again"), read(0, 1)]
    orders = [start(), order, start(), *survey(0), *survey(1), *going_on, *again]
    reports = device(*orders, cuts_after_bytes=(count,))
    assert len(device.last_run.power_cuts) == 1 and len(reports) == len(orders) - 1
    found, later = ((state_of(reports[at:][:8]), state_of(reports[at + 8 :][:8])) for at in (2, 20))
    assert reports[1].status == "Ok" and reports[-1].data == b"again"
    assert later == tuple(each and (each[0], [*each[1], b"next"]) for each in found)

    device.file.write_bytes(older)
    device.does(append(0, b"on the older image"))
    return found, device.repeats_a_nonce


def outcomes(node, folder, name, choose):
    first, order = prepared(folder, node, name), ORDERS[name]
    counts = range(bytes_of(first, folder) + 1, bytes_of(first, folder, order) + 1)
    return [after_a_cut(first, folder, order, count) for count in choose(counts)]


def check(name, found):
    states, (before, after) = [state for state, _ in found], before_and_after(name)
    assert states == [before] * states.count(before) + [after] * states.count(after)
    assert not any(repeats for _, repeats in found)
    return states


@pytest.mark.parametrize("name", ["append", "rekey"])
def test_some_bytes(tmp_path, name):
    found = outcomes(firmware(**SMALL), tmp_path, name, lambda counts: [counts[0], counts[-1]])
    states = check(name, found)
    assert (states[0], states[-1]) == before_and_after(name)


@pytest.mark.full
@pytest.mark.parametrize("part", range(PARTS))
@pytest.mark.parametrize("name", ORDERS)
def test_every_byte(tmp_path, name, part):
    """Erasing is not among the promises, and gets every eleventh."""
    stride = 11 * PARTS if name == "erase" else PARTS
    found = outcomes(firmware(**SMALL), tmp_path, name, lambda counts: counts[part::stride])
    print(len(check(name, found)), "cuts")


@pytest.mark.parametrize("stride", [199, pytest.param(1, marks=pytest.mark.full)])
def test_the_first_boot(tmp_path, stride):
    trial, orders = Device(tmp_path / "trial", firmware(**SMALL)), [start(), create(0, GCM)]
    trial(*orders, record_bus=True)
    for count in range(1, trial.bytes_stored, stride):
        device = Device(tmp_path / str(count), trial.node)
        device(*orders, cuts_after_bytes=(count,))
        assert device.does(create(0, GCM), append(0, NEW), read(0, 1))[-1].data == NEW
        device.file.unlink()


@pytest.mark.full
def test_cut_after_cut_through_compactions(tmp_path):
    """Each append is cut a little later than the one before, and so in ever other states."""
    device = Device(tmp_path / "device", firmware(configESP_STORE_BYTES=64 * 1024))
    device.does(create(0, GCM, 22))
    records = [f"attempt {n}".encode() for n in range(200)]
    cuts = tuple(accumulate(300 + 61 * n % 1500 for n in range(200)))
    orders = [each for n, data in enumerate(records) for each in (start(), append(0, data, n))]
    reports = device(*orders, cuts_after_bytes=cuts)
    assert len(device.last_run.power_cuts) > 50
    acknowledged = {records[each.numbers[0]] for each in reports if each[:2] == ("A", "Ok")}
    kept = device.records(0, device.does(describe(0))[0].numbers[1])
    assert kept == [data for data in records if data in kept]
    assert acknowledged <= set(kept) and len(acknowledged) > 50 and not device.repeats_a_nonce


TWINS = {
    "a nonce is counted only with its record": (
        "esp_records.c",
        "eEspReserve( pxFile, 1, espLIFETIME, &ulAge );",
        "( ulAge = ulNumber, eEspOk );",
    ),
    "the vault commits before the memory": (
        "esp_records.c",
        "prvSealSlot( pxFile, ulNumber, ulAge, uxBytes );",
        "prvSealSlot( pxFile, ulNumber, ulAge, uxBytes ); { EspEntry_t x = pxFile->xEntry;"
        " x.ulRecords++; if( ulNumber == 6 ) vEspPutEntry( pxFile->uxIndex, &x ); }",
    ),
}


@pytest.mark.parametrize("twin", TWINS)
def test_the_check_catches_a_twin(tmp_path, monkeypatch, twin):
    mutate(monkeypatch, tmp_path, *TWINS[twin], "ESP_STORE")
    with pytest.raises(AssertionError):
        check(
            "append",
            outcomes(firmware.__wrapped__(**SMALL), tmp_path, "append", lambda c: [c[200]]),
        )


def test_two_devices_with_one_key_share_no_nonce(tmp_path):
    with nvm.opened(tmp_path / "one"), nvm.opened(tmp_path / "other"):
        pass  # Made as a user's devices are, without the tests' seeds.
    one, other = (Device(tmp_path / name) for name in ("one", "other"))
    for device in (one, other):
        device.does(create(0, GCM), fill(0, 2), send(0, mode=Mode.A))
    assert len({*one.nonces, *other.nonces}) == 8


@pytest.mark.parametrize("is_noticed", [True, False], ids=["real", "twin"])
def test_a_restored_checkpoint_has_no_stale_view(tmp_path, monkeypatch, is_noticed):
    """Its RAM has littlefs's state from before the records that followed it."""
    if not is_noticed:
        mutate(
            monkeypatch, tmp_path, "esp_records.c", " && ullSeen == ullEspNonces()", "", "ESP_STORE"
        )
    device = Device(tmp_path / "device", firmware.__wrapped__(configUSE_CHECKPOINTS=1))
    device.does(create(0, GCM), fill(0, 2), take_checkpoint(), fill(0, 8))
    reports = device(fill(0, 1), *(read(0, n + 1) for n in range(11)))
    assert (
        [each.data for each in reports[1:]] == [filling(n + 1) for n in range(11)]
    ) == is_noticed
    assert not device.repeats_a_nonce


def test_a_checkpoint_that_would_reach_the_store_is_refused():
    node = firmware(configUSE_CHECKPOINTS=1, configESP_STORE_BYTES=240 * 1024)
    assert "does not fit beside configESP_STORE_BYTES" in fails(node, packets=(Packet(0, start()),))
