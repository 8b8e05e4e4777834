"""`esp`: one request to the simulated node, and the check of all that comes back."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from ipaddress import IPv6Address
from typing import Literal

from quietswitch.elf import Firmware
from quietswitch.errors import Refusal, Status
from quietswitch.esp import lowpan, messages
from quietswitch.esp.associations import Table
from quietswitch.esp.messages import MEANINGS, Answer, Mode, Request
from quietswitch.esp.packets import Datagram, Esp, seal, unseal
from quietswitch.outcome import judge
from quietswitch.simulate import Packet, Run, RunOptions, simulate

State = Literal["good", "damaged", "missing", "withheld", "lost"]

_SENT = ("eEspOk", "eEspDamaged", "eEspMissing")
_FAULTS_OF_THE_STORE = ("eEspUnreadable", "eEspForeign")


@dataclass(frozen=True)
class Record:
    number: int
    state: State
    data: str | None


@dataclass(frozen=True)
class Result:
    status: Status
    message: str
    file: int
    mode: Mode
    records: list[Record]
    records_in_file: int | None
    cycles: int


def check_for_store(firmware: Firmware) -> None:
    if not firmware.esp_settings:
        raise Refusal(
            "the firmware has no ESP store: set configUSE_ESP_STORE to 1, and call eEspStart"
        )


class Peer:
    """The host's end of a node's associations, on the wire that its firmware has."""

    def __init__(self, firmware: Firmware, table: Table) -> None:
        settings = firmware.esp_settings
        self.table = table
        self.pan = int(settings["configESP_PAN_ID"]) if firmware.sends_frames else None
        self.requests, self.transport = (
            table.get(int(settings[option]) % 2**32, option)
            for option in ("configESP_REQUEST_SPI", "configESP_TRANSPORT_SPI")
        )

    def wire(self, payload: bytes) -> bytes:
        """The host keeps no count, so its IV is random."""
        iv = int.from_bytes(os.urandom(8))
        packet = seal(self.requests, 1, iv, Datagram(messages.CONTROL_PORT, payload))
        if self.pan is None:
            return bytes(packet)
        return lowpan.compress(packet, packet.destination, self.pan)

    def packets(self, sent: Sequence[bytes]) -> list[Esp]:
        if self.pan is None:
            found = [Esp.of(each) for each in sent]
        else:
            found = [lowpan.expand(each, self.transport.source) for each in sent]
        return [packet for packet in found if packet]

    def answers(self, packets: Sequence[Esp]) -> Iterator[Answer]:
        for packet in packets:
            datagram = unseal(self.transport, packet) if packet.spi == self.transport.spi else None
            is_control = datagram and datagram.port == messages.CONTROL_PORT
            if datagram and is_control and (answer := Answer.of(datagram.payload, packet.iv)):
                yield answer


def _records(peer: Peer, request: Request, answer: Answer, packets: Sequence[Esp]) -> list[Record]:
    is_resealed = request.mode is Mode.A
    association = peer.transport if is_resealed else peer.table.get(answer.file_spi, "the file")
    route = association.source, request.to or association.destination
    by_index = defaultdict(list)
    for packet in packets:
        if (
            packet.spi == association.spi
            and 0 <= packet.sequence - answer.sequence < answer.records
        ):
            by_index[packet.sequence - answer.sequence].append(packet)

    def payload(index: int, packet: Esp) -> bytes | None:
        # Packets from other lives of the file are authentic too, but all IVs come from one count.
        age = (packet.iv - answer.iv) % 2**64
        is_current = age == index if is_resealed else 0 < age < (answer.own_iv - answer.iv) % 2**64
        is_ours = is_current and (packet.source, packet.destination) == route
        datagram = unseal(association, packet) if is_ours else None
        return datagram.payload if datagram else None

    # The node only counts what it has kept back.
    absent: State = "withheld"
    if answer.records - len(by_index) != answer.damaged + answer.missing:
        absent = "lost"
    elif not (answer.damaged and answer.missing):
        absent = "damaged" if answer.damaged else "missing"

    records = []
    for index in range(answer.records):
        arrived = [payload(index, packet) for packet in by_index.get(index, ())]
        data = next((each.hex() for each in arrived if each is not None), None)
        state: State = "good" if data is not None else "damaged" if arrived else absent
        records.append(Record(request.first + index, state, data))
    return records


def _runs(numbers: list[int]) -> str:
    present = set(numbers)
    starts = [n for n in numbers if n - 1 not in present]
    ends = [n for n in numbers if n + 1 not in present]
    return ", ".join(f"{a} to {b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def _summary(records: list[Record], request: Request) -> tuple[Status, str]:
    words = {
        "damaged": "changed or moved, or under other keys",
        "missing": "missing from the store",
        "withheld": "changed or missing in the store",
        "lost": "did not arrive",
    }
    good = sum(record.state == "good" for record in records)
    message = f"{good:,} of {len(records):,} records are good, in mode {request.mode}"
    for state, text in words.items():
        if numbers := [record.number for record in records if record.state == state]:
            message += f"; {text}: {_runs(numbers)}"
    return Status.SUCCESS if good == len(records) else Status.FAILURE, message


def check(peer: Peer, request: Request, sent: Sequence[bytes], cycles: int = 0) -> Result | None:
    """What the node's packets are worth, or None if they hold no answer to this request."""
    packets = peer.packets(sent)
    answers = list(peer.answers(packets))
    answer = next((each for each in answers if each.challenge == request.challenge), None)
    if answer is None:
        # A node that could not read the request cannot repeat its challenge.
        answer = next((each for each in answers if not any(each.challenge)), None)
        if answer is None or answer.status in _SENT:
            return None
    if answer.status in _FAULTS_OF_THE_STORE:
        message = f"no record is good: {MEANINGS[answer.status]}"
        return Result(Status.FAILURE, message, request.file, request.mode, [], None, cycles)
    if answer.status not in _SENT:
        detail = f", and it has {answer.in_file:,}" * (answer.status == "eEspNoRecord")
        raise Refusal(f"the node refuses: {MEANINGS[answer.status]}{detail}")
    records = _records(peer, request, answer, packets)
    status, message = _summary(records, request)
    return Result(status, message, request.file, request.mode, records, answer.in_file, cycles)


def _without_answer(run: Run, request: Request) -> Result:
    outcome = judge(run)
    status, why = Status.FAILURE, outcome.message
    if run.ending == "served":
        why = "the node has taken the request, but nothing that it sent is a valid answer. "
        why += "It may have other keys or addresses, for requests or for answers"
    elif outcome.status is not Status.FAILURE:
        status = Status.NO_VERDICT
        if outcome.status is Status.SUCCESS:
            why = f"the firmware {why}, and had not called eEspAnswer since the request was due"
    return Result(status, f"no answer: {why}", request.file, request.mode, [], None, run.cycles)


def request_for(
    file: int, first: int, count: int | None, mode: Mode, to: IPv6Address | None = None
) -> Request:
    if (mode is Mode.C) != (to is not None):
        raise Refusal("mode C sends to another destination: --mode C and --to go together")
    records = messages.TO_THE_END if count is None else count
    return Request(file, first, records, mode, os.urandom(messages.CHALLENGE_BYTES), to)


def ask(
    firmware: Firmware,
    peer: Peer,
    request: Request,
    options: RunOptions,
    at: int = 0,
    on_output: Callable[[str], object] = lambda text: None,
) -> Run:
    """Run until the node has let go of the request."""
    packets = (Packet(at, peer.wire(bytes(request))),)
    return simulate(firmware, replace(options, packets=packets, until_served=True), on_output)


def result_of(peer: Peer, request: Request, run: Run) -> Result:
    sent = [packet.data for packet in run.sent]
    return check(peer, request, sent, run.cycles) or _without_answer(run, request)
