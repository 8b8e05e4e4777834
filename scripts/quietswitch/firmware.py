"""Turning an application, a folder of sources or an ELF file, into firmware."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from quietswitch import config, kernel, memory_map, paths, process, services
from quietswitch.compiler import Compiler
from quietswitch.elf import Firmware
from quietswitch.errors import Refusal
from quietswitch.esp import associations
from quietswitch.terminal import in_parallel

STRICT = ("-Wall", "-Wextra", "-Werror")


class Port(StrEnum):
    QUIETSWITCH = "quietswitch"
    UPSTREAM = "upstream"


@dataclass(frozen=True)
class BuildOptions:
    defines: Mapping[str, str] = field(default_factory=dict)
    port: Port = Port.QUIETSWITCH
    arch: str = "rv32imc"
    cflags: tuple[str, ...] = ()
    jobs: int = process.CORES


@dataclass(frozen=True)
class _Unit:
    """A source file. The linker script tells the groups apart by their objects' names."""

    source: Path
    group: str
    compiler: Compiler | None = None  # if not the application's


def _sources(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    return sorted(file for file in visible if file.suffix in (".c", ".S", ".s"))


def _rtos(port: Port) -> tuple[list[_Unit], list[Path]]:
    """What a FreeRTOS application adds: sources, and folders of headers."""
    tree = kernel.tree()
    if port is Port.UPSTREAM:
        sources = [*_sources(tree / kernel.UPSTREAM_PORT), *_sources(paths.BOARD / "upstream")]
        folders = [
            paths.BOARD / "upstream",
            tree / kernel.UPSTREAM_PORT,
            tree / kernel.UPSTREAM_CHIP,
        ]
    else:
        sources, folders = _sources(paths.PORT), []
    # The board comes before the port, so that its weak handlers are the ones chosen.
    units = [_Unit(source, "board") for source in _sources(paths.BOARD / "rtos")]
    units += [_Unit(source, "port") for source in sources]
    units += [_Unit(tree / source, "kernel") for source in kernel.SOURCES]
    return units, [*folders, tree / "include", *services.folders()]


def target_flags(arch: str) -> tuple[str, ...]:
    if not re.fullmatch("rv32[ie]m?c?", arch):
        raise Refusal(f"--arch {arch}: Ibex runs rv32i or rv32e, with m and c if you like")
    abi = "ilp32e" if arch.startswith("rv32e") else "ilp32"
    # The older ISA text includes Zicsr. Naming it instead makes GCC 12 pick the wrong libraries.
    return (f"-march={arch}", f"-mabi={abi}", "-misa-spec=2.2")


def _code_flags(options: BuildOptions) -> tuple[str, ...]:
    target = target_flags(options.arch)
    # The upstream port keeps a 32-bit address in 64 bits.
    quiet = ["-Wno-int-to-pointer-cast"] if options.port is Port.UPSTREAM else []
    sections = ("-ffunction-sections", "-fdata-sections")
    return (*target, "-O2", "-g", "-Wall", *quiet, *sections, *options.cflags)


def _add_associations(app: Path, mirror: Path) -> None:
    """Where the application has no header of that name."""
    keys, header = app / associations.NAME, mirror / associations.HEADER
    if keys.exists() and not header.is_symlink():
        header.write_text(associations.header(associations.read(keys)))


def _build_folder(app: Path, scratch: str, options: BuildOptions) -> Firmware:
    config.check_names(options.defines)
    # As deep as the original, so that "../common.h" is not looked for among others' files.
    mirror = Path(scratch, *app.parts[1:])
    mirror.mkdir(parents=True, exist_ok=True)
    config.mirror(app, mirror, options.defines)
    units = [_Unit(source, "app") for source in _sources(mirror)]
    if not units:
        raise Refusal(f"{app} holds no .c or .S file")
    units += [_Unit(source, "board") for source in _sources(paths.BOARD)]

    folders = [mirror, app]
    has_rtos = (app / config.NAME).exists()
    if has_rtos:
        rtos_units, rtos_folders = _rtos(options.port)
        units += rtos_units
        folders += rtos_folders
    elif near := [f for f in app.iterdir() if f.name.lower() == config.NAME.lower()]:
        raise Refusal(f"{near[0]} must be named {config.NAME}")
    folders += [paths.PORT, paths.BOARD, paths.DEMO / "masked", memory_map.header_folder()]

    include_flags = [f"-I{folder}" for folder in folders]
    include_flags += [f"-D{macro}={value}" for macro, value in options.defines.items()]
    compiler = Compiler(_code_flags(options), tuple(include_flags), scratch)
    if has_rtos:
        macros = compiler.macros(mirror / config.NAME)
        config.check_names(macros)
        if macros.get("configSUPPORT_DYNAMIC_ALLOCATION", "").strip(" ()uU") == "0":
            units = [unit for unit in units if unit.source.name != "heap_4.c"]
        if "configUSE_ESP_STORE" in macros:
            _add_associations(app, mirror)
        for library in services.wanted(compiler, macros):
            units += [_Unit(source, "service", library.compiler) for source in library.sources]

    objects = in_parallel(
        lambda unit: (unit.compiler or compiler).compile(
            unit.source, f"{unit.source.name}.{unit.group}.o"
        ),
        units,
        options.jobs,
    )
    linked = compiler.link([product.path for product in objects], paths.BOARD / "link.ld")
    warnings = dict.fromkeys(product.warnings for product in [*objects, linked])
    return Firmware.load(linked.path, "".join(warnings))


def build(app: Path, options: BuildOptions) -> Firmware:
    """Build a folder, writing nothing into it, or load an ELF file."""
    if not app.exists():
        raise Refusal(f"{app}: no such file or folder")
    if app.is_dir():
        with tempfile.TemporaryDirectory(prefix="quietswitch-") as scratch:
            return _build_folder(app.resolve(), scratch, options)
    if options != BuildOptions(jobs=options.jobs):
        raise Refusal(f"{app} is already built: -D, --port, --arch and --cflag need a folder")
    return Firmware.load(app)
