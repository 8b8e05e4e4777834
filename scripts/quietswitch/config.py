"""An application's FreeRTOSConfig.h: overriding it from the command line, checking its names."""

import codecs
import difflib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from quietswitch import services, strategies
from quietswitch.errors import Refusal

NAME = "FreeRTOSConfig.h"

# What a compiler takes for a space within a directive: a comment too, and a continued line.
_SPACE = rb"(?:[ \t]|/\*(?:(?!\*/)[^\r\n])*\*/|\\(?:\r\n?|\n))"
_DIRECTIVE = rb"(?<![^\r\n])%b*#%b*(?:define|undef)%b+" % (_SPACE, _SPACE, _SPACE)


def parse_defines(options: Iterable[str]) -> dict[str, str]:
    """The macros of `-D NAME=VALUE` options. As for a compiler, a bare NAME is 1."""
    defines = {}
    for option in options:
        match = re.fullmatch(r"\s*([A-Za-z_]\w*(?:\([\w ,.]*\))?)\s*(?:=(.*))?", option, re.ASCII)
        if not match:
            raise Refusal(f"-D {option}: expected NAME=VALUE")
        defines[match[1]] = "1" if match[2] is None else match[2].strip()
    return defines


def _identifier(macro: str) -> str:
    return macro.partition("(")[0]


def overridden(config: Path, defines: Mapping[str, str]) -> bytes:
    """The file's text with `defines` in force, within it and after it, and its lines unmoved."""
    text = config.read_bytes().removeprefix(codecs.BOM_UTF8)
    tail = ""
    for macro, value in defines.items():
        name = _identifier(macro)
        text = re.sub(rb"(%b)(%b)\b" % (_DIRECTIVE, name.encode()), rb"\1overridden_\2", text)
        # For a definition in a header that this one includes.
        tail += f"#undef {name}\n#define {macro} {value}\n"
    return text + b"\n\n" + os.fsencode(tail)


def _link_contents(source: Path, folder: Path, deeply: bool) -> None:
    """Seen from a folder that is a link, "../FreeRTOSConfig.h" would be the original."""
    for entry in source.iterdir():
        visible = not entry.name.startswith(".") and os.access(entry, os.R_OK | os.X_OK)
        if deeply and visible and entry.is_dir() and not entry.is_symlink():
            (folder / entry.name).mkdir()
            _link_contents(entry, folder / entry.name, deeply)
        else:
            (folder / entry.name).symlink_to(entry)


def mirror(app: Path, folder: Path, defines: Mapping[str, str]) -> None:
    """Make `folder` look like `app`, but with the configuration overridden.

    A compiler looks for a quoted header beside the source first, so no include path could do this.
    """
    has_config = (app / NAME).exists()
    _link_contents(app, folder, deeply=has_config and bool(defines))
    if has_config:
        (folder / NAME).unlink()
        (folder / NAME).write_bytes(overridden(app / NAME, defines))


def check_names(macros: Iterable[str]) -> None:
    """Refuse a name that looks like one of our options but is not."""
    owners = {
        "configsca_": ("the port", strategies.OPTIONS),
        "configcheckpoint": ("the checkpoint service", services.CHECKPOINT_OPTIONS),
        "configattest": ("the attestation service", services.ATTEST_OPTIONS),
    }
    store = {"configesp_": ("the ESP store", services.ESP_OPTIONS)}
    # Most macros are the compiler's and the C library's.
    names = [_identifier(macro) for macro in macros if not macro.startswith("__")]
    has_store = "configUSE_ESP_STORE" in names
    for name in names:
        # Applications have names of their own near the store's, such as configSPI_PORT.
        of_the_store = has_store and name.lower().startswith("configesp")
        for prefix, (owner, options) in (store if of_the_store else owners).items():
            cutoff = 0 if name.lower().startswith(prefix) else 0.88
            alike = [option for option in options if option.lower() == name.lower()]
            nearest = alike or difflib.get_close_matches(name, options, n=1, cutoff=cutoff)
            if nearest and nearest[0] != name:
                raise Refusal(f"{name} is not an option of {owner}. Did you mean {nearest[0]}?")
