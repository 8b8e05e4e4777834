"""The commands about the installation itself."""

import os
import sys
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quietswitch import files, paths, records
from quietswitch.errors import Status
from quietswitch.options import Json

commands = typer.Typer()


class Folder(StrEnum):
    PORT = "port"
    DEMO = "demo"
    BOARD = "board"
    KERNEL = "kernel"
    SERVICES = "services"
    MBEDTLS = "mbedtls"
    BLAKE2 = "blake2"
    LITTLEFS = "littlefs"
    SOC = "soc"
    TOOLCHAIN = "toolchain"


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"quietswitch {metadata.version('quietswitch')}")
        raise typer.Exit


def main_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass


@commands.command()
def path(
    folder: Annotated[Folder, typer.Argument(help="What is missing is fetched.")],
) -> None:
    """Print the folder of something that your own build needs."""
    from quietswitch import kernel, own_build, releases, services

    ours = {
        Folder.PORT: paths.PORT,
        Folder.DEMO: paths.DEMO,
        Folder.BOARD: paths.BOARD,
        Folder.SERVICES: paths.SERVICES,
    }
    made: dict[Folder, Callable[[], Path]] = {
        Folder.KERNEL: kernel.tree,
        Folder.MBEDTLS: lambda: releases.tree_of(services.MBEDTLS),
        Folder.BLAKE2: lambda: releases.tree_of(services.BLAKE2),
        Folder.LITTLEFS: lambda: releases.tree_of(services.LITTLEFS),
        Folder.SOC: own_build.soc_folder,
        Folder.TOOLCHAIN: own_build.toolchain_folder,
    }
    # As bytes, since a build system needs the name exactly, whatever the locale.
    sys.stdout.buffer.write(os.fsencode(ours.get(folder) or made[folder]()) + b"\n")


@commands.command()
def doctor(
    install: Annotated[
        bool,
        typer.Option(
            "--install", help="First fetch and build all that run, verify and tvla need offline."
        ),
    ] = False,
    json: Json = None,
) -> None:
    """Show what is installed, what is missing, and how to get it."""
    from quietswitch import doctor

    files.check_writable(json)
    if install:
        doctor.install()
    findings = doctor.examine()
    doctor.show(findings, doctor.examine_optional())
    if json:
        records.write_json(json, records.of_doctor(findings))
    raise typer.Exit(Status.BAD_INPUT if any(f.state == "broken" for f in findings) else 0)


@commands.command()
def schema() -> None:
    """Print the JSON Schema of what --json writes."""
    import json

    from quietswitch.schema import document

    print(json.dumps(document(), indent=2))
