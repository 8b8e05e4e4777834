"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from quietswitch import config
from quietswitch.elf import Firmware
from quietswitch.firmware import BuildOptions, Port, build
from quietswitch.hardware import Core
from quietswitch.terminal import say

App = Annotated[
    Path, typer.Argument(metavar="APP", help="An ELF file, or a folder of .c and .S files.")
]
CoreOption = Annotated[Core, typer.Option("--core", help="Ibex with our patches, or without.")]
Defines = Annotated[
    list[str] | None,
    typer.Option("-D", metavar="NAME=VALUE", help="Define a macro; overrides FreeRTOSConfig.h."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**64 - 1, metavar="N", help="Seeds the RNG.")]
Jobs = Annotated[int, typer.Option(min=1, metavar="N", help="How much to do at once.")]
Json = Annotated[Path | None, typer.Option("--json", metavar="FILE", help="Write the result.")]
Junit = Annotated[
    Path | None, typer.Option("--junit", metavar="FILE", help="Write the verdict as JUnit XML.")
]
Html = Annotated[Path | None, typer.Option("--html", metavar="FILE", help="Write a report.")]
Nvm = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Keep the non-volatile memory here, and in FILE.vault."),
]
Pcap = Annotated[
    Path | None, typer.Option("--pcap", metavar="FILE", help="Record the packets that are sent.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the shards on this Dask cluster.")
]
Windows = Annotated[
    int | None, typer.Option(min=1, max=2**63, metavar="N", help="Stop after the first N windows.")
]
WaitStates = Annotated[int, typer.Option(min=0, max=15, metavar="N", help="Of each RAM access.")]
MaxCycles = Annotated[int, typer.Option(min=1, max=2**63, metavar="N", help="Give up after N.")]
PortOption = Annotated[Port, typer.Option("--port", help="Ours, or the kernel's RISC-V port.")]
Arch = Annotated[str, typer.Option(metavar="ISA", help="rv32i or rv32e, with m and c if wanted.")]
CFlags = Annotated[
    list[str] | None,
    typer.Option("--cflag", metavar="FLAG", help="A further compiler flag: --cflag=-Os."),
]


def firmware_from(
    app: Path, define: list[str] | None, port: Port, arch: str, cflag: list[str] | None, jobs: int
) -> Firmware:
    """Build as the options say, and pass on the compiler's warnings."""
    defines = config.parse_defines(define or ())
    firmware = build(app, BuildOptions(defines, port, arch, tuple(cflag or ()), jobs))
    if firmware.warnings:
        say(firmware.warnings.rstrip())
    return firmware
