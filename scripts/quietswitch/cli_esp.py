"""The command that asks a node for its records."""

from dataclasses import asdict
from ipaddress import IPv6Address
from pathlib import Path
from typing import Annotated

import typer

from quietswitch import files, outputs, pcap, process
from quietswitch.errors import Refusal
from quietswitch.esp import associations
from quietswitch.esp.messages import TO_THE_END, Mode
from quietswitch.firmware import BuildOptions, Port
from quietswitch.hardware import Core
from quietswitch.junit import Case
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
    Seed,
    firmware_from,
)
from quietswitch.simulate import DEFAULT_MAX_CYCLES, RunOptions
from quietswitch.terminal import console_aside, print_now, say

commands = typer.Typer()


def _parse_address(text: str) -> IPv6Address:
    """Without any zone, such as %eth0, which no packet carries."""
    try:
        return IPv6Address(IPv6Address(text.strip().removeprefix("[").removesuffix("]")).packed)
    except ValueError:
        raise Refusal(f"--to {text}: expected an IPv6 address") from None


def _as_text(data: bytes) -> str:
    """On one line, and with nothing that a terminal would obey."""
    text = data.replace(b"\\", b"\\\\").decode(errors="backslashreplace")
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


@commands.command()
def esp(
    app: App,
    file: Annotated[int, typer.Option(min=0, max=7, metavar="N", help="The node's file.")] = 0,
    first: Annotated[
        int, typer.Option(min=1, max=TO_THE_END, metavar="N", help="The first record.")
    ] = 1,
    count: Annotated[
        int | None,
        typer.Option(min=1, max=TO_THE_END - 1, metavar="N", help="By default, all from there on."),
    ] = None,
    mode: Annotated[
        Mode, typer.Option(case_sensitive=False, metavar="A|B|C|D", help="D sends as stored.")
    ] = Mode.D,
    to: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Mode C's destination.")] = None,
    sa: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The host's keys; by default APP's file esp_sa."),
    ] = None,
    as_hex: Annotated[bool, typer.Option("--hex", help="Print the records in hex.")] = False,
    at: Annotated[
        int, typer.Option(min=0, max=2**63, metavar="CYCLE", help="When to send the request.")
    ] = 0,
    nvm: Nvm = None,
    capture: Pcap = None,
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
    """Ask the simulated node for a range of records, then check, decrypt and print them."""
    from quietswitch.esp import host

    kept = files_of(nvm) if nvm else []
    own_keys = (app.parent if app.is_file() else app) / associations.NAME
    keys = sa or own_keys
    with outputs.renewed("esp", [app, own_keys, keys, *kept], json, junit, pcap=capture) as out:
        files.check_writable(*kept)
        address = None if to is None else _parse_address(to)
        request = host.request_for(file, first, count, mode, address)
        firmware = firmware_from(app, define, Port.QUIETSWITCH, arch, cflag, jobs)
        host.check_for_store(firmware)
        if sa is None and not keys.exists():
            raise Refusal(f"there is no {keys}; name the file with the keys by --sa")
        peer = host.Peer(firmware, associations.read(keys))
        options = RunOptions(core, seed, max_cycles=max_cycles, nvm=nvm)
        with console_aside() as show:
            run = host.ask(firmware, peer, request, options, at, show)
        if out.pcap:
            pcap.write(out.pcap, run)
        result = host.result_of(peer, request, run)
        kind = "bad records" if result.records else result.message.partition(":")[0]
        out.write({"command": "esp", **asdict(result)}, Case(result.status, kind, result.message))
    for record in result.records:
        if record.data is not None:
            shown = record.data if as_hex else _as_text(bytes.fromhex(record.data))
            print_now(f"{record.number}\t{shown}\n")
    say(result.message)
    raise typer.Exit(result.status)
