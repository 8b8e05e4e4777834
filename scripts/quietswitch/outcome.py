"""What the end of a run means: an exit status, and a sentence that names the place."""

from dataclasses import dataclass

from quietswitch.errors import Status
from quietswitch.simulate import SATISFIED, Fault, Run

_INTERRUPT = 1 << 31
_NO_TRAP = 0xFFFFFFFF
_EXCEPTIONS = {
    1: "instruction access fault at address {:#x}",
    2: "illegal instruction {:#x}",
    3: "breakpoint",
    5: "load access fault at address {:#x}",
    7: "store access fault at address {:#x}",
    8: "ecall from user mode",
    11: "ecall",
}
# A trap this close to the end of a hung run is taken to be its cause.
_RECENT_CYCLES = 200_000


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str


def _cause(mcause: int, mtval: int) -> str:
    if mcause & _INTERRUPT:
        return f"interrupt {mcause & 31}"
    return _EXCEPTIONS.get(mcause, f"exception {mcause}").format(mtval)


def _describe(run: Run, fault: Fault) -> str:
    text = run.firmware.string_at
    if fault.file:
        place = f"{text(fault.function)} ({text(fault.file)}:{fault.line})"
        return f"assertion failed in {place}: {text(fault.what)}"
    if fault.cause != _NO_TRAP:
        (where,) = run.firmware.locate([fault.address])
        return f"{text(fault.what)}: {_cause(fault.cause, fault.value)} in {where}"
    if fault.address:
        return f"{text(fault.what)}: {run.firmware.locate([fault.address])[0]}"
    return text(fault.what)


def _hang(run: Run) -> str:
    (where,) = run.firmware.locate([run.last_pc])
    if run.ending == "starved":
        return f"the charge runs out in {where}, before the firmware has stored anything"
    if run.ending == "stuck":
        message = f"the firmware hangs in {where}, where no interrupt can reach it"
    else:
        message = f"the firmware hangs, or needs more than --max-cycles: it was in {where}"
    if run.options.capacitor:
        message += ". The capacitor may be too small for it to make progress"
    trap = run.last_exception
    if trap and run.cycles - trap.cycle < _RECENT_CYCLES:
        name = _cause(trap.cause, 0).removesuffix(" 0x0").removesuffix(" at address")
        message += f". Its last exception: {name} in {run.firmware.locate([trap.pc])[0]}"
    return message


def judge(run: Run) -> Outcome:
    after = f"after {run.cycles:,} cycles"
    if cuts := len(run.power_cuts):
        after += f" and {cuts:,} power cut{'s' * (cuts > 1)}"
    if run.ending in SATISFIED or (run.ending == "exit" and run.exit_status == 0):
        return Outcome(Status.SUCCESS, f"finished {after}")
    if run.fault:
        return Outcome(Status.FAILURE, f"{after}, {_describe(run, run.fault)}")
    if run.ending == "exit":
        return Outcome(
            Status.FAILURE, f"{after}, the firmware exited with status {run.exit_status}"
        )
    return Outcome(Status.NO_VERDICT, f"{after}, {_hang(run)}")
