"""The benchmarks' command."""

from pathlib import Path
from typing import Annotated

import typer

from quietswitch import config, files, process, records
from quietswitch.errors import Refusal
from quietswitch.hardware import Core
from quietswitch.options import CoreOption, Defines, Html, Jobs, Seed, WaitStates
from quietswitch.simulate import RunOptions
from quietswitch.terminal import say
from quietswitch.verifier.shards import VerifyOptions

commands = typer.Typer()


def _verifier(seed: int, jobs: int) -> records.Record:
    from quietswitch.verifier import speed

    speeds = speed.measure(VerifyOptions(seed=seed, jobs=jobs))
    speed.show(speeds)
    return records.of_verifier_speed(speeds)


def _power(seed: int, jobs: int) -> records.Record:
    from quietswitch.power import speed

    speeds = speed.measure(seed, jobs)
    speed.show(speeds)
    return records.of_trace_speed(speeds)


def _startup(seed: int, jobs: int) -> records.Record:
    from quietswitch import startup_speed

    waits = startup_speed.measure()
    startup_speed.show(waits)
    return records.of_startup_speed(waits)


def _checkpoints(seed: int, jobs: int) -> records.Record:
    from quietswitch.checkpoints.measure import measure
    from quietswitch.checkpoints.show import show

    figures = measure(seed, jobs)
    show(figures)
    return records.of_checkpoint_costs(figures)


def _attestation(seed: int, jobs: int) -> records.Record:
    from quietswitch.attestation.bench.measure import measure
    from quietswitch.attestation.bench.show import show

    figures = measure(seed, jobs)
    show(figures)
    return records.of_attestation_costs(figures)


def _esp(seed: int, jobs: int) -> records.Record:
    from quietswitch.esp.bench.measure import measure
    from quietswitch.esp.bench.show import show

    figures = measure(seed, jobs)
    show(figures)
    return records.of_esp_costs(figures)


@commands.command()
def bench(
    core: CoreOption = Core.SECURED,
    define: Defines = None,
    wait_states: WaitStates = 0,
    seed: Seed = RunOptions.seed,
    jobs: Jobs = process.CORES,
    json: Annotated[
        Path, typer.Option("--json", metavar="FILE", help="Where to write the figures.")
    ] = Path("bench.json"),
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .png, .svg or .pdf; by default beside the JSON."),
    ] = None,
    verifier: Annotated[
        bool, typer.Option("--verifier", help="Time the verifier instead, on the secured core.")
    ] = False,
    power: Annotated[
        bool, typer.Option("--power", help="Time the trace engine instead, beside Verilator.")
    ] = False,
    startup: Annotated[
        bool, typer.Option("--startup", help="Time --help and an edit-and-verify round instead.")
    ] = False,
    checkpoints: Annotated[
        bool, typer.Option("--checkpoints", help="Measure the checkpoint service instead.")
    ] = False,
    attestation: Annotated[
        bool, typer.Option("--attestation", help="Measure the attestation service instead.")
    ] = False,
    esp: Annotated[bool, typer.Option("--esp", help="Measure the ESP store instead.")] = False,
    html: Html = None,
) -> None:
    """Measure what each strategy costs, beside the paper and the upstream port."""
    files.check_writable(json)
    asked = {
        "--verifier": (verifier, _verifier),
        "--power": (power, _power),
        "--startup": (startup, _startup),
        "--checkpoints": (checkpoints, _checkpoints),
        "--attestation": (attestation, _attestation),
        "--esp": (esp, _esp),
    }
    others = {name: measure for name, (is_asked, measure) in asked.items() if is_asked}
    if others:
        (name, measure), *more = others.items()
        if more or define or wait_states or plot or html or core is not Core.SECURED:
            raise Refusal(f"{name} goes only with --seed, --jobs and --json")
        records.write_json(json, measure(seed, jobs))
        say(f"Wrote {json}")
        return

    from quietswitch import bench_report, benchmark

    plot = plot or json.with_suffix(".png")
    files.check_writable(plot, html)
    bench_report.check_plot_format(plot)
    options = RunOptions(core, seed, wait_states)
    figures = benchmark.measure(config.parse_defines(define or ()), options, jobs)
    bench_report.show(figures)
    records.write_json(json, records.of_benchmark(figures))
    bench_report.plot(figures, plot)
    if html:
        from quietswitch import report

        files.write_bytes(html, report.of_benchmark(figures).encode())
    say(f"Wrote {json} and {plot}")
