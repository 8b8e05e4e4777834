"""One run with one debugger, from its arrival to the firmware's end."""

import select
import shlex
import socket
from collections.abc import Sequence
from contextlib import closing

from quietswitch import process
from quietswitch.debugger import connection, target
from quietswitch.debugger.connection import INTERRUPT, Connection, Gone
from quietswitch.debugger.session import Session
from quietswitch.debugger.structures import Kernel
from quietswitch.debugger.target import Target
from quietswitch.debugger.threads import Threads
from quietswitch.elf import Firmware
from quietswitch.errors import Status
from quietswitch.simulate import SATISFIED, Events
from quietswitch.terminal import say

_CONSOLE_BYTES = 256  # to a packet
_UNFINISHED = ("stuck", "limit", "starved")


def _accept(listener: socket.socket, firmware: Firmware) -> Connection:
    address = f"{connection.HOST}:{listener.getsockname()[1]}"
    command = ["gdb-multiarch", str(firmware.path), "-ex", f"target remote {address}"]
    say(f"Waiting at reset for GDB on {address}. Connect with:\n  {shlex.join(command)}")
    peer, _ = listener.accept()
    listener.close()  # A second debugger is refused, and does not hang.
    return Connection(peer)


def _await_event(gdb: Connection, simulator: Target) -> None:
    """While the core runs, GDB can only interrupt it, or go away."""
    while True:
        while (packet := gdb.take()) is not None:
            if packet == INTERRUPT:
                simulator.tell("halt")
        if simulator.has_event():
            return
        ready, _, _ = select.select([gdb.fileno(), simulator.fileno()], [], [])
        if gdb.fileno() not in ready:
            return
        gdb.fill()


def _pass_on(gdb: Connection, kind: str, numbers: list[int]) -> None:
    if kind == "output":
        for start in range(0, len(numbers), _CONSOLE_BYTES):
            gdb.send("O" + bytes(numbers[start : start + _CONSOLE_BYTES]).hex())
    elif kind == "exit":
        status = numbers[1]
        gdb.send(f"W{status % 256 or int(status != 0):02x}")
    elif kind == "power_cut":
        gdb.send("O" + f"[power cut in cycle {numbers[0]}]\n".encode().hex())
    elif kind in SATISFIED:
        gdb.send(f"W{Status.SUCCESS:02x}")
    elif kind in _UNFINISHED:
        gdb.send(f"W{Status.NO_VERDICT:02x}")


def serve(
    listener: socket.socket,
    command: process.Command,
    locks: Sequence[int],
    firmware: Firmware,
    kernel: Kernel | None,
) -> Events:
    """The simulator's events, but for those that concern the debugger alone."""
    with target.start(command, firmware.image, locks) as simulator:
        threads = Threads(simulator, firmware, kernel)
        with closing(_accept(listener, firmware)) as gdb:
            session = Session(gdb, simulator, threads, firmware.rv32e)
            try:
                while session.attached:
                    if session.waits:
                        _await_event(gdb, simulator)
                    if not (event := simulator.event()):
                        return
                    if event[0] == "stopped":
                        session.serve(simulator.stop(event[1]))
                    else:
                        _pass_on(gdb, *event)
                        session.attached = event[0] not in ("exit", *SATISFIED, *_UNFINISHED)
                        yield event
            except Gone:
                say("note: the debugger went away without detaching")
                simulator.tell("kill")  # It stops for this as it does for "halt".
        while event := simulator.event():
            if event[0] == "stopped":
                simulator.stop(event[1])
            else:
                yield event
