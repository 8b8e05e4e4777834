"""Results as JSON files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from quietswitch import files
from quietswitch.hardware import Core
from quietswitch.outcome import Outcome
from quietswitch.simulate import Run

if TYPE_CHECKING:
    from quietswitch.area import Size
    from quietswitch.attestation.bench import result as attestation
    from quietswitch.benchmark import Figures
    from quietswitch.checkpoints import result as checkpoints
    from quietswitch.doctor import Finding
    from quietswitch.esp.bench import result as esp
    from quietswitch.power import result as power
    from quietswitch.power.speed import Speed as TraceSpeed
    from quietswitch.startup_speed import Wait
    from quietswitch.verifier.result import Result
    from quietswitch.verifier.speed import Speed

FORMAT = 1

Record = dict[str, object]


def write_json(file: Path, record: Record) -> None:
    files.write_bytes(file, (json.dumps({"format": FORMAT, **record}, indent=2) + "\n").encode())


def of_run(run: Run, outcome: Outcome) -> Record:
    return {
        "command": "run",
        "status": int(outcome.status),
        "message": outcome.message,
        "cycles": run.cycles,
        "exit_status": run.exit_status if run.ending == "exit" else None,
        "output": run.output,
        "power_cuts": run.power_cuts,
        "elf": str(run.firmware.path),
        "core": run.options.core,
        "netlist": run.options.netlist,
        "seed": run.options.seed,
        "wait_states": run.options.wait_states,
        "settings": run.firmware.settings,
    }


def of_benchmark(figures: "Figures") -> Record:
    return {"command": "bench", **asdict(figures)}


def of_synthesis(core: Core, sizes: dict[Core, "Size"]) -> Record:
    from quietswitch.area import WEIGHTS

    record = {"command": "synth", "core": core, **asdict(sizes[core]), "weights": WEIGHTS}
    if core is Core.SECURED:
        stock = sizes[Core.STOCK]
        record |= {"stock": asdict(stock), "percent_over_stock": sizes[core].percent_over(stock)}
    return record


def of_verification(command: str, result: "Result") -> Record:
    return {"command": command, "status": int(result.verdict.status), **asdict(result)}


def of_verifier_speed(speeds: "list[Speed]") -> Record:
    return {"command": "bench --verifier", "jobs": [asdict(speed) for speed in speeds]}


def of_campaign(command: str, result: "power.Result") -> Record:
    record = {"command": command, "status": int(result.verdict.status), **asdict(result)}
    return record | {"summary": result.headline}


def of_trace_speed(speeds: "list[TraceSpeed]") -> Record:
    return {"command": "bench --power", "jobs": [asdict(speed) for speed in speeds]}


def of_startup_speed(waits: "list[Wait]") -> Record:
    return {"command": "bench --startup", "jobs": [asdict(wait) for wait in waits]}


def of_checkpoint_costs(figures: "checkpoints.Figures") -> Record:
    return {"command": "bench --checkpoints", **asdict(figures)}


def of_attestation_costs(figures: "attestation.Figures") -> Record:
    return {"command": "bench --attestation", **asdict(figures)}


def of_esp_costs(figures: "esp.Figures") -> Record:
    return {"command": "bench --esp", **asdict(figures)}


def of_doctor(findings: "list[Finding]") -> Record:
    return {"command": "doctor", "findings": [asdict(finding) for finding in findings]}
