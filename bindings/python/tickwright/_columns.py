"""Replays as columns: a dict of lists of one length, which `pandas.DataFrame` takes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import Any

from ._generated import records
from ._generated.classes import Player, Rules, WorldView
from ._generated.enums import IdKind
from ._generated.errors import BadArgumentError
from ._generated.records import Event, Handle
from ._num import Num
from ._values import Entity, Id

_SHARED = ("kind", "entity", "source", "subject", "cause", "cause_entity", "cause_subject")
_KINDS = [it for it in vars(records).values() if isinstance(it, type) and issubclass(it, Event)]
_OWN = tuple(dict.fromkeys(name for kind in _KINDS for name in kind._own))


def _player(replay: bytes | bytearray | str | os.PathLike[str], rules: Rules | None) -> Player:
    return Player(replay if isinstance(replay, bytes | bytearray) else Path(replay).read_bytes(), rules=rules)


def _cell(value: object) -> object:
    """As one of Python's own types, with None for nothing."""
    if isinstance(value, Num):
        return float(value)
    if not isinstance(value, Entity | Id | Enum | Handle):
        return value
    if not value:
        return None
    if isinstance(value, Handle):
        return value.serial
    return int(value) if isinstance(value, Entity) else str(value)


def _frames(player: Player) -> Iterator[tuple[int, list[Event]]]:
    world = player.world
    while player.step():
        yield world.tick, world.events()
    yield world.tick + 1, world.open_events()


def event_columns(
    replay: bytes | bytearray | str | os.PathLike[str], *, rules: Rules | None = None
) -> dict[str, list[Any]]:
    """Plays a replay, given as bytes or as a path, and gives a row for each event.

    The columns are `tick`, the fields of `Event`, `entity_name` and `source_name`, and then the fields that
    only some kinds have, such as `new_value` and `stacks`. A number is a float, a handle is its serial, and
    what an event lacks is None. Events after the last step have the tick that would have come next.

    `rules` are as for `Player`. A replay that does not go as recorded raises `MismatchError`.
    """
    player = _player(replay, rules)
    world = player.world
    # An entity's last events are read when it is gone.
    names = {it: world.name(it) for it in world.entities()}

    def name(entity: Entity) -> str | None:
        if entity not in names:
            names[entity] = world.name(entity)
        return names[entity] or None

    columns: dict[str, list[Any]] = {it: [] for it in ("tick", *_SHARED, "entity_name", "source_name", *_OWN)}
    for tick, events in _frames(player):
        columns["tick"] += [tick] * len(events)
        for field in _SHARED:
            columns[field] += [_cell(getattr(it, field)) for it in events]
        columns["entity_name"] += [name(it.entity) for it in events]
        columns["source_name"] += [name(it.source) for it in events]
        for field in _OWN:
            columns[field] += [_cell(getattr(it, field)) if field in it._own else None for it in events]
    return columns


def _moments(player: Player, every: int) -> Iterator[WorldView]:
    yield player.world
    while player.step():
        if (player.world.tick - player.first_tick) % every == 0:
            yield player.world


def attribute_columns(
    replay: bytes | bytearray | str | os.PathLike[str],
    attributes: str | Iterable[str] | None = None,
    *,
    every: int = 1,
    rules: Rules | None = None,
) -> dict[str, list[Any]]:
    """Plays a replay, given as bytes or as a path, and gives the current values of attributes over time.

    The columns are `tick`, `entity`, `entity_name`, `attribute` and `value`, which is a float. There is a row
    for each attribute of each living entity, at the start and after `every` so many steps. `attributes` keeps
    only those, by the names that they have at the start.

    `rules` are as for `Player`. A replay that does not go as recorded raises `MismatchError`.
    """
    if every < 1:
        raise BadArgumentError(f"`every` must be at least 1, not {every}")
    player = _player(replay, rules)
    asked = [attributes] if isinstance(attributes, str) else attributes
    wanted = None if asked is None else {player.world.id(IdKind.ATTRIBUTE, it).bits for it in asked}
    columns: dict[str, list[Any]] = {it: [] for it in ("tick", "entity", "entity_name", "attribute", "value")}
    for world in _moments(player, every):
        for entity in world.entities():
            values = [it for it in world.attributes(entity) if wanted is None or it.attribute.bits in wanted]
            columns["tick"] += [world.tick] * len(values)
            columns["entity"] += [int(entity)] * len(values)
            columns["entity_name"] += [world.name(entity) or None] * len(values)
            columns["attribute"] += [str(it.attribute) for it in values]
            columns["value"] += [float(it.value) for it in values]
    return columns
