"""`bench --esp`: its check of each packet, its count of the cipher, and its bars."""

from dataclasses import astuple, replace
from functools import cache

import pytest
from conformance import conforming
from quietswitch.errors import Refusal
from quietswitch.esp.associations import Suite
from quietswitch.esp.bench import sending
from quietswitch.esp.bench.device import FILE_SPI, Device, Order, firmware
from quietswitch.esp.messages import Mode
from support import cli


@cache
def device(accelerator):
    return Device.of(firmware(configESP_ACCELERATOR=int(accelerator)), Suite.CTR_XCBC, 54, seed=1)


@cache
def costs(accelerator):
    return {cost.mode: cost for cost in sending.costs(device(accelerator), list(Mode), records=8)}


@pytest.mark.parametrize("accelerator", [False, True])
def test_only_mode_d_runs_no_cipher(accelerator):
    assert astuple(costs(accelerator)[Mode.D].cipher) == (0, 0, 0)
    for mode in "ABC":
        ran = [count > 0 for count in astuple(costs(accelerator)[mode].cipher)]
        assert ran == [not accelerator, not accelerator, accelerator]


def test_the_count_of_blocks_is_what_the_rfcs_need():
    derive, mac, text, records = 3, 5, 4, sending.TRACED_RECORDS
    assert {mode: cost.cipher.software_blocks for mode, cost in costs(False).items()} == {
        "A": 2 * derive + records * 2 * (mac + text),
        "B": derive + records * 2 * mac,
        "C": derive + records * (2 * mac + 1),
        "D": 0,
    }


def test_mode_d_meets_the_bar_even_against_mode_a_without_its_check():
    a, b, _, d = among = list(costs(False).values())
    row = sending.compared(d, among)
    assert row.over_software_a.percent > row.over_software_a.without_check_percent >= 71
    assert row.meets_bar
    assert sending.compared(replace(d, record_cycles=b.record_cycles), among).meets_bar is False
    # Mode B adds two such MACs to mode D.
    assert a.check_cycles == pytest.approx((b.record_cycles - d.record_cycles) / 2, rel=0.02)


def test_a_wrong_packet_or_a_failed_call_fails_the_benchmark():
    right = device(True)
    keys = {**right.keys.usable, FILE_SPI: replace(right.keys.usable[FILE_SPI], key=bytes(20))}
    wrong = replace(right, keys=replace(right.keys, usable=keys))
    with pytest.raises(Refusal, match="packets of mode D are wrong"):
        wrong.run([right.append(1), Order(Mode.D, 1, 1)])
    with pytest.raises(Refusal, match="no such record"):
        right.run([right.append(1), Order(Mode.D, 1, 2)])


@pytest.mark.full
def test_the_figures(tmp_path):
    done = cli("bench", "--esp", "--json", tmp_path / "r.json")
    assert done.returncode == 0, done.stderr
    record = conforming(tmp_path / "r.json")
    *plain, frame = rows = record["sending"]
    assert len(plain) == 2 * 4 * (4 + 2)
    assert frame["wire"] == "esp6LOWPAN" and frame["packet_bytes"] + 2 <= 127
    for row in rows:
        assert any(row["cipher"].values()) == (row["mode"] != "D")
    barred = [row for row in plain if (row["mode"], row["payload_bytes"]) == ("D", 54)]
    assert len(barred) == 4
    assert all(row["meets_bar"] and row["over_software_a"]["percent"] >= 71 for row in barred)

    growth = record["growth"]
    assert growth["large"]["records"] == 10 * growth["small"]["records"]
    assert max(growth["ratios"].values()) <= 1.3
    assert len(record["storage"]) == 8
    for row in [*record["storage"], growth["full"]]:
        assert row["slot_bytes"] - row["payload_bytes"] == (30 if row["suite"] == Suite.GCM else 26)
        assert 0.85 < row["records"] * row["slot_bytes"] / row["store_bytes"] < 1
    assert all(0 < row["stack_bytes"] < 2048 for row in record["calls"])
