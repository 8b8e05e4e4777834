"""The two files in which a simulated device outlives a run. docs/soc.md has their formats."""

import fcntl
import os
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from quietswitch import files
from quietswitch.errors import Refusal
from quietswitch.memory_map import ADDRESSES

FORMAT = 1
ERASED = b"\xff" * ADDRESSES["QS_NVM_SIZE"]
VAULT_HEADER = struct.Struct("<12sI")

KEY_BYTES = ADDRESSES["QS_VAULT_SERIAL"] - ADDRESSES["QS_VAULT_KEY"]

_MAGIC = b"QuietSwitchV"
_VAULT_SIZE = ADDRESSES["QS_VAULT_SIZE"]
_IDENTITY_SIZE = ADDRESSES["QS_VAULT_DATA"] - ADDRESSES["QS_VAULT_BASE"]
_LOCK_SECONDS = 2


class Device(NamedTuple):
    """What the simulator needs of the files."""

    arguments: list[str]
    locks: list[int]  # descriptors


def vault_of(file: Path) -> Path:
    return Path(f"{file}.vault")


def key_of(file: Path) -> bytes:
    return vault_of(file).read_bytes()[VAULT_HEADER.size :][:KEY_BYTES]


def files_of(file: Path) -> list[Path]:
    return [file, vault_of(file)]


def _check_size(file: Path, size: int, what: str) -> None:
    if not file.is_file():
        raise Refusal(f"{file} is not a regular file")
    if (found := file.stat().st_size) != size:
        raise Refusal(f"{file} has {found:,} bytes, but {what} has {size:,}. It is left as it is.")


def _check_vault(vault: Path) -> None:
    if vault.is_file():
        with vault.open("rb") as stream:
            header = stream.read(VAULT_HEADER.size).ljust(VAULT_HEADER.size, b"\0")
        magic, version = VAULT_HEADER.unpack(header)
        if magic != _MAGIC or version == 0:
            raise Refusal(f"{vault} is not a device's vault. It is left as it is.")
        if version > FORMAT:
            raise Refusal(
                f"{vault} is of a later format, {version}, than this QuietSwitch reads, {FORMAT}. "
                "It is left as it is."
            )
    _check_size(vault, VAULT_HEADER.size + _VAULT_SIZE, "a device's vault")


def _publish_unless_there(draft: Path, target: Path) -> None:
    try:
        os.link(draft, target)
    except OSError:  # The other run was first, or this file system has no hard links.
        if not target.exists():
            draft.rename(target)


def _create(file: Path, data: bytes, mode: int) -> None:
    """Whole or not at all, and never over what another run has just created."""
    with files.naming(file), files.draft_of(file, _publish_unless_there) as draft:
        draft.touch(mode)
        draft.write_bytes(data)


def _prepare(file: Path, vault: Path) -> None:
    if vault.exists():
        _check_vault(vault)
    if file.exists():
        _check_size(file, len(ERASED), "the device's non-volatile memory")
        if not vault.exists() and file.read_bytes() != ERASED:
            raise Refusal(
                f"{file} is another device's, or {vault} is missing. Bring that file along, or "
                "name a new file for a new device."
            )
    else:
        _create(file, ERASED, 0o666)
    if not vault.exists():
        content = os.urandom(_IDENTITY_SIZE).ljust(_VAULT_SIZE, b"\0")
        _create(vault, VAULT_HEADER.pack(_MAGIC, FORMAT) + content, 0o600)


def _lock(stream: IO[bytes], file: Path) -> None:
    """The simulator of a run that was killed lives on for a moment, so this waits a little."""
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        with suppress(BlockingIOError):
            return fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if time.monotonic() > deadline:
            raise Refusal(f"another run is using {file}")
        time.sleep(0.02)


@contextmanager
def opened(file: Path | None) -> Iterator[Device]:
    """Check the files, or make a new device's, and keep other runs away from them."""
    if file is None:
        yield Device([], [])
        return
    vault = vault_of(file)
    _prepare(file, vault)
    # Both, since a link can give either file a second partner.
    with file.open("r+b") as memory, vault.open("r+b") as secrets:
        _lock(memory, file)
        _lock(secrets, vault)
        arguments = [f"nvm={file}", f"vault={vault}", f"vault_offset={VAULT_HEADER.size}"]
        yield Device(arguments, [memory.fileno(), secrets.fileno()])
