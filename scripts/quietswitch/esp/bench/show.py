"""The benchmark's tables. docs/benchmarks.md has the same, in the same order."""

from collections.abc import Iterator
from dataclasses import astuple
from itertools import groupby
from typing import NamedTuple

from quietswitch.esp.associations import Suite
from quietswitch.esp.bench.result import Calls, Cost, Figures, Growth, Saving, Sending, Storage
from quietswitch.esp.bench.sending import PAYLOADS, TRACED_RECORDS
from quietswitch.tables import show_table

_SUITES = {Suite.CTR_XCBC: "CTR + XCBC", Suite.GCM: "GCM"}
_SIZES = [f"{size} bytes" for size in PAYLOADS]

# Bagci and others, section IV.A: the UDP header and trailer, and those with the integrity value.
_PAPER_BYTES = (10, 22)


class Table(NamedTuple):
    title: str
    columns: list[str]
    rows: list[list[str]]


def _whole(*numbers: float | None) -> list[str]:
    return ["" if number is None else f"{number:,.0f}" for number in numbers]


def _build(row: Cost | Calls) -> str:
    return f"{_SUITES[row.suite]}, {'accelerator' if row.accelerator else 'software'}"


def _name(row: Cost) -> str:
    return f"{_build(row)}, {row.mode}"


def _savings(saving: Saving | None) -> list[str]:
    percents = (saving.percent, saving.without_check_percent) if saving else (None, None)
    return ["" if percent is None else f"{percent:.1f}" for percent in percents]


def _beside_paper(row: Sending) -> str:
    paper = f" ({row.paper_percent:.1f})" if row.paper_percent else ""
    return f"{'* ' if row.meets_bar is False else ''}{_savings(row.over_software_a)[0]}{paper}"


def _sending(everything: list[Sending]) -> Iterator[Table]:
    plain = [row for row in everything if row.wire == "espIPV6"]
    plain.sort(key=lambda row: (row.suite is Suite.GCM, row.accelerator, row.mode))
    groups = {name: list(rows) for name, rows in groupby(plain, _name)}
    lasts = {name: rows[-1] for name, rows in groups.items()}
    yield Table(
        f"Cycles for each record sent; and at {_SIZES[-1]}, for the call and for mode A's check",
        ["Mode", *_SIZES, "Fixed", "Check"],
        [
            [
                name,
                *_whole(
                    *(r.record_cycles for r in groups[name]), last.fixed_cycles, last.check_cycles
                ),
            ]
            for name, last in lasts.items()
        ],
    )
    saving = {name: last for name, last in lasts.items() if last.over_software_a}
    yield Table(
        "Percent saved over mode A in software, with the paper's in brackets",
        ["Mode", *_SIZES],
        [[name, *map(_beside_paper, groups[name])] for name in saving],
    )
    stricter = {
        name: _savings(last.over_software_a)[1:]
        + _savings(last.over_own_a if last.accelerator else None)
        for name, last in saving.items()
    }
    yield Table(
        f"Percent saved at {_SIZES[-1]} over quicker forms of mode A",
        ["Mode", "Software,\nno check", "Accelerator", "Accelerator,\nno check"],
        [[name, *cells] for name, cells in stricter.items() if any(cells)],
    )
    yield Table(
        f"The cipher in a whole call that sends {TRACED_RECORDS} records of {_SIZES[-1]}",
        [
            "Mode",
            "AES blocks\nin software",
            "Instructions\nin Mbed TLS",
            "Accesses to\nthe accelerator",
        ],
        [[name, *_whole(*astuple(last.cipher))] for name, last in lasts.items()],
    )
    yield Table(
        f"As 6LoWPAN, at {_SIZES[-1]}",
        ["Mode", "Cycles a record", "Fixed", "Frame's bytes"],
        [
            [_name(row), *_whole(row.record_cycles, row.fixed_cycles, row.packet_bytes)]
            for row in everything
            if row not in plain
        ],
    )


def _storage(row: Storage) -> list[str]:
    size = row.payload_bytes
    name = f"{_SUITES[row.suite]}, {size} bytes, {row.store_bytes // 1024} KiB"
    room = f"{row.store_bytes / row.records - size:.1f}"
    return [name, *_whole(row.slot_bytes, row.slot_bytes - size, row.records), room]


def _growth(growth: Growth) -> Table:
    rows = [
        [f"{size.records:,}", *_whole(*astuple(size)[1:])] for size in (growth.small, growth.large)
    ]
    append, read, send = (f"{ratio:.2f}" for ratio in growth.ratios.values())
    rows.append(["Ratio", append, "", read, send])
    rows.append(["Until full", "", *_whole(growth.worst_append_cycles), "", ""])
    return Table(
        f"Cycles of a call as a file grows, under GCM on the accelerator, at {_SIZES[-1]}",
        ["Records", "Append", "Worst append", "Read", "Send one, D"],
        rows,
    )


def tables(figures: Figures) -> Iterator[Table]:
    yield from _sending(figures.sending)
    yield Table(
        "Bytes for each record. The paper adds {}, or {} with the integrity value".format(
            *_PAPER_BYTES
        ),
        ["Suite, payload, store", "Slot", "Added", "Records\nthat fit", "Added, with\nlittlefs"],
        [_storage(row) for row in (*figures.storage, figures.growth.full)],
    )
    yield _growth(figures.growth)
    cycles = ["Append", "Re-key,\nfixed", "Re-key,\na record", "Mount"]
    yield Table(
        f"The other calls at {_SIZES[-1]}, in cycles; and the service's memory, in bytes",
        ["Build", *cycles, "Stack", "Code", "Variables"],
        [[_build(row), *_whole(*astuple(row)[2:])] for row in figures.calls],
    )


def show(figures: Figures) -> None:
    for table in tables(figures):
        show_table(*table)
