"""Firmware as an ELF file: its image in RAM, its symbols, its settings and its source lines."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from quietswitch import process, toolchain
from quietswitch.errors import Refusal
from quietswitch.memory_map import RAM_BASE, RAM_SIZE, RESET_ADDRESS

if TYPE_CHECKING:  # pyelftools is slow to import, and `--help` does without it.
    from elftools.dwarf.die import DIE
    from elftools.elf.elffile import ELFFile

_LARGEST_FILE = 256 << 20
_RAM = f"{RAM_SIZE >> 10} KiB at {RAM_BASE:#x}"


@dataclass(frozen=True)
class Symbol:
    address: int
    size: int


@dataclass(frozen=True)
class Location:
    """A place in the firmware, with as much as its debug information tells."""

    address: int
    function: str | None = None
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}" if self.line else f"{self.address:#x}"
        return f"{self.function} ({where})" if self.function else where


class _Unfit(Exception):
    """Why a file cannot run, worded to follow its name."""


def _check_kind(elf: "ELFFile") -> None:
    from elftools.elf.constants import E_FLAGS

    if elf["e_machine"] != "EM_RISCV" or elf.elfclass != 32:
        raise _Unfit(f"is for {elf.elfclass}-bit {elf.get_machine_arch()}, not RV32")
    if not elf.little_endian:
        raise _Unfit("is big-endian, which Ibex is not")
    if elf["e_type"] != "ET_EXEC":
        raise _Unfit("is not a linked executable")
    if elf["e_flags"] & E_FLAGS.EF_RISCV_FLOAT_ABI:
        raise _Unfit("needs floating-point registers, which Ibex lacks")


def _image(elf: "ELFFile", file: bytes) -> bytes:
    image = bytearray()
    for segment in elf.iter_segments("PT_LOAD"):
        data = file[segment["p_offset"] : segment["p_offset"] + segment["p_filesz"]]
        if len(data) < segment["p_filesz"]:
            raise _Unfit("is cut short")
        start, size = segment["p_paddr"], segment["p_memsz"]
        # A linker may map the file's own headers just below the first section.
        if segment["p_offset"] == 0 and start < RAM_BASE < start + size:
            data, size, start = data[RAM_BASE - start :], start + size - RAM_BASE, RAM_BASE
        if (size or data) and not RAM_BASE <= start <= RAM_BASE + RAM_SIZE - max(size, len(data)):
            raise _Unfit(f"does not fit RAM ({_RAM}): it has {size:,} bytes at {start:#x}")
        if data:
            offset = start - RAM_BASE
            image = image.ljust(offset, b"\0")
            image[offset : offset + len(data)] = data
    if len(image) <= RESET_ADDRESS - RAM_BASE:
        raise _Unfit(f"has no code at {RESET_ADDRESS:#x}, where Ibex starts")
    return bytes(image)


def _check_start(elf: "ELFFile", image: bytes) -> None:
    first = int.from_bytes(image[RESET_ADDRESS - RAM_BASE :][:2], "little")
    is_jump = first & 0x7F == 0x6F or first & 0xE003 == 0xA001
    if elf["e_entry"] != RESET_ADDRESS and not is_jump:
        raise _Unfit(
            f"starts at {elf['e_entry']:#x}, but Ibex starts at {RESET_ADDRESS:#x}: "
            "link the start-up code there, or a jump to it"
        )


def _settings(elf: "ELFFile", file: bytes, section_name: str) -> dict[str, str]:
    section = elf.get_section_by_name(section_name)
    recorded = file[section["sh_offset"] :][: section["sh_size"]] if section else b""
    lines = recorded.decode(errors="replace").splitlines()
    return {name: value for name, _, value in (line.partition("=") for line in lines)}


def _name(entry: "DIE") -> str:
    name = entry.attributes.get("DW_AT_name")
    return name.value.decode(errors="replace") if name else ""


@dataclass(frozen=True)
class Firmware:
    path: Path
    image: bytes  # RAM from its base
    rv32e: bool
    symbols: dict[str, Symbol]
    settings: dict[str, str]  # what the port recorded; empty without the port
    warnings: str = ""
    esp_settings: dict[str, str] = field(default_factory=dict)  # likewise, of the ESP store

    @property
    def sends_frames(self) -> bool:
        return self.esp_settings.get("configESP_WIRE") == "esp6LOWPAN"

    @staticmethod
    def load(path: Path, warnings: str = "") -> "Firmware":
        from elftools.elf.constants import E_FLAGS
        from elftools.elf.elffile import ELFFile
        from elftools.elf.sections import SymbolTableSection

        if not path.is_file() or path.stat().st_size > _LARGEST_FILE:
            raise Refusal(f"{path} is not an ELF file of at most {_LARGEST_FILE >> 20} MiB")
        data = path.read_bytes()
        if not data.startswith(b"\x7fELF"):
            raise Refusal(f"{path} is not an ELF file. Give an RV32 ELF, or a folder of sources.")
        try:
            elf = ELFFile(io.BytesIO(data))
            _check_kind(elf)
            image = _image(elf, data)
            _check_start(elf, image)
            symbols = {
                symbol.name: Symbol(symbol["st_value"], symbol["st_size"])
                for section in elf.iter_sections()
                if isinstance(section, SymbolTableSection)
                for symbol in section.iter_symbols()
            }
            settings = _settings(elf, data, ".quietswitch")
            esp_settings = _settings(elf, data, ".quietswitch_esp")
        except _Unfit as error:
            raise Refusal(f"{path} {error}") from error
        except Exception as error:  # On a damaged file, pyelftools raises nearly every kind.
            raise Refusal(f"{path} is cut short or damaged") from error
        rv32e = bool(elf["e_flags"] & E_FLAGS.EF_RISCV_RVE)
        return Firmware(path, image, rv32e, symbols, settings, warnings, esp_settings)

    def symbols_named(self, name: str) -> list[Symbol]:
        """Link-time optimisation may add a suffix to a static name, as in name.lto_priv.0."""
        if name in self.symbols:
            return [self.symbols[name]]
        return [each for key, each in self.symbols.items() if key.startswith(f"{name}.lto_priv.")]

    def string_at(self, address: int) -> str:
        if address < RAM_BASE:
            return ""
        return self.image[address - RAM_BASE :].partition(b"\0")[0].decode(errors="replace")

    def name_of(self, address: int) -> str | None:
        """The variable or function that holds this address, as `name` or `name+4`."""
        below = [(s.address, s.size, name) for name, s in self.symbols.items() if name[:1] != "$"]
        holding = [entry for entry in below if entry[0] <= address < entry[0] + entry[1]]
        # A label in assembly has no size, and reaches up to the next symbol.
        nearest = max((entry for entry in below if entry[0] <= address and entry[2]), default=None)
        if not holding and nearest and nearest[1] == 0 and not nearest[2].startswith("_"):
            holding = [nearest]
        if not holding or address < RAM_BASE:
            return None
        start, _, name = max(holding)
        # GCC numbers a function's static variables.
        return re.sub(r"\.\d+$", "", name) + (f"+{address - start}" if address > start else "")

    def offset_of(self, structure: str, member: str) -> int | None:
        """In one of the kernel's structures, if the debug information tells."""
        from elftools.elf.elffile import ELFFile

        with self.path.open("rb") as file, suppress(Exception):  # It may be damaged in any way.
            for unit in ELFFile(file).get_dwarf_info().iter_CUs():
                top = unit.get_top_DIE()
                kinds = top.iter_children() if _name(top).endswith("tasks.c") else ()
                members = (m for k in kinds if _name(k) == structure for m in k.iter_children())
                for each in members:
                    if _name(each) == member:
                        return int(each.attributes["DW_AT_data_member_location"].value)
        return None

    def disassembly(self) -> dict[int, str]:
        tools = toolchain.cross_compiler()
        command = [tools.prefix + "objdump", "-d", "--no-show-raw-insn", str(self.path)]
        listing = process.attempt(command, env=tools.env).stdout
        lines = re.findall(r"^ +([0-9a-f]+):\t([^#\n]*)", listing, re.MULTILINE)
        return {int(address, 16): " ".join(text.split()) for address, text in lines}

    def locate(self, addresses: Iterable[int]) -> list[Location]:
        """The innermost function and the line at each address; for a mark, its caller's."""
        wanted = list(addresses)
        if not wanted:
            return []
        tools = toolchain.cross_compiler()
        command = [tools.prefix + "addr2line", "-afi", "-e", str(self.path), *map(hex, wanted)]
        listing = process.attempt(command, env=tools.env).stdout
        blocks = re.split(r"^0x[0-9a-f]+\n", listing, flags=re.MULTILINE)[1:]
        if len(blocks) != len(wanted):
            return [Location(address) for address in wanted]
        found = []
        for address, block in zip(wanted, blocks, strict=True):
            lines = block.splitlines()
            frames = list(zip(lines[::2], lines[1::2], strict=False)) or [("??", "")]
            function, place = next((f for f in frames if "sca_probe.h:" not in f[1]), frames[0])
            file, _, line = place.partition(" (discriminator")[0].rpartition(":")
            known = line.isdigit() and int(line) > 0
            name = None if function == "??" else function
            found.append(Location(address, name, *((file, int(line)) if known else (None, None))))
        return found
