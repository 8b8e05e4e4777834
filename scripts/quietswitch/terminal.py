"""Messages and progress, on standard error: standard output belongs to results."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

import typer

Item = TypeVar("Item")
Result = TypeVar("Result")


def say(text: str) -> None:
    from quietswitch.consoles import messages

    messages.print(text)


def print_now(text: str) -> None:
    """A result, on standard output."""
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        # End as other programs do before `| head`: status 1 would blame the firmware.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(128 + signal.SIGPIPE) from None


@contextmanager
def console_aside() -> Iterator[Callable[[str], None]]:
    """Yields a function that shows the firmware's output among the messages. Ends its last line."""
    last = "\n"

    def show(text: str) -> None:
        nonlocal last
        sys.stderr.write(text)
        last = text or last

    try:
        yield show
    finally:
        if not last.endswith("\n"):
            sys.stderr.write("\n")


@contextmanager
def saying_if_interrupted() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted. No file is left half written.")
        raise


@contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar on a terminal while the block runs. Yields a function to report the count done."""
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    from quietswitch.consoles import messages, results

    count = "{task.completed:,}" + ("/{task.total:,}" if total else "")
    with Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn(count),
        TimeElapsedColumn(),
        console=messages,
        transient=True,
        disable=not messages.is_terminal,
        redirect_stdout=results.is_terminal,
    ) as display:
        task = display.add_task(title, total=total)
        yield lambda done: display.update(task, completed=done)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], jobs: int, title: str | None = None
) -> list[Result]:
    """Apply `work` to each item on `jobs` threads, with a progress bar if there is a title."""
    pool = ThreadPoolExecutor(jobs)
    try:
        futures = [pool.submit(work, item) for item in items]
        if title:
            with progress(title, len(futures)) as report:
                for done, future in enumerate(as_completed(futures), 1):
                    future.result()
                    report(done)
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
