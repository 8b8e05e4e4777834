"""Traces and their inputs as files for other tools, written batch by batch."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quietswitch import files, outputs
from quietswitch.errors import Refusal
from quietswitch.power.batches import Recipe, Traces

Records = NDArray[np.void]
Writer = Callable[[Records], None]

_MOST_TRS_INPUT_BYTES = 0xFFFF


def _record_type(recipe: Recipe) -> np.dtype[np.void]:
    """One trace. An input field is left out if the firmware marks nothing of its kind."""
    secrets = {each.label: each.size for each in recipe.marked if each.field == "shares"}
    sizes = {"secrets": sum(secrets.values())}
    for each in recipe.marked:
        sizes[each.field] = sizes.get(each.field, 0) + each.size
    fields: list[Any] = [("samples", "<i2", (recipe.cycles,)), ("group", "u1")]
    fields += [(name, "u1", (size,)) for name, size in sizes.items()]
    if units := recipe.samples_per_cycle - 1:
        fields.append(("units", "<i2", (units, recipe.cycles)))
    return np.dtype(fields)


def records_of(recipe: Recipe, traces: Traces) -> Records:
    records = np.empty(len(traces.lanes), _record_type(recipe))
    samples = traces.samples.T[traces.lanes]
    columns = {"samples": samples[:, 0], "units": samples[:, 1:], "group": traces.groups}
    for name in records.dtype.names or ():
        records[name] = (columns | traces.inputs)[name]
    return records


@contextmanager
def _npy(draft: Path, kind: np.dtype[np.void]) -> Iterator[Writer]:
    count = 0

    def write(records: Records) -> None:
        nonlocal count
        file.write(records.tobytes())
        count += len(records)

    def write_header() -> None:
        # NumPy pads a header so that the count can grow in place.
        header = {"descr": kind.descr, "fortran_order": False, "shape": (count,)}
        file.seek(0)
        np.lib.format.write_array_header_1_0(file, header)

    file = draft.open("wb")
    try:
        write_header()
        yield write
        write_header()
        file.close()
    finally:
        with suppress(OSError):
            file.close()


@contextmanager
def _trs(draft: Path, kind: np.dtype[np.void]) -> Iterator[Writer]:
    import trsfile
    from trsfile.parametermap import TraceParameterMap
    from trsfile.traceparameter import ByteArrayParameter

    inputs = [name for name in kind.names or () if name not in ("samples", "units")]

    def trace(record: np.void) -> trsfile.Trace:
        parameters = TraceParameterMap()
        for name in inputs:
            parameters[name.upper()] = ByteArrayParameter(record[name].tobytes())
        return trsfile.Trace(trsfile.SampleCoding.SHORT, record["samples"], parameters, title="")

    headers = {trsfile.Header.LABEL_X: "cycle", trsfile.Header.LABEL_Y: "toggles"}
    # A full disk would end a write through a memory map with a signal.
    file = trsfile.trs_open(draft, "w", headers=headers, use_mmap=False)
    try:
        yield lambda records: file.extend(list(map(trace, records)))
        file.close()
    finally:
        with suppress(OSError):
            file.engine.file_handle.close()


_FORMATS = {".npy": _npy, ".trs": _trs}


def check(targets: Sequence[Path], by_unit: bool, beside: Sequence[Path | None] = ()) -> None:
    """`beside` are the other files that the command names."""
    files.check_writable(*targets)
    outputs.check_distinct(beside, targets)
    for file in targets:
        if file.suffix.lower() not in _FORMATS or (file.exists() and not file.is_file()):
            raise Refusal(
                f"--export {file}: give a file whose name ends in {' or '.join(_FORMATS)}"
            )
        if by_unit and file.suffix.lower() == ".trs":
            raise Refusal(f"--export {file}: a .trs file has no place for --by-unit; use .npy")


@contextmanager
def writing(targets: Sequence[Path], recipe: Recipe) -> Iterator[Callable[[Traces], None]]:
    kind = _record_type(recipe)
    for file in targets:
        needed, free = recipe.traces * kind.itemsize, shutil.disk_usage(file.resolve().parent).free
        if needed > free:
            raise Refusal(
                f"cannot write to {file}: the traces take {needed / 1e6:,.0f} MB, and the disk has "
                f"{free / 1e6:,.0f} MB free"
            )
        input_bytes = kind.itemsize - kind["samples"].itemsize
        if file.suffix.lower() == ".trs" and input_bytes > _MOST_TRS_INPUT_BYTES:
            raise Refusal(f"--export {file}: a .trs file holds 64 KiB of inputs a trace; use .npy")

    with ExitStack() as stack:
        writers = {}
        for file in targets:
            draft = stack.enter_context(files.draft_of(file))
            stack.enter_context(files.naming(file))
            writers[file] = stack.enter_context(_FORMATS[file.suffix.lower()](draft, kind))

        def write(traces: Traces) -> None:
            records = records_of(recipe, traces)
            for file, writer in writers.items():
                with files.naming(file):
                    writer(records)

        yield write
