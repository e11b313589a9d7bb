"""Scenarios."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._generated.classes import Rules
from ._generated.errors import ScenarioFailedError, UnknownNameError
from ._values import check


@dataclass(frozen=True, slots=True)
class Scenario:
    """One `[[scenario]]` of the rules, and where it is written."""

    name: str
    file: str
    line: int
    measures: tuple[str, ...]
    """The names that its `measure` steps give."""


@dataclass(frozen=True, slots=True)
class ScenarioResult:
    """How a scenario's test ended. It is true if it passed."""

    scenario: Scenario
    checksum: int | None
    """Of the world at its end, if it passed."""
    failure: ScenarioFailedError | None
    """What went wrong and where, if it failed."""

    def __bool__(self) -> bool:
        return self.failure is None


class Suite:
    """Rules with their scenarios and invariants.

    One that `load` or `parse` made can be pickled, as its path or its text.
    """

    __slots__ = ("_held", "_recipe")
    _held: _native.Suite
    _recipe: tuple[Callable[[str], Suite], tuple[str]] | None

    def __init__(self, rules: Rules) -> None:
        """Compiles the scenarios in the files that the rules were made from, with the game's functions."""
        self._held = _native.Suite.of(check(rules, Rules, "rules")._object)
        self._recipe = None

    @staticmethod
    def _of(held: _native.Suite, make: Callable[[str], Suite], source: str) -> Suite:
        made = Suite.__new__(Suite)
        made._held, made._recipe = held, (make, (source,))
        return made

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Suite:
        """Loads a file or a folder. As on the command line, stand-ins answer for the game's functions."""
        return Suite._of(_native.Suite.load(path), Suite.load, os.path.abspath(path))

    @staticmethod
    def parse(text: str) -> Suite:
        """As `load`, for one TOML text."""
        return Suite._of(_native.Suite.parse(text), Suite.parse, text)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._recipe is None:
            raise TypeError("only a Suite that `load` or `parse` made can be pickled")
        return self._recipe

    def rules(self) -> Rules:
        """Its rules."""
        return Rules._of(self._held.rules())

    def scenarios(self) -> list[Scenario]:
        """Its scenarios, as they are written."""
        return [Scenario(name, file, line, tuple(it)) for name, file, line, it in self._held.scenarios()]

    def _chosen(self, name: str | None) -> list[tuple[int, Scenario]]:
        """Those of a name, whatever its ASCII letter case, or else all; each with its place."""
        chosen = scenarios = list(enumerate(self.scenarios()))
        if not scenarios:
            raise UnknownNameError(
                "these rules have no scenario: add a [[scenario]] with a name and a script"
            )
        if name is not None:
            wanted = check(name, str, "scenario").encode().lower()
            chosen = [it for it in scenarios if it[1].name.encode().lower() == wanted]
        if not chosen:
            known = ", ".join(f"`{it.name}`" for _, it in scenarios[:20])
            more = ", and more" if len(scenarios) > 20 else ""
            raise UnknownNameError(f"no scenario is named `{name}`; there are {known}{more}")
        return chosen

    def test(self, scenario: str | None = None, *, seed: int | None = None) -> list[ScenarioResult]:
        """Tests each scenario, or those of one name, as `tickwright test` does. A failure is a value."""
        results = []
        for place, each in self._chosen(scenario):
            try:
                results.append(ScenarioResult(each, self._held.test(place, seed), None))
            except ScenarioFailedError as failure:
                results.append(ScenarioResult(each, None, failure))
        return results

    def record(self, scenario: str, *, seed: int | None = None) -> bytes:
        """Plays a scenario once, and gives its replay. If it fails, this raises `ScenarioFailedError`."""
        return self._held.record(self._chosen(scenario)[0][0], seed)
