"""The two methods that take code of the game's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from . import _native
from ._generated.errors import FunctionFailedError
from ._generated.records import Detail, Request
from ._num import Num, Number, bits_of
from ._object import Native
from ._values import check


class RulesBuilderByHand(Native):
    __slots__ = ()

    def function(self, name: str, arguments: int, body: Callable[..., Number], *, version: int = 0) -> None:
        """Lets expressions call a function, which is given so many `Num`s.

        It must be pure, and use no floats. Raise its version when its results change. If it raises, the call
        that needed it raises `FunctionFailedError`, and a world that was being changed is poisoned.
        """
        if not callable(body):
            raise TypeError(f"`body` must be callable, not {type(body).__name__}")

        def answer(*bits: int) -> int:
            try:
                return bits_of(body(*map(Num.from_bits, bits)), "its result")
            except Exception as error:
                raise FunctionFailedError(f"the game's function `{name}` failed: {error!r}") from error

        _native.add_function(self._object, name, arguments, version, answer)


class ServerByHand(Native):
    __slots__ = ()

    def step_with(self, allows: Callable[[Request, list[Detail]], bool]) -> None:
        """As `step`, but the game says which requests may run.

        `allows` is given a request and its details, and may read the server's `world`. If it raises,
        that request and the tick's later ones are not allowed, the step ends, and the exception goes on.
        """

        def ask(request: Any, details: list[Any]) -> bool:
            answer = allows(Request._of(request, self._name), [Detail._of(it, self._name) for it in details])
            # A coroutine or a refusal's text would be true, and so allow everything.
            return check(answer, bool, "the result of allows")

        _native.step_with(self._object, ask)
