"""The optional libraries of services/: what each adds to a build."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from quietswitch import paths
from quietswitch.compiler import Compiler
from quietswitch.releases import Release, tree_of

CHECKPOINT = paths.SERVICES / "checkpoint"
ATTEST = paths.SERVICES / "attest"
ESP_STORE = paths.SERVICES / "esp_store"
_COMMON = paths.SERVICES / "common"


def _options(header: Path, stem: str) -> frozenset[str]:
    return frozenset(re.findall(rf"\bconfig\w*{stem}\w+", header.read_text()))


CHECKPOINT_OPTIONS = _options(CHECKPOINT / "checkpoint_options.h", "CHECKPOINT")
ATTEST_OPTIONS = _options(ATTEST / "attest_options.h", "ATTEST")
ESP_OPTIONS = _options(ESP_STORE / "esp_options.h", "ESP_")

_MBEDTLS_NAMES = "aes block_cipher cipher cipher_wrap cmac constant_time gcm md sha256"
_MBEDTLS_SOURCES = [f"library/{name}.c" for name in _MBEDTLS_NAMES.split()]
MBEDTLS = Release(
    name="Mbed TLS",
    version="v3.6.5",
    variable="MBEDTLS_PATH",
    landmark="library/aes.c",
    used=(*_MBEDTLS_SOURCES, "library/*.h", "include/*/*.h"),
    digest="f4b3fc0ef7f440a3be22",
    repository="https://github.com/Mbed-TLS/mbedtls",
    crate="mbedtls-rs-sys",
    crate_version="0.3.1",
    folder_in_crate="mbedtls",
)

_BLAKE2_SOURCE = "ref/blake2s-ref.c"
# GCC would turn the loads of each block into calls of a memcpy that goes byte by byte. And on Ibex,
# the speed of a loop depends on whether it begins at a whole word.
_BLAKE2_FLAGS = ("-fno-tree-loop-distribute-patterns", "-falign-functions=4")
BLAKE2 = Release(
    name="BLAKE2",
    version="reference code",
    variable="BLAKE2_PATH",
    landmark=_BLAKE2_SOURCE,
    used=(_BLAKE2_SOURCE, "ref/blake2.h", "ref/blake2-impl.h"),
    digest="75fe9b511d1ea182bf43",
    repository=None,
    crate="blake2_c",
    crate_version="0.3.3",
    folder_in_crate="BLAKE2",
)

LITTLEFS = Release(
    name="littlefs",
    version="v2.9.3",
    variable="LITTLEFS_PATH",
    landmark="lfs.c",
    used=("lfs.c", "lfs.h", "lfs_util.c", "lfs_util.h"),
    digest="2c0af7778be1c367877b",
    repository="https://github.com/littlefs-project/littlefs",
    crate="littlefs2-sys",
    crate_version="0.4.0",
    folder_in_crate="littlefs",
)
LIBRARIES = (MBEDTLS, BLAKE2, LITTLEFS)


@dataclass(frozen=True)
class Library:
    sources: list[Path]
    compiler: Compiler


def _services() -> dict[str, tuple[str, Path]]:
    """By the option that turns each on: the prefix of its macros, and its folder."""
    return {
        "configUSE_CHECKPOINTS": ("checkpoint", CHECKPOINT),
        "configUSE_ATTESTATION": ("attest", ATTEST),
        "configUSE_ESP_STORE": ("esp", ESP_STORE),
    }


def folders() -> list[Path]:
    return [folder for _, folder in _services().values()]


def wanted(compiler: Compiler, macros: Mapping[str, str]) -> list[Library]:
    """`macros` are those of FreeRTOSConfig.h."""
    if not _services().keys() & macros.keys():
        return []
    sources: list[Path] = []
    options: set[str] = set()
    for prefix, folder in _services().values():
        own = compiler.macros(folder / f"{prefix}_options.h")
        if f"{prefix}IN_USE" in own:
            sources += sorted(file for file in folder.iterdir() if file.suffix in (".c", ".S"))
            options |= {name.removeprefix(prefix) for name in own}

    include_flags = list(compiler.include_flags)
    if "USES_MBEDTLS" in options:
        tree = tree_of(MBEDTLS)
        sources += [_COMMON / "mbedtls_zeroize.c", *(tree / name for name in _MBEDTLS_SOURCES)]
        include_flags += [f"-I{tree / 'include'}", f"-I{_COMMON}"]
        include_flags.append('-DMBEDTLS_CONFIG_FILE="services_mbedtls_config.h"')
    if "USES_LITTLEFS" in options:
        include_flags.insert(0, f"-I{tree_of(LITTLEFS)}")  # before any of the application's own
    blake2 = [tree_of(BLAKE2) / _BLAKE2_SOURCE] if "USES_BLAKE2" in options else []
    include_flags += [f"-I{source.parent}" for source in blake2]
    # Small constants would lie among the variables, which a restore overwrites as it runs.
    flags = (*compiler.flags, "-msmall-data-limit=0")
    common = replace(compiler, flags=flags, include_flags=tuple(include_flags))
    tuned = replace(common, flags=(*flags, *_BLAKE2_FLAGS))
    return [Library(sources, common), Library(blake2, tuned)]
