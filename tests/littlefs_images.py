"""Forging commits to the root of a littlefs image, after its SPEC.md."""

import zlib

BLOCK = 512
_CRC, _NO_ID = 0x500, 0x3FF


def _crc(data):
    return (zlib.crc32(data) ^ 0xFFFFFFFF).to_bytes(4, "little")


def _end_of_log(block):
    """Where the next commit goes, and the tag that its first is XORed with."""
    at, start, previous, found = 4, 0, 0xFFFFFFFF, None
    while at < BLOCK and (tag := int.from_bytes(block[at : at + 4]) ^ previous) < 1 << 31:
        size, previous = (tag & 0x3FF) % 0x3FF, tag
        if tag >> 21 == _CRC >> 1:
            assert block[at + 4 : at + 8] == _crc(block[start : at + 4])
            start, previous = at + 4 + size, tag ^ (tag >> 20 & 1) << 31
            found = start, previous
        at += 4 + size
    return found


def with_tag(image, kind, identifier, data):
    """`data` is whole words. The root must be in the first two blocks."""
    base = max((0, BLOCK), key=lambda at: int.from_bytes(image[at : at + 4], "little"))
    at, previous = _end_of_log(image[base : base + BLOCK])
    tag, last = kind << 20 | identifier << 10 | len(data), _CRC << 20 | _NO_ID << 10 | 4
    commit = (tag ^ previous).to_bytes(4) + data + (last ^ tag).to_bytes(4)
    commit += _crc(commit)
    assert at + len(commit) <= BLOCK
    return image[: base + at] + commit + image[base + at + len(commit) :]
