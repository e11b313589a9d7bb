"""The rules' number."""

from __future__ import annotations

import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsIndex, TypeAlias, final

from ._generated.arithmetic import Arithmetic
from ._generated.errors import BadArgumentError
from ._native import call

_ONE = 1 << 32


def _in_range(bits: int, name: str) -> int:
    if not -(1 << 63) <= bits < 1 << 63:
        raise BadArgumentError(f"`{name}` is out of range: a number is within about 2.1 billion of 0")
    return bits


def bits_of(value: Number | str, name: str) -> int:
    """The bits of the nearest number. Errors tell of it as `name`."""
    bits: int
    if isinstance(value, Num):
        bits = value.bits
    elif isinstance(value, float):
        bits = call("num_from_double", value)
    elif isinstance(value, str | Decimal):
        bits = call("num_parse", str(value))
    elif isinstance(value, Fraction):
        bits = round(value * _ONE)
    elif isinstance(value, SupportsIndex):
        bits = operator.index(value) * _ONE
    else:
        raise TypeError(f"`{name}` must be a number, not {type(value).__name__}")
    return _in_range(bits, name)


def _operator(symbol: str, *, is_reflected: bool = False) -> Callable[[Num, Number], Num]:
    def apply(self: Num, other: Number) -> Any:
        if not isinstance(other, _NUMBERS):
            return NotImplemented
        return Num(other)._apply(symbol, self) if is_reflected else self._apply(symbol, other)

    return apply


@final
class Num(Arithmetic):
    """A fixed-point number with 32 bits of fraction, which gives the same bits on every machine.

    It is made of an int, a `Decimal`, a `Fraction` or a text, as the rules would read that. A float counts as
    its shortest decimal, so `0.1` is the rules' `0.1`. Its arithmetic is the rules' too, and saturates.

    To Python's other numbers it is worth the decimal that it prints as. So it equals the float `0.1`, but
    as a key it has the hash of `Decimal("0.1")`.
    """

    __slots__ = ("_bits",)
    _bits: int

    def __init__(self, value: Number | str = 0) -> None:
        self._bits = bits_of(value, "value")

    @staticmethod
    def from_bits(bits: int) -> Num:
        """The number that has these `bits`."""
        made = object.__new__(Num)
        made._bits = _in_range(operator.index(bits), "bits")
        return made

    @property
    def bits(self) -> int:
        """The number, times 2 to the 32nd."""
        return self._bits

    def to_decimal(self) -> Decimal:
        """The shortest decimal that gives the same bits."""
        return Decimal(str(self))

    def to_fraction(self) -> Fraction:
        """As `to_decimal`."""
        return Fraction(str(self))

    def _apply(self, symbol: str, *others: Number) -> Num:
        return Num.from_bits(call(symbol, self._bits, *(bits_of(it, "other") for it in others)))

    def _compare(self, other: object, holds: Callable[[Any, Any], bool]) -> bool:
        if isinstance(other, Num):
            return holds(self._bits, other._bits)
        if isinstance(other, float):
            return holds(float(self), other)
        if isinstance(other, _NUMBERS):
            return holds(self.to_fraction(), other)
        return NotImplemented  # type: ignore[no-any-return]

    def __eq__(self, other: object) -> bool:
        return self._compare(other, operator.eq)

    def __lt__(self, other: Number) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: Number) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: Number) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: Number) -> bool:
        return self._compare(other, operator.ge)

    def __hash__(self) -> int:
        return hash(self.to_decimal())

    def __bool__(self) -> bool:
        return self._bits != 0

    def __int__(self) -> int:
        return int(self.to_decimal())

    def __float__(self) -> float:
        return float(str(self))

    def __str__(self) -> str:
        text: str = call("num_text", self._bits)
        return text

    def __repr__(self) -> str:
        return f"Num('{self}')"

    def __format__(self, spec: str) -> str:
        return format(self.to_decimal(), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Num.from_bits, (self._bits,)

    def __neg__(self) -> Num:
        return Num().subtract(self)

    def __abs__(self) -> Num:
        return -self if self._bits < 0 else self

    __add__ = __radd__ = _operator("num_add")
    __mul__ = __rmul__ = _operator("num_multiply")
    __sub__ = _operator("num_subtract")
    __rsub__ = _operator("num_subtract", is_reflected=True)
    __truediv__ = _operator("num_divide")
    __rtruediv__ = _operator("num_divide", is_reflected=True)
    __pow__ = _operator("num_pow")
    __rpow__ = _operator("num_pow", is_reflected=True)


Number: TypeAlias = Num | int | float | Decimal | Fraction
"""What is taken wherever a `Num` is."""

_NUMBERS = (Num, int, float, Decimal, Fraction, SupportsIndex)
