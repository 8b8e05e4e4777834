"""`attest`: one fresh challenge to the simulated device, and the check of its answer."""

import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from quietswitch import nvm
from quietswitch.attestation import regions as memory
from quietswitch.attestation.messages import NONCE_BYTES, Answer, Challenge, Region, Reply
from quietswitch.elf import Firmware
from quietswitch.errors import Refusal, Status
from quietswitch.memory_map import RAM_BASE
from quietswitch.outcome import judge
from quietswitch.simulate import Packet, Run, RunOptions, simulate

_FAULTS_OF_A_REGION = {
    Reply.EMPTY: "is empty",
    Reply.UNALIGNED: "is not made of whole, aligned words",
    Reply.OVERLAPPING: "overlaps the one before",
    Reply.UNMAPPED: "is not all in RAM",
    Reply.SECRET: "may hold shares or the key. Only code, constants and variables marked "
    "attestVARIABLE can be attested",
    Reply.TOO_LARGE: "does not fit the copy: see configATTEST_COPY_BYTES",
}
_NOT_MEASURED = {
    Reply.INCONSISTENT: "memory changed during every attempt at a measurement",
    Reply.STOPPED: "a write to locked memory stopped the attestation",
}


@dataclass(frozen=True)
class Result:
    status: Status
    message: str
    regions: list[Region]
    challenge: str
    answer: str | None
    mechanism: str | None
    mac: str | None
    restarts: int | None
    cycles: int
    settings: dict[str, str]


def _verdict(
    answer: Answer | None, challenge: Challenge, key: bytes, expected: Firmware
) -> tuple[Status, str]:
    if answer is None or answer.reply is Reply.MALFORMED:
        return Status.FAILURE, "rejected: what the device sent is no answer to this challenge"
    if answer.reply in _FAULTS_OF_A_REGION:
        region = challenge.regions[min(answer.number, len(challenge.regions) - 1)]
        is_allowed = region.start >= RAM_BASE and region.end <= memory.attestable_end(expected)
        if is_allowed and answer.reply in (Reply.SECRET, Reply.UNMAPPED):
            return (
                Status.FAILURE,
                f"rejected: the device refuses {region}, which the ELF file allows",
            )
        raise Refusal(
            f"the device refuses: the region {region} {_FAULTS_OF_A_REGION[answer.reply]}"
        )
    if answer.reply in _NOT_MEASURED:
        return Status.NO_VERDICT, f"not attested: {_NOT_MEASURED[answer.reply]}"
    how = f"by {answer.mechanism} and {answer.mac}"
    if not answer.matches(key, challenge, memory.content(expected.image, challenge.regions)):
        return Status.FAILURE, (
            f"rejected, {how}: the memory differs from the ELF file, the key is wrong, or the "
            "answer is an old one"
        )
    if answer.number and answer.mechanism != "attestDETECT":
        return Status.NO_VERDICT, (
            f"not attested: the memory matches at attempt {answer.number + 1}, {how}, but before "
            "that a write went past the locks, and may have hidden something"
        )
    message = f"attested: {sum(each.size for each in challenge.regions):,} bytes match, {how}"
    if answer.number:
        message += f", at attempt {answer.number + 1}; earlier ones saw the memory change"
    if answer.mechanism == "attestNO_LOCK":
        message += ". Without locks, they need not all have matched at one time"
    return Status.SUCCESS, message


def _without_answer(run: Run) -> tuple[Status, str]:
    outcome = judge(run)
    status = Status.FAILURE if outcome.status is Status.FAILURE else Status.NO_VERDICT
    return status, f"no answer: {outcome.message}"


def _has_the_service(firmware: Firmware) -> bool:
    """Link-time optimisation may add a suffix to a static name, as in prvAttester.lto_priv.0."""
    names = {name.partition(".")[0] for name in firmware.symbols}
    return {"prvAttester", "__attested_end"} <= names


def attest(
    firmware: Firmware,
    expected: Firmware,
    wanted: Sequence[str],
    options: RunOptions,
    at: int = 0,
    key: bytes | None = None,
    on_output: Callable[[str], object] = lambda text: None,
) -> Result:
    """By default the verifier has the device's own key. Without `options.nvm`, that is new."""
    for each in (firmware, expected):
        if not _has_the_service(each):
            raise Refusal(
                "the firmware has no attestation service: set configUSE_ATTESTATION to 1, and "
                "call vAttestStart"
            )
    challenge = Challenge(os.urandom(NONCE_BYTES), memory.chosen(wanted, expected))
    with tempfile.TemporaryDirectory(prefix="quietswitch-") as scratch:
        device = options.nvm or Path(scratch, "device")
        asking = replace(
            options,
            nvm=device,
            packets=(Packet(at, bytes(challenge)),),
            max_packets=1,
            snapshot_at=tuple(memory.secret_marks(firmware)),
        )
        run = simulate(firmware, asking, on_output)
        key = key or nvm.key_of(device)
    memory.check_for_shares(run, challenge.regions)
    packet = run.sent[0].data if run.sent else None
    answer = Answer.of(packet) if packet else None
    return Result(
        *(_verdict(answer, challenge, key, expected) if packet else _without_answer(run)),
        list(challenge.regions),
        bytes(challenge).hex(),
        packet.hex() if packet else None,
        answer.mechanism if answer else None,
        answer.mac if answer else None,
        answer.number if answer else None,
        run.cycles,
        firmware.settings,
    )
