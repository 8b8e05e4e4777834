"""The files in which a command leaves its verdict. None outlives the start of the next run."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from quietswitch import files, records
from quietswitch.errors import Refusal, Status
from quietswitch.junit import Case, document


@dataclass(frozen=True)
class Outputs:
    command: str
    subject: Path
    json: Path | None
    junit: Path | None
    html: Path | None
    pcap: Path | None = None
    started: float = field(default_factory=time.monotonic)

    def write(self, record: records.Record, case: Case) -> None:
        if self.json:
            records.write_json(self.json, record)
        self._write_junit(case)

    def _write_junit(self, case: Case) -> None:
        if self.junit:
            seconds = time.monotonic() - self.started
            files.write_bytes(self.junit, document(self.command, str(self.subject), case, seconds))

    def write_error(self, kind: str, message: str) -> None:
        self._write_junit(Case(Status.NO_VERDICT, kind, message))


def check_distinct(others: Iterable[Path | None], outputs: Iterable[Path | None]) -> None:
    """No result may go over another, or over one of the `others` that the command names."""
    taken = {files.resolved(file) for file in others if file}
    for file in filter(None, outputs):
        if files.resolved(file) in taken:
            raise Refusal(f"{file} is named twice; each result needs a file of its own")
        if file.is_file() or not file.exists():
            taken.add(files.resolved(file))


def _pinned(file: Path | None) -> Path | None:
    """A link such as /dev/stdout no longer leads to its file once that has been replaced."""
    return file.resolve() if file and file.is_symlink() and file.is_file() else file


@contextmanager
def renewed(
    command: str,
    inputs: list[Path],
    json: Path | None,
    junit: Path | None,
    html: Path | None = None,
    pcap: Path | None = None,
) -> Iterator[Outputs]:
    """Remove older results, and keep the JUnit report an error until the block writes a verdict.

    The first input names the test case.
    """
    check_distinct(inputs, (json, junit, html, pcap))
    files.check_writable(junit)
    outputs = Outputs(
        command, inputs[0], _pinned(json), _pinned(junit), _pinned(html), _pinned(pcap)
    )
    # Now, since a process that is killed gets no last word. A pipe can take only one report.
    if junit and (junit.is_file() or not junit.exists()):
        outputs.write_error("unfinished", "the command was stopped, or is still running")
    try:
        for file in (outputs.json, outputs.html, outputs.pcap):
            if file and file.is_file():
                files.check_writable(file)
                with files.naming(file):
                    file.unlink()
        files.check_writable(json, html, pcap)
        files.check_links(*inputs)
        yield outputs
    except (Refusal, OSError) as error:
        with suppress(Refusal):  # The first error is the one to tell.
            outputs.write_error("bad input", str(error))
        raise
