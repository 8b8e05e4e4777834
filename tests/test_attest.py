"""`quietswitch attest`, and the demo."""

import json
import shutil
import struct

import pytest
from attesting import ATTESTED, Order, Who, build, built
from conformance import conforming
from quietswitch import nvm, paths
from quietswitch.attestation import verifier
from quietswitch.attestation.messages import Answer, Challenge, Region, Reply
from quietswitch.errors import Refusal, Status
from quietswitch.memory_map import RAM_BASE
from quietswitch.simulate import Packet, RunOptions
from quietswitch.strategies import COMBINED, UNPROTECTED
from support import build_app, cli, each_combined, passes
from verdicts import CLEARING, assert_secure, causes, each_but_quickly, verify, verify_switch

DEMO = paths.DEMO / "attest"
FIVE = ("NO_LOCK", "ALL_LOCK", "DEC_LOCK", "INC_LOCK", "CPY_LOCK")


def attest(firmware, *regions, expected=None, **options):
    return verifier.attest(firmware, expected or firmware, regions, RunOptions(), 20_000, **options)


def test_the_demo_is_attested_with_a_fresh_challenge_each_time(tmp_path):
    done = cli("attest", DEMO, "--json", tmp_path / "r.json", "--junit", tmp_path / "r.xml")
    assert done.returncode == 0 and done.stdout.startswith("attested: "), done.stderr
    record = conforming(tmp_path / "r.json")
    assert record["regions"][0]["start"] == RAM_BASE and record["regions"][0]["size"] > 20_000
    assert "<failure" not in (tmp_path / "r.xml").read_text()
    firmware = built("DEC_LOCK")
    assert attest(firmware, "ulArena").challenge != attest(firmware, "ulArena").challenge


@pytest.mark.parametrize(
    ("marker", "escapes"),
    [("STAYS", []), ("MOVES", ["NO_LOCK"]), ("ERASES", ["NO_LOCK", "INC_LOCK"])],
)
def test_which_mechanisms_a_marker_escapes(marker, escapes):
    def status(mechanism):
        defines = {"MARKER": f"MARKER_{marker}", "configATTEST_MECHANISM": f"attest{mechanism}"}
        return attest(build_app(DEMO, None, defines), "ulArena").status

    found = {mechanism: status(mechanism) for mechanism in FIVE}
    assert found == {m: Status.SUCCESS if m in escapes else Status.FAILURE for m in FIVE}


@pytest.mark.full
def test_the_service_is_found_when_link_time_optimisation_renames_it():
    firmware = build_app(DEMO, cflags=("-flto", "-flto-partition=max"), strict=False)
    assert "prvAttester" not in firmware.symbols
    assert attest(firmware).status is Status.SUCCESS
    assert attest(firmware, "prvAttester").status is Status.SUCCESS


def test_a_changed_byte_of_code_is_rejected(tmp_path):
    good = built("DEC_LOCK")
    data = good.path.read_bytes()
    at = data.index(b"not the lock's")
    (tmp_path / "bad.elf").write_bytes(data[:at] + b"N" + data[at + 1 :])
    address = RAM_BASE + good.image.index(b"not the lock's") & ~3
    asked = ["attest", "--against", good.path, "--region", f"{address:#x}:16"]
    assert cli(*asked, good.path).returncode == 0
    done = cli(*asked, tmp_path / "bad.elf")
    assert done.returncode == 1 and done.stdout.startswith("rejected")


def test_a_small_constant_is_measured_too():
    def with_limit(value):
        use = 'static const uint32_t limit = %d; __asm__ volatile("" :: "r"(&limit))'
        return build("DEC_LOCK", IN_MAIN=use % value)

    assert attest(with_limit(1), expected=with_limit(2)).status is Status.FAILURE


def test_a_smaller_image_is_rejected_and_is_no_fault_of_the_users():
    result = attest(built("DEC_LOCK"), expected=built("DEC_LOCK", STACK=1))
    assert result.status is Status.FAILURE and "which the ELF file allows" in result.message


def test_a_marker_that_erases_itself_past_the_locks_is_not_attested(tmp_path):
    app = shutil.copytree(DEMO, tmp_path / "app")
    erase = "ulArena[ mainBLOCKS - 1 ][ 0 ] = 0;"
    masked = f"taskENTER_CRITICAL(); {erase} taskEXIT_CRITICAL();"
    (app / "main.c").write_text((app / "main.c").read_text().replace(erase, masked))
    result = attest(build_app(app, None, {"MARKER": "MARKER_ERASES"}), "ulArena")
    assert (result.status, result.restarts) == (Status.NO_VERDICT, 1)


def test_a_wrong_key_is_rejected(tmp_path):
    asked = ["attest", built("DEC_LOCK").path, "--region", "ulArena", "--nvm", tmp_path / "device"]
    assert cli(*asked).returncode == 0
    key = nvm.key_of(tmp_path / "device")
    assert cli(*asked, "--key", key.hex(":").upper()).returncode == 0
    assert cli(*asked, "--key", (key[:-1] + bytes([key[-1] ^ 1])).hex()).returncode == 1
    done = cli(*asked, "--key", key.hex()[2:])
    assert done.returncode == 2 and "64 hexadecimal digits" in done.stderr


def test_the_test_firmware_takes_no_order_from_a_random_nonce():
    firmware = built("DEC_LOCK")
    arena = Region(firmware.symbols["ulArena"].address, 256)
    order = bytes(Order((40, 41), blocks=1, who=Who.CRITICAL, times=255))
    packets = tuple(
        Packet(0, bytes(Challenge(n, (arena,)))) for n in (order[:10] + bytes(22), order)
    )
    sent = passes(firmware, packets=packets, max_packets=2).sent
    assert [Answer.of(each.data).reply for each in sent] == [Reply.MEASURED, Reply.INCONSISTENT]


def sending(packet):
    """A device that sends this, whatever it is asked."""
    words = struct.unpack(f"<{len(packet) // 4}I", packet)
    stores = "".join(f"boardREGISTER(QS_LINK_OUT + {4 * n}) = {w}u;" for n, w in enumerate(words))
    return build("DEC_LOCK", IN_MAIN=f"{stores} boardREGISTER(QS_LINK_SEND) = {len(packet)}")


def test_a_replayed_answer_is_rejected(tmp_path):
    good = built("DEC_LOCK")
    asked = ["attest", "--against", good.path, "--region", "ulArena", "--nvm", tmp_path / "device"]
    assert cli(*asked, good.path, "--json", tmp_path / "r.json").returncode == 0
    old = json.loads((tmp_path / "r.json").read_text())["answer"]
    done = cli(*asked, sending(bytes.fromhex(old)).path, "--json", tmp_path / "r.json")
    assert done.returncode == 1 and conforming(tmp_path / "r.json")["answer"] == old


@pytest.mark.parametrize("packet", [b"junk", b"QQA1\0\3\1\0", b"QQA1\0\x63\1\0" + bytes(32)])
def test_what_is_no_answer_is_rejected(packet):
    assert attest(sending(packet), "ulArena").status is Status.FAILURE


@pytest.mark.parametrize("byte", [5, 7])
def test_the_mechanism_and_the_restarts_are_authenticated(byte):
    firmware = built("DEC_LOCK")
    challenge = Challenge(bytes(32), (Region(RAM_BASE, 8),))
    packet = passes(firmware, packets=(Packet(0, bytes(challenge)),), max_packets=1).sent[0].data
    changed = packet[:byte] + bytes([packet[byte] + 1]) + packet[byte + 1 :]
    checks = [
        Answer.of(p).matches(bytes(32), challenge, firmware.image[:8]) for p in (packet, changed)
    ]
    assert checks == [True, False]


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        (["0x100000:0"], "0x100000:0 is empty"),
        (["0x100000:64", "0x100020:64"], "overlap"),
        (["0x100002:4"], "whole, aligned words"),
        (["0x70000:16"], "is not all in RAM"),
        (["0x1ffff0:32"], "is not all in RAM"),
        (["0x100000:0xfffffffc"], "is not all in RAM"),
        (["0xc0000:32"], "shares or the key"),
        (["ucHeap"], "shares or the key"),
        (["xStack"], "shares or the key"),
        (["xPortNMISlot"], "shares or the key"),
        (["0x100000:4096"], "does not fit the copy"),
        (["ulNowhere"], "or a symbol of the firmware"),
        (["0x100000"], "expected START:BYTES"),
        (["0x100000:4294967296"], "in 32 bits"),
        ([f"{RAM_BASE + 8 * n}:4" for n in range(9)], "at most 8"),
    ],
    ids=str,
)
def test_regions_that_are_refused(regions, message):
    with pytest.raises(Refusal, match=message):
        attest(built("CPY_LOCK"), *regions)


def test_the_command_refuses_in_one_line():
    done = cli("attest", DEMO, "--region", "ucHeap")
    assert done.returncode == 2 and done.stderr.splitlines()[-1].startswith("error: ")
    assert "no attestation service" in cli("attest", paths.DEMO / "blinky").stderr


@pytest.mark.parametrize(
    "mark",
    [
        "vScaMarkShares((void *) &ulArena[8], 2, 4)",
        'vScaMarkShare("k", 0, 2, (void *) &ulArena[9], 4)',
        "vScaMarkRandom((void *) ulArena, 40)",
    ],
)
def test_shares_in_attestable_memory_are_refused_by_their_marks(mark):
    firmware = build("DEC_LOCK", IN_MAIN=mark)
    with pytest.raises(Refusal, match="holds shares or masks, in ulArena"):
        attest(firmware, "ulArena")
    beside = firmware.symbols["ulArena"].address + 40
    assert attest(firmware, f"{beside}:64").status is Status.SUCCESS


def test_the_device_checks_each_challenge_itself_and_goes_on():
    good = bytes(Challenge(bytes(32), (Region(RAM_BASE, 8),)))
    backwards = Challenge(bytes(32), (Region(RAM_BASE + 8, 8), Region(RAM_BASE + 12, 8)))
    wrong = {
        b"Q": Reply.MALFORMED,
        good[:-1]: Reply.MALFORMED,
        good + bytes(1000): Reply.MALFORMED,
        b"X" + good[1:]: Reply.MALFORMED,
        bytes(Challenge(bytes(32), ())): Reply.MALFORMED,
        good[:4] + struct.pack("<I", 0x20000001) + good[8:]: Reply.MALFORMED,
        bytes(backwards): Reply.OVERLAPPING,
        good: Reply.MEASURED,
    }
    packets = tuple(Packet(0, data) for data in wrong)
    sent = passes(built("DEC_LOCK"), packets=packets, max_packets=len(packets)).sent
    assert [Answer.of(each.data).reply for each in sent] == list(wrong.values())


def test_an_unfinished_line_of_the_console_is_ended():
    firmware = build("DEC_LOCK", IN_MAIN='printf("no end"); fflush(stdout)')
    assert cli("attest", firmware.path, "--region", "ulArena").stderr.endswith("no end\n")


def test_a_device_that_ends_first_gives_no_verdict():
    done = cli("attest", DEMO, "--at", 5_000_000)
    assert done.returncode == 3 and done.stdout.startswith("no answer: finished after")


def during_a_measurement(strategy, **defines):
    firmware = build_app(DEMO, strategy, {"MARKER": "MARKER_MOVES", **defines})
    regions = (Region(RAM_BASE, firmware.symbols["__attested_end"].address - RAM_BASE),)
    return firmware, {"packets": (Packet(50_000, bytes(Challenge(bytes(32), regions))),)}


@each_combined
@pytest.mark.parametrize(
    "mechanism",
    [
        name if name == "DEC_LOCK" else pytest.param(name, marks=pytest.mark.full)
        for name in (*FIVE[1:], "CPY_LOCK_WRITEBACK", "CPY_LAZY", "ADAPTIVE", "DETECT")
    ],
)
def test_the_periodic_task_misses_no_deadline(strategy, mechanism):
    firmware, options = during_a_measurement(strategy, configATTEST_MECHANISM=f"attest{mechanism}")
    result = passes(firmware, **options)
    assert "missed 0 of" in result.output and result.sent[0].cycle > 1_000_000


def test_it_does_if_the_attestation_cannot_be_preempted():
    firmware, options = during_a_measurement(None, ATTEST_PRIORITY=4)
    with pytest.raises(AssertionError, match=r"missed [1-9]"):
        passes(firmware, **options)


@each_but_quickly(COMBINED, CLEARING)
def test_the_switch_is_secure_on_the_locks_trap_path(strategy):
    result = verify_switch(build_app(DEMO, strategy))
    assert_secure(result)
    assert "lock" in result.notes[0]


@pytest.mark.full
def test_the_demos_masked_task_is_secure_and_leaks_without_the_defences():
    assert_secure(verify(build_app(DEMO)))
    assert causes(verify_switch(build_app(DEMO, UNPROTECTED)))


CHECKPOINTS = {"configUSE_CHECKPOINTS": 1, "configUSE_MUTEXES": 1, "configUSE_RECURSIVE_MUTEXES": 1}


def test_beside_checkpoints():
    start = "extern void vCheckpointStart(void); vCheckpointStart()"
    firmware = build("DEC_LOCK", **CHECKPOINTS, configTOTAL_HEAP_SIZE=4096, IN_MAIN=start)
    options = RunOptions(power_cuts=(150_000,))
    result = verifier.attest(firmware, firmware, ["ulArena"], options, at=160_000)
    assert result.status is Status.SUCCESS


@pytest.mark.parametrize(
    ("defines", "message"),
    [
        ({"configATTEST_MECHANISM": "attestDECLOCK"}, "MECHANISM is attestNO_LOCK"),
        ({"configATTEST_MAC": "attestDEC_LOCK"}, "MAC is attestBLAKE2S"),
        ({"configATTEST_ON_WRITE": 1}, "ON_WRITE is"),
        ({"configATTEST_BLOCK_BYTES": 100}, "power of two"),
        ({"configATTEST_BLOCKBYTES": 64}, "Did you mean configATTEST_BLOCK_BYTES"),
        ({"configUSE_ATTESTATION": 0}, "set configUSE_ATTESTATION to 1"),
        ({"INCLUDE_vTaskPrioritySet": 0}, "needs INCLUDE_vTaskPrioritySet"),
        (
            {**CHECKPOINTS, "configCHECKPOINT_PROTECTION": "checkpointNONE"},
            "need checkpointAES_GCM",
        ),
        (
            {
                **CHECKPOINTS,
                "configCHECKPOINT_ACCELERATOR": 0,
                "configATTEST_MAC": "attestAES_CMAC",
            },
            "uses the heap that a restore overwrites",
        ),
    ],
    ids=str,
)
def test_a_wrong_option_stops_the_build(defines, message):
    with pytest.raises(Refusal, match=message):
        build_app(ATTESTED, None, defines)
