"""A file is written whole or not at all."""

import errno
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from quietswitch.errors import Refusal


def resolved(file: Path) -> Path:
    """As Path.resolve, which before Python 3.13 crashes on a loop of links."""
    return Path(os.path.realpath(file))


def check_links(*files: Path | None) -> None:
    """Refuse a loop of links, which would otherwise pass for a file that is not there yet."""
    for file in filter(None, files):
        for each in (file, resolved(file)):  # The second for such as absent/../loop.
            try:
                each.stat()
            except OSError as error:
                if error.errno == errno.ELOOP:
                    raise Refusal(f"{file}: {error.strerror}") from None


def check_writable(*files: Path | None) -> None:
    """Refuse now what would otherwise fail after the work is done."""
    check_links(*files)
    taken = set()
    for file in filter(None, files):
        if resolved(file) in taken and not file.is_char_device():
            raise Refusal(f"{file} is named for two results")
        taken.add(resolved(file))
        target = file if file.exists() else file.parent
        if file.is_dir() or not file.parent.is_dir() or not os.access(target, os.W_OK):
            raise Refusal(f"cannot write to {file}")


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """An error in writing does not say which file it was."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"cannot write to {file}: {error.strerror or 'the disk is full'}") from None


@contextmanager
def draft_of(file: Path, publish: Callable[[Path, Path], object] = Path.replace) -> Iterator[Path]:
    """A place to write, which `publish` makes into `file` if the block gets to its end."""
    check_links(file)
    target = resolved(file)
    draft = target.with_name(f".{target.name}.{threading.get_native_id()}")
    try:
        yield draft
        publish(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def write_bytes(file: Path, data: bytes) -> None:
    with naming(file):
        if file.exists() and not file.is_file():  # such as /dev/stdout
            file.write_bytes(data)
            return
        with draft_of(file) as draft:
            draft.write_bytes(data)
