"""The balance simulator."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._num import Num, Number
from ._suite import Suite

_FIGURES = ("runs", "mean", "low", "high", "min", "q1", "median", "q3", "max")


@dataclass(frozen=True, slots=True)
class Report:
    """What a simulation found. As text, it is the tables that `tickwright simulate` prints."""

    json: dict[str, Any] = field(repr=False)
    """Every figure, under the keys of `--json`."""
    csv: str = field(repr=False)
    """What `--csv` writes."""
    html: str = field(repr=False)
    """What `--html` writes."""
    text: str = field(repr=False)
    """The tables."""
    is_balanced: bool
    """Whether every `balance` condition holds."""

    @staticmethod
    def _of(raw: tuple[str, str, str, str, bool]) -> Report:
        return Report(json.loads(raw[0]), *raw[1:])

    def __str__(self) -> str:
        return self.text

    def columns(self) -> dict[str, list[Any]]:
        """A row for each measure of each variant, as `pandas.DataFrame` takes them.

        The columns are `variant`, each path that is varied, `measure`, its figures, and its `difference` from
        the first variant, with `difference_low` and `difference_high`. What is not known is None.
        """
        variants = self.json["variants"]
        rows = [(it, name, measure) for it in variants for name, measure in it["measures"].items()]
        columns = {"variant": [it["name"] for it, _, _ in rows]}
        for path in dict.fromkeys(path for it in variants for path in it["values"]):
            columns[path] = [it["values"].get(path) for it, _, _ in rows]
        columns["measure"] = [name for _, name, _ in rows]
        for figure in _FIGURES:
            columns[figure] = [measure[figure] for _, _, measure in rows]
        for title, key in ("difference", "mean"), ("difference_low", "low"), ("difference_high", "high"):
            columns[title] = [(measure["difference"] or {}).get(key) for _, _, measure in rows]
        return columns


def _suite(rules: Suite | str | os.PathLike[str]) -> Suite:
    return rules if isinstance(rules, Suite) else Suite.load(rules)


def _sweep(path: str, values: str | Iterable[Number]) -> str:
    return f"{path}={values if isinstance(values, str) else ','.join(str(Num(it)) for it in values)}"


class Simulation:
    """A scenario, its variants and its runs. It can be pickled if its suites can, and so sent to workers."""

    __slots__ = ("_held", "_options")

    def __init__(
        self,
        rules: Suite | str | os.PathLike[str],
        scenario: str | None = None,
        *,
        runs: int | None = None,
        seed: int | None = None,
        vary: Mapping[str, str | Iterable[Number]] | None = None,
        against: Suite | str | os.PathLike[str] | None = None,
        weights: str | Iterable[str] = (),
        until_error: str | float | None = None,
    ) -> None:
        """Loads the rules of every variant. The options are those of `tickwright simulate`.

        `scenario`: without it, the first that measures.

        `runs`: 1,000 if not given; with `until_error`, the most, and 1,000,000 if not given.

        `seed`: of the first run, from which the others follow.

        `vary`: for each path, its values, or a text such as `"80..120:20"`. Several give every combination.

        `against`: older rules, which become the first variant.

        `weights`: stats such as `"hero.Power"`, or `"hero.Haste=0.05"` with a step.

        `until_error`: stops once every mean is known this well: `"0.5%"` of it, or an amount.
        """
        suite = _suite(rules)
        place, _ = min(suite._chosen(scenario), key=lambda it: not it[1].measures)
        sweeps = [_sweep(*it) for it in (vary or {}).items()]
        old = None if against is None else _suite(against)
        stats = weights.split(",") if isinstance(weights, str) else list(weights)
        tolerance = None if until_error is None else str(until_error)
        self.__setstate__((suite, place, runs, seed, sweeps, old, stats, tolerance))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._options

    def __setstate__(self, options: tuple[Any, ...]) -> None:
        held: list[Any] = [it._held if isinstance(it, Suite) else it for it in options]
        self._options, self._held = options, _native.Simulation(*held)

    def run(self, *, threads: int | None = None) -> Report:
        """Plays every run, on every core or on so many threads. Python's other threads go on meanwhile.

        If a run fails, this raises `ScenarioFailedError`.
        """
        return Report._of(self._held.run(threads))

    def shard(self, index: int, count: int, *, threads: int | None = None) -> bytes:
        """Plays one of `count` equal shares of the runs, from 0. Gives what `--shard` writes, for `merge`."""
        return self._held.shard(index, count, threads)

    def merge(self, parts: Iterable[bytes]) -> Report:
        """The report that `run` would give, from every shard in any order.

        It refuses a part that is missing, doubled, damaged or of another simulation.
        """
        return Report._of(self._held.merge(parts))


def simulate(
    rules: Suite | str | os.PathLike[str],
    scenario: str | None = None,
    *,
    runs: int | None = None,
    seed: int | None = None,
    vary: Mapping[str, str | Iterable[Number]] | None = None,
    against: Suite | str | os.PathLike[str] | None = None,
    weights: str | Iterable[str] = (),
    until_error: str | float | None = None,
    threads: int | None = None,
) -> Report:
    """Plays a scenario under many seeds, as `tickwright simulate` does. `Simulation` explains the options."""
    simulation = Simulation(
        rules,
        scenario,
        runs=runs,
        seed=seed,
        vary=vary,
        against=against,
        weights=weights,
        until_error=until_error,
    )
    return simulation.run(threads=threads)
