"""Dataclasses to JSON and back, checked against their annotations. A field at its default is left out."""

from collections.abc import Collection
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

Json = dict[str, Any]

_hints = cache(get_type_hints)


def as_json(record: Any, without: Collection[str] = ()) -> Json:
    values = ((each, getattr(record, each.name)) for each in fields(record) if each.name not in without)
    return {
        each.name: _plain(value) for each, value in values if each.default is MISSING or value != each.default
    }


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return as_json(value) if is_dataclass(value) else value


def from_json(kind: Any, entry: Any, **given: Any) -> Any:
    """A value of the annotated `kind`, with the `given` fields as they are. Raises TypeError or ValueError."""
    if isinstance(kind, UnionType):
        (present,) = set(get_args(kind)) - {NoneType}
        return None if entry is None else from_json(present, entry)
    if get_origin(kind) is tuple:
        members = get_args(kind)
        members = members[:1] * len(from_json(list, entry)) if members[-1] is ... else members
        return tuple(from_json(member, item) for member, item in zip(members, entry, strict=True))
    if isinstance(kind, type) and is_dataclass(kind):
        hints, known = _hints(kind), from_json(dict, entry).keys() - given.keys()
        return kind(
            **given,
            **{f.name: from_json(hints[f.name], entry[f.name]) for f in fields(kind) if f.name in known},
        )
    if issubclass(kind, Enum):
        return kind(entry)
    if not isinstance(entry, (int | float) if kind is float else kind):
        raise TypeError(f"expected {kind.__name__}")
    return entry
