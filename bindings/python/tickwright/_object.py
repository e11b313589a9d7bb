"""What every class that holds one of the library's objects has."""

from __future__ import annotations

from functools import lru_cache
from typing import NoReturn, TypeVar

from ._generated.enums import IdKind
from ._native import Object
from ._values import Id, check

N = TypeVar("N", bound="Native")

_NO_ID = Id("")
_shared_id = lru_cache(maxsize=1 << 14)(Id)


class Native:
    __slots__ = ("__weakref__", "_object")
    _object: Object

    def __init__(self) -> None:
        raise TypeError(f"a {type(self).__name__} is not made directly, but given by a method")

    @classmethod
    def _of(cls: type[N], held: Object) -> N:
        made = cls.__new__(cls)
        made._object = held
        return made

    def _name(self, bits: int) -> Id:
        return _shared_id(self._object.name(bits), bits) if bits else _NO_ID

    def _id(self, kind: IdKind, name: str) -> int:
        return self._object.id(kind.value, check(name, str, str(kind)))

    def __reduce__(self) -> NoReturn:
        # Otherwise `copy.copy` would give a second name for the same object.
        advice = "a world has `copy` and `snapshot`, and rules can be loaded again"
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied: {advice}")
