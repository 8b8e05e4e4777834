"""Challenges that tell the firmware how to write meanwhile, and the simulator's record of it."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from quietswitch.attestation.messages import Answer, Challenge, Region
from quietswitch.memory_map import ADDRESSES, RAM_BASE
from quietswitch.simulate import Packet
from support import FIRMWARE, build_app, passes

ATTESTED = FIRMWARE / "attested"
BLOCK, BLOCKS = 128, 5
WORDS = BLOCK // 4
KEY = bytes(32)  # of a run without files


class Who(IntEnum):
    TASK = 0
    HANDLER = 1
    CRITICAL = 2
    SUSPENDED = 3
    IDLE = 4
    WILD = 5


class Order(NamedTuple):
    """Write two words, `delay` cycles into the answer, or `times` over after so many `blocks`."""

    words: tuple[int, int] = (0, 0)
    blocks: int = 0
    delay: int = 0
    who: Who = Who.TASK
    times: int = 1
    hogs: bool = False

    def __bytes__(self):
        fields = (self.delay, self.blocks, self.who, self.times, self.hogs, *self.words)
        return struct.pack("<I6B16s6x", *fields, b"this is an order")


def build(mechanism, strategy=None, **defines):
    return build_app(
        ATTESTED, strategy, {"configATTEST_MECHANISM": f"attest{mechanism}", **defines}
    )


built = cache(build)


@dataclass
class Exchange:
    """One challenge, its answer, and what the bus showed from the one to the next challenge."""

    challenge: Challenge
    answer: Answer
    asked: int  # cycle
    answered: int
    arena: int
    before: bytes
    stores: list  # that landed in the arena
    refused: list
    reads: list  # of the arena, in the last attempt

    def memory(self, cycle):
        """Of the regions, as that cycle found it."""
        data = bytearray(self.before)
        for store in self.stores:
            if store.cycle < cycle:
                struct.pack_into("<I", data, store.address - self.arena, store.written)
        parts = (data[each.start - self.arena :][: each.size] for each in self.challenge.regions)
        return b"".join(parts)

    def matches(self, cycle):
        return self.answer.matches(KEY, self.challenge, self.memory(cycle))

    def _states(self, first, last):
        return [first, *(store.cycle + 1 for store in self.stores if first <= store.cycle < last)]

    def matches_throughout(self, first, last):
        return all(map(self.matches, self._states(first, last)))

    def matches_within(self, first, last):
        return any(map(self.matches, self._states(first, last)))


def exchanges(firmware, orders, spans=((0, BLOCK * BLOCKS),), **options):
    """Also returns the run. `spans` are the regions, within the arena."""
    arena = firmware.symbols["ulArena"].address
    regions = tuple(Region(arena + offset, size) for offset, size in spans)
    challenges = [Challenge(bytes(order), regions) for order in [*orders, Order()]]
    packets = tuple(Packet(0, bytes(challenge)) for challenge in challenges)
    run = passes(firmware, packets=packets, max_packets=len(packets), record_bus=True, **options)

    setting_up, taking = ADDRESSES["QS_LOCK_SIZE"], ADDRESSES["QS_LINK_RECEIVED"]
    inside = range(arena, arena + BLOCK * BLOCKS)
    seen = [a for a in run.accesses if a.address in inside or a.address == setting_up]
    taken = [a.cycle for a in run.accesses if a.address == taking and a.is_store]
    memory, found = bytearray(firmware.image[arena - RAM_BASE :][: len(inside)]), []
    for challenge, (asked, end), sent in zip(challenges, pairwise(taken), run.sent, strict=False):
        own = [a for a in seen if asked <= a.cycle < end]
        attempt = max(a.cycle for a in own if a.address == setting_up)
        stores = [a for a in own if a.is_store and a.address in inside]
        landed = [a for a in stores if a.cycle not in run.refused]
        reads = [a for a in own if not a.is_store and a.cycle > attempt]
        refused = [a for a in stores if a.cycle in run.refused]
        answer = Answer.of(sent.data)
        found.append(
            Exchange(
                challenge, answer, asked, sent.cycle, arena, bytes(memory), landed, refused, reads
            )
        )
        for store in landed:
            struct.pack_into("<I", memory, store.address - arena, store.written)
    return found, run
