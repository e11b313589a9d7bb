"""Entities and names, and the checks of arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, TypeAlias, TypeVar

T = TypeVar("T")


def check(value: object, expected: type[T], name: str) -> T:
    """The value, if it is of that class."""
    if not isinstance(value, expected):
        raise TypeError(f"`{name}` must be {expected.__name__}, not {type(value).__name__}")
    return value


def signed(word: int) -> int:
    """Reads 64 bits as two's complement."""
    return word - (word >> 63 << 64)


class Serial(int):
    """A number that stands for something. Only the one that stands for nothing is false."""

    __slots__ = ()
    _none: ClassVar[int | None] = None

    def __bool__(self) -> bool:
        return self != self._none

    def __repr__(self) -> str:
        return f"{type(self).__name__}({int(self)})"


class Entity(Serial):
    """One thing in a world that has attributes, tags, effects and abilities. A world's first is 0."""

    __slots__ = ()
    _none = 2**32 - 1

    NOBODY: ClassVar[Entity]
    """Stands wherever there is no entity. It alone is false."""

    def __repr__(self) -> str:
        return super().__repr__() if self else "Entity.NOBODY"


Entity.NOBODY = Entity(2**32 - 1)


class Id(str):
    """A name as the rules spell it, which also knows its kind. Where there is none it is empty."""

    bits: int
    """The number that the other languages have for it."""

    def __new__(cls, name: str, bits: int = 0) -> Id:
        made = super().__new__(cls, name)
        made.bits = bits
        return made


Namer: TypeAlias = Callable[[int], Id]


def id_bits(value: object, name: str) -> int:
    """For an argument that may be of any kind, of which a plain name does not say enough."""
    if not isinstance(value, Id):
        advice = 'such as `rules.id(IdKind.EFFECT, "Burn")` gives'
        raise TypeError(f"`{name}` must be an Id, {advice}, not {type(value).__name__}")
    return value.bits
