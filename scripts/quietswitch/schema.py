"""The JSON Schema of every `--json` record: types from the dataclasses, words from schema.toml."""

import tomllib
from dataclasses import is_dataclass
from enum import Enum
from importlib import resources
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from quietswitch import area, benchmark, doctor, records, startup_speed
from quietswitch.attestation import verifier as attestation
from quietswitch.attestation.bench import result as attestation_costs
from quietswitch.checkpoints import result as checkpoints
from quietswitch.errors import Status
from quietswitch.esp import host as esp
from quietswitch.esp.bench import result as esp_costs
from quietswitch.hardware import Core
from quietswitch.power import result as power
from quietswitch.power import speed as trace_speed
from quietswitch.verifier import result as verifier
from quietswitch.verifier import speed as verifier_speed

Schema = dict[str, Any]

_VERIFIERS = ("verify", "verify-switch", "verify-netlist")
_RUN = {
    "status": Status,
    "message": str,
    "cycles": int,
    "exit_status": int | None,
    "output": str,
    "power_cuts": list[int],
    "elf": str,
    "core": Core,
    "netlist": bool,
    "seed": int,
    "wait_states": int,
    "settings": dict[str, str],
}
_SYNTH = {
    "core": Core,
    "weights": dict[str, float],
    "stock": area.Size,
    "percent_over_stock": float,
}

# By `command`: the dataclass whose fields the record has, and those that records.py adds.
_RECORDS: dict[tuple[str, ...], tuple[type | None, dict[str, Any]]] = {
    ("run",): (None, _RUN),
    _VERIFIERS: (verifier.Result, {"status": Status}),
    ("tvla",): (power.TvlaResult, {"status": Status}),
    ("attack",): (power.AttackResult, {"status": Status}),
    ("attest",): (attestation.Result, {}),
    ("esp",): (esp.Result, {}),
    ("synth",): (area.Size, _SYNTH),
    ("bench",): (benchmark.Figures, {}),
    ("bench --verifier",): (None, {"jobs": list[verifier_speed.Speed]}),
    ("bench --power",): (None, {"jobs": list[trace_speed.Speed]}),
    ("bench --startup",): (None, {"jobs": list[startup_speed.Wait]}),
    ("bench --checkpoints",): (checkpoints.Figures, {}),
    ("bench --attestation",): (attestation_costs.Figures, {}),
    ("bench --esp",): (esp_costs.Figures, {}),
    ("doctor",): (None, {"findings": list[doctor.Finding]}),
}
_OPTIONAL = {"synth": ("stock", "percent_over_stock")}
# Other schemas may refer to a definition by its name.
_PUBLISHED_AS = {"line_fit.Line": "checkpoints.result.Line"}

_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}


def _name(kind: type) -> str:
    """Its table in schema.toml, such as `verifier.result.Finding`."""
    name = f"{kind.__module__.removeprefix('quietswitch.')}.{kind.__name__}"
    return _PUBLISHED_AS.get(name, name)


class _Builder:
    def __init__(self) -> None:
        self.words = tomllib.loads((resources.files("quietswitch") / "schema.toml").read_text())
        self.definitions: dict[str, Schema] = {}

    def of_type(self, kind: Any) -> Schema:
        origin, parts = get_origin(kind), get_args(kind)
        if origin in (UnionType, Union):
            return {"anyOf": [self.of_type(part) for part in parts]}
        if origin is Literal:
            return {"enum": list(parts)}
        if origin is list:
            return {"type": "array", "items": self.of_type(parts[0])}
        if origin is dict:
            return {"type": "object", "additionalProperties": self.of_type(parts[1])}
        if issubclass(kind, Enum):
            return {"enum": [member.value for member in kind]}
        if isinstance(kind, type) and is_dataclass(kind):
            self.definitions[_name(kind)] = self.of_object(kind, {}, [])
            return {"$ref": f"#/$defs/{_name(kind)}"}
        return {"type": _PLAIN[kind]}

    def of_object(self, kind: type | None, more: dict[str, Any], tables: list[str]) -> Schema:
        tables = [*tables, *(map(_name, kind.__mro__) if kind else ())]
        properties = {}
        for name, each in (more | (get_type_hints(kind) if kind else {})).items():
            texts = [self.words[t][name] for t in tables if name in self.words.get(t, ())]
            properties[name] = ({"description": texts[0]} if texts else {}) | self.of_type(each)
        return {"type": "object", "properties": properties, "required": list(properties)}


def document() -> Schema:
    builder, cases = _Builder(), []
    for commands, (kind, more) in _RECORDS.items():
        name = commands[0].replace(" --", "-")
        record = builder.definitions[name] = builder.of_object(kind, more, [name])
        record["required"] = [f for f in record["required"] if f not in _OPTIONAL.get(name, ())]
        chosen = {"properties": {"command": {"enum": list(commands)}}}
        cases.append({"if": chosen, "then": {"$ref": f"#/$defs/{name}"}})
    head: Any = Literal[tuple(command for commands in _RECORDS for command in commands)]
    every = {"format": Literal[records.FORMAT], "command": head}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:quietswitch:record:{records.FORMAT}",
        "title": f"A record from QuietSwitch's --json, format {records.FORMAT}",
        **builder.of_object(None, every, ["record"]),
        "allOf": cases,
        "$defs": dict(sorted(builder.definitions.items())),
    }
