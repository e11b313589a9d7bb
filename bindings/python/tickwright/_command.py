"""Writes a command as the calls that build it. `bindings/README.md` has the format."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import SupportsIndex, TypeVar

from ._generated.errors import BadArgumentError
from ._generated.records import Handle
from ._num import Number, bits_of
from ._values import check

C = TypeVar("C", bound="Calls")


class Calls:
    __slots__ = ("_calls",)
    _calls: bytes

    def __init__(self) -> None:
        raise TypeError("a Command is made by one of its static methods, such as `Command.apply`")

    @classmethod
    def _of(cls: type[C], before: bytes, number: int, *arguments: bytes) -> C:
        made = cls.__new__(cls)
        made._calls = b"".join((before, number.to_bytes(4, "little"), *arguments))
        return made


def _pack_unsigned(value: SupportsIndex, size: int, name: str) -> bytes:
    try:
        return operator.index(value).to_bytes(size, "little")
    except OverflowError:
        raise BadArgumentError(f"`{name}` is out of range: {value}") from None
    except TypeError:
        raise TypeError(f"`{name}` must be int, not {type(value).__name__}") from None


def pack_count(value: int, name: str) -> bytes:
    return _pack_unsigned(value, 4, name)


def pack_num(value: Number, name: str) -> bytes:
    return bits_of(value, name).to_bytes(8, "little", signed=True)


def pack_bytes(value: bytes | bytearray, name: str) -> bytes:
    given = value if isinstance(value, bytearray) else check(value, bytes, name)
    return pack_count(len(given), name) + given


def pack_text(value: str, name: str) -> bytes:
    return pack_bytes(check(value, str, name).encode(), name)


def pack_name(value: str, name: str) -> bytes:
    return bytes(8) + pack_text(value, name)


def pack_handle(value: Handle, name: str) -> bytes:
    return _pack_unsigned(check(value, Handle, name).serial, 8, name) + pack_count(value.entity, name)


def pack_entities(value: Iterable[int], name: str) -> bytes:
    entities = [pack_count(it, name) for it in value]
    return pack_count(len(entities), name) + b"".join(entities)
