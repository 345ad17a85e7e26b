"""Turns a verb's JSON into its class of `results`."""

import base64
import dataclasses
import functools
import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Converter = Callable[[Any], Any] | None


def decode(kind: type[T], value: Any) -> T:
    """Passes over the fields that a newer tty7 has added."""
    if isinstance(value, str):  # The delta "workspace_deleted" is a bare word.
        value = {value: True}
    members = {}
    for key, name, convert in _fields(typing.cast(type, kind)):
        if key in value:
            found = value[key]
            members[name] = found if convert is None or found is None else convert(found)
    return kind(**members)


@functools.cache
def _fields(kind: type) -> list[tuple[str, str, Converter]]:
    hints = typing.get_type_hints(kind)
    return [(field.name.removesuffix("_"), field.name, _converter(hints[field.name])) for field in dataclasses.fields(kind)]


def _converter(hint: Any) -> Converter:
    if hint is bytes:
        return base64.b64decode
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return functools.partial(decode, hint)
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        return _converter(typing.get_args(hint)[0])
    if typing.get_origin(hint) is list and (item := _converter(typing.get_args(hint)[0])):
        return lambda values: [None if value is None else item(value) for value in values]
    return None
