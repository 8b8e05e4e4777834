"""What a device has sent, as a capture file."""

import struct
from pathlib import Path

from quietswitch import files
from quietswitch.simulate import MAX_PACKET_BYTES, Run

_MAGIC, _VERSION = 0xA1B2C3D4, (2, 4)
_RAW_IP, _IEEE_802_15_4_WITHOUT_FCS = 101, 230


def write(file: Path, run: Run) -> None:
    """A cycle counts as a microsecond, which is the board's clock."""
    link = _IEEE_802_15_4_WITHOUT_FCS if run.firmware.sends_frames else _RAW_IP
    parts = [struct.pack("<I2H4I", _MAGIC, *_VERSION, 0, 0, MAX_PACKET_BYTES, link)]
    for cycle, data in run.sent:
        parts += [struct.pack("<4I", *divmod(cycle, 1_000_000), len(data), len(data)), data]
    files.write_bytes(file, b"".join(parts))
