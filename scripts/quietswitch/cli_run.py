"""The command that runs firmware."""

from pathlib import Path
from typing import Annotated

import typer

from quietswitch import files, outputs, pcap, process, records
from quietswitch.esp import associations
from quietswitch.firmware import BuildOptions, Port
from quietswitch.hardware import Core
from quietswitch.junit import of_run as case_of
from quietswitch.nvm import files_of
from quietswitch.options import (
    App,
    Arch,
    CFlags,
    CoreOption,
    Defines,
    Jobs,
    Json,
    Junit,
    MaxCycles,
    Nvm,
    Pcap,
    PortOption,
    Seed,
    WaitStates,
    firmware_from,
)
from quietswitch.outcome import judge
from quietswitch.simulate import DEFAULT_MAX_CYCLES, RunOptions, parse_interrupt, simulate
from quietswitch.terminal import print_now, progress, say

commands = typer.Typer()


@commands.command()
def run(
    context: typer.Context,
    app: App,
    core: CoreOption = Core.SECURED,
    port: PortOption = Port.QUIETSWITCH,
    define: Defines = None,
    arch: Arch = BuildOptions.arch,
    cflag: CFlags = None,
    irq_at: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CYCLE[:LINE]",
            help="Raise a line: external (the default), software, fast0 to fast14, or nmi.",
        ),
    ] = None,
    wait_states: WaitStates = 0,
    max_cycles: MaxCycles = DEFAULT_MAX_CYCLES,
    waves: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a VCD file.")] = None,
    netlist: Annotated[
        bool, typer.Option("--netlist", help="Simulate the core's gates, as `synth` makes them.")
    ] = False,
    gdb: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="PORT", help="Wait for GDB on this port; 0 picks a free one."
        ),
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List each instruction, with its task.")
    ] = None,
    capture: Pcap = None,
    nvm: Nvm = None,
    power_cut_at: Annotated[
        list[int] | None,
        typer.Option(
            min=0, max=2**63, metavar="CYCLE", help="Cut the power unannounced, and boot again."
        ),
    ] = None,
    capacitor: Annotated[
        int | None,
        typer.Option(
            min=1000,
            max=2**32 - 2,
            metavar="CHARGE",
            help="Each boot has this much energy, in cycles of the core, and a warning of its end.",
        ),
    ] = None,
    seed: Seed = RunOptions.seed,
    jobs: Jobs = process.CORES,
    json: Json = None,
    junit: Junit = None,
) -> None:
    """Build an application and run it on the Ibex RTL."""
    kept = files_of(nvm) if nvm else []
    inputs = [app, app / associations.NAME, *kept]
    out = context.with_resource(outputs.renewed("run", inputs, json, junit, pcap=capture))
    files.check_writable(waves, trace, capture, *kept)
    interrupts = tuple(map(parse_interrupt, irq_at or ()))
    firmware = firmware_from(app, define, port, arch, cflag, jobs)
    options = RunOptions(
        core,
        seed,
        wait_states,
        max_cycles,
        interrupts,
        waves,
        netlist=netlist,
        nvm=nvm,
        power_cuts=tuple(power_cut_at or ()),
        capacitor=capacitor or 0,
    )
    with progress("Simulating") as report:
        if gdb is None and trace is None:
            result = simulate(firmware, options, print_now, report)
            outcome = judge(result)
        else:
            from quietswitch import debugger

            result, outcome = debugger.run(firmware, options, gdb, trace, print_now, report)
    missed = {
        "--irq-at": {cycle for cycle, _ in interrupts if cycle >= result.cycles},
        "--power-cut-at": set(options.power_cuts) - set(result.power_cuts),
    }
    for option, late in missed.items():
        if late:
            say(f"note: the run ended before {option} {min(late)}")
    if out.pcap:
        pcap.write(out.pcap, result)
    out.write(records.of_run(result, outcome), case_of(result, outcome))
    say(f"{app}: {outcome.message}")
    raise typer.Exit(outcome.status)
