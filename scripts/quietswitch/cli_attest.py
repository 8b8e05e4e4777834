"""The command that challenges a device."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from quietswitch import files, outputs, process
from quietswitch.errors import Refusal
from quietswitch.firmware import BuildOptions, Port, build
from quietswitch.hardware import Core
from quietswitch.junit import Case
from quietswitch.nvm import KEY_BYTES, files_of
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
    Seed,
    firmware_from,
)
from quietswitch.simulate import DEFAULT_MAX_CYCLES, RunOptions
from quietswitch.terminal import console_aside

commands = typer.Typer()


def _parse_key(text: str) -> bytes:
    try:
        key = bytes.fromhex(text.strip().lower().removeprefix("0x").replace(":", ""))
    except ValueError:
        key = b""
    if len(key) != KEY_BYTES:
        raise Refusal(f"--key takes {2 * KEY_BYTES} hexadecimal digits")
    return key


@commands.command()
def attest(
    app: App,
    region: Annotated[
        list[str] | None,
        typer.Option(
            metavar="START:BYTES|SYMBOL", help="May be repeated. By default all that is attestable."
        ),
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="ELF", help="What the device should run; by default APP.")
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="HEX", help="The verifier's key; by default the device's.")
    ] = None,
    at: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="CYCLE", help="When to send the challenge.")
    ] = 20_000,
    nvm: Nvm = None,
    core: CoreOption = Core.SECURED,
    define: Defines = None,
    arch: Arch = BuildOptions.arch,
    cflag: CFlags = None,
    max_cycles: MaxCycles = DEFAULT_MAX_CYCLES,
    seed: Seed = RunOptions.seed,
    jobs: Jobs = process.CORES,
    json: Json = None,
    junit: Junit = None,
) -> None:
    """Send the simulated device a fresh challenge, and check its answer against the ELF file."""
    from quietswitch.attestation import verifier

    kept = files_of(nvm) if nvm else []
    with outputs.renewed("attest", [app, *kept, *filter(None, [against])], json, junit) as out:
        files.check_writable(*kept)
        own_key = None if key is None else _parse_key(key)
        firmware = firmware_from(app, define, Port.QUIETSWITCH, arch, cflag, jobs)
        expected = build(against, BuildOptions(jobs=jobs)) if against else firmware
        options = RunOptions(core, seed, max_cycles=max_cycles, nvm=nvm)
        with console_aside() as show:
            result = verifier.attest(firmware, expected, region or (), options, at, own_key, show)
        kind = result.message.partition(":")[0].partition(",")[0]
        out.write(
            {"command": "attest", **asdict(result)}, Case(result.status, kind, result.message)
        )
    print(result.message)
    raise typer.Exit(result.status)
