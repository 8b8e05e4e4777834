"""Compiling and linking for the SoC. Each product is cached under what went into it."""

import codecs
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache as remembered
from pathlib import Path

from quietswitch import cache, process, toolchain
from quietswitch.errors import Refusal

# Line markers with no text after them. A header that holds only macros, FreeRTOSConfig.h above all,
# thus shapes an object only through the macros that are used, and configurations share objects.
_IDLE_MARKERS = re.compile(r'^(?:# \d+ ".*\n\s*)+(?=^# \d+ ")', re.MULTILINE)
_PORT_ERROR = re.compile(r'error: #error "QuietSwitch: (.*)"')
_PORT_MESSAGE = re.compile(r".*#pragma message: QuietSwitch: (.*).\n(?: .*\n)*")

# Causes that the tools' own messages show but do not name.
_INVISIBLE = {
    r"\xa0|<U\+00A0>": "a line above has a no-break space (U+00A0); type a plain one",
    r"\ufeff": "the assembler's .include takes no byte-order mark; #include does",
}


@dataclass(frozen=True)
class Product:
    path: Path
    warnings: str


def _is_utf_16(file: Path) -> bool:
    """GCC answers such a file with pages of errors, or with a setting that seems to be missing."""
    with suppress(OSError, ValueError):
        return file.read_bytes().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return False


@remembered
def _version() -> str:
    gcc = toolchain.cross_compiler()
    return process.output([*gcc.gcc, "--version"], env=gcc.env)


@dataclass(frozen=True)
class Compiler:
    """Code-generation `flags` are part of a product's name. `include_flags` only act through the
    preprocessed text. `scratch` is left out of the paths in messages and debug information."""

    flags: tuple[str, ...]
    include_flags: tuple[str, ...] = ()
    scratch: str = ""

    def _shown(self, text: str) -> str:
        return text.replace(self.scratch, "")

    def _run(self, arguments: process.Command, what: str) -> tuple[str, str]:
        gcc = toolchain.cross_compiler()
        prefix_maps = ("-ffile-prefix-map", "-Wa,--debug-prefix-map")
        renaming = [f"{flag}={self.scratch}=" for flag in prefix_maps if self.scratch]
        command = [*gcc.gcc, *self.flags, *self.include_flags, *renaming, *arguments]
        done = process.attempt(command, env=gcc.env)
        if done.returncode:
            for file in dict.fromkeys(re.findall(r"^(/.+?):\d+:", done.stderr, re.MULTILINE)):
                if _is_utf_16(Path(file)):
                    raise Refusal(f"{self._shown(file)} is UTF-16; save it as UTF-8")
            # The port's checks of the configuration say it all in their own text.
            if refused := _PORT_ERROR.search(done.stderr):
                raise Refusal(f"FreeRTOSConfig.h: {refused[1]}")
            if "undefined reference to `main'" in done.stderr:
                raise Refusal("the application has no main function")
            if "fatal error: esp_sa.h: No such file" in done.stderr:
                raise Refusal(
                    "esp_sa.h is made from the application's file esp_sa, if it has one and sets "
                    "configUSE_ESP_STORE to 1"
                )
            if overflow := re.search(r"region `RAM' overflowed by (\d+) bytes", done.stderr):
                raise Refusal(f"the application does not fit RAM, by {int(overflow[1]):,} bytes")
            notes = [f"note: {n}" for sign, n in _INVISIBLE.items() if re.search(sign, done.stderr)]
            raise Refusal(self._shown("\n".join([f"{what}:", done.stderr.rstrip(), *notes])))
        return self._shown(done.stdout), self._shown(_PORT_MESSAGE.sub(r"note: \1\n", done.stderr))

    def _preprocess(self, source: Path, *flags: str) -> tuple[str, str]:
        arguments: process.Command = ["-E", "-fno-working-directory", *flags, source]
        return self._run(arguments, f"{source} does not compile")

    def preprocess(self, source: Path, *flags: str) -> str:
        return self._preprocess(source, *flags)[0]

    def macros(self, header: Path) -> dict[str, str]:
        listing = self.preprocess(header, "-dM")
        return dict(re.findall(r"^#define (\w+)(.*)", listing, re.MULTILINE))

    def _product(self, key: list[str], name: str, arguments: process.Command, what: str) -> Product:
        def make(folder: Path) -> None:
            _, warnings = self._run([*arguments, "-o", folder / name], what)
            (folder / "warnings").write_bytes(os.fsencode(warnings))

        folder = cache.ensure(
            f"objects/{cache.digest([_version(), *self.flags, name, *key])}", make
        )
        return Product(folder / name, os.fsdecode((folder / "warnings").read_bytes()))

    def compile(self, source: Path, name: str) -> Product:
        if source.suffix == ".s":  # GCC does not preprocess these.
            text, warnings = source.read_text("utf-8-sig", "surrogateescape"), ""
        else:
            text, warnings = self._preprocess(source)
        # The assembler reads these itself, after the preprocessor.
        included = re.findall(r'\.inc(?:lude|bin)\s+\\?"([^"\\]+)', text)
        folders = [Path(flag[2:]) for flag in self.include_flags if flag.startswith("-I")]
        files = [folder / file for file in included for folder in folders]
        key = [self._shown(str(source)), _IDLE_MARKERS.sub("", text), warnings]
        key.append(cache.digest(file for file in files if file.is_file()))
        what = f"{source} does not compile"
        if source.suffix != ".s":
            return self._product(key, name, ["-c", source], what)
        # The assembler knows no byte-order mark and only one line end, so it gets the text as read.
        quoted = re.sub(r'["\\]', r"\\\g<0>", self._shown(str(source)))
        plain = f'# 1 "{quoted}"\n{text}\n'.encode(errors="surrogateescape")
        folder = cache.ensure(
            f"scripts/{cache.digest([plain])}", lambda new: (new / "plain.s").write_bytes(plain)
        )
        return self._product(key, name, ["-c", folder / "plain.s"], what)

    def link(self, objects: list[Path], script: Path) -> Product:
        # An application's -D LENGTH=16 must not reach the script's keywords.
        folders = tuple(flag for flag in self.include_flags if flag.startswith("-I"))
        text = Compiler((), folders).preprocess(script, "-P", "-x", "c")
        folder = cache.ensure(
            f"scripts/{cache.digest([text])}", lambda folder: (folder / "link.ld").write_text(text)
        )
        arguments: process.Command = ["-nostartfiles", "-T", folder / "link.ld", *objects]
        key = [str(argument) for argument in arguments]
        return self._product(key, "firmware.elf", arguments, "the application does not link")
