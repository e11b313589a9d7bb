"""Reissues golden matches through the Python API, and records them: `reissue.py api.json SCRIPT...`.

`flat/examples/proofs/script.rs` has the format of a script.
"""

import json
import keyword
import sys
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

import tickwright
from tickwright import Command, Entity, Handle, Id, IdKind, Num, Recorder, Rules, RulesBuilder, World

API = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
CALLS = {it["number"]: it for it in API["calls"]}
FIELDS = {f"{it['name']}Event": [field["name"] for field in it["fields"]] for it in API["events"]}
WORD = 2**64 - 1


class Script:
    def __init__(self, data: bytes) -> None:
        self.rest = memoryview(data)

    def take(self, size: int) -> bytes:
        first, self.rest = self.rest[:size], self.rest[size:]
        return bytes(first)

    def count(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def word(self) -> int:
        return int.from_bytes(self.take(8), "little")

    def part(self) -> bytes:
        return self.take(self.count())


def argument(script: Script, described: object, names: dict[int, Id]) -> object:
    match described:
        case "num":
            return Num.from_bits(int.from_bytes(script.take(8), "little", signed=True))
        case "text":
            return script.part().decode()
        case {"id": _}:
            return str(names[script.word()])
        case {"enum": str(name)}:
            return getattr(tickwright, name)(script.count())
        case {"record": "Handle"}:
            return Handle(script.word(), Entity(script.count()))
        case {"list": {"plain": "u8"}}:
            return script.part()
        case {"list": item}:
            return [argument(script, item, names) for _ in range(script.count())]
        case _:
            return script.count()


def names_of(rules: Rules) -> dict[int, Id]:
    return {0: Id("")} | {it.bits: it for kind in IdKind for it in rules.ids(kind)}


def run_commands(script: Script, world: World, names: dict[int, Id]) -> None:
    for _ in range(script.count()):
        calls, made = Script(script.part()), Command
        while calls.rest:
            call = CALLS[calls.count()]
            method = getattr(made, call["name"] + "_" * keyword.iskeyword(call["name"]))
            made = method(**{it["name"]: argument(calls, it["type"], names) for it in call["params"]})
        assert isinstance(made, Command)
        world.run(made)
        # A reload comes as bytes.
        if call["name"] == "from_bytes":
            names |= names_of(world.rules())


def words(value: object, names: dict[int, Id]) -> Iterator[int]:
    if isinstance(value, Id):
        assert value == names[value.bits]
    if isinstance(value, Id | Num):
        yield value.bits & WORD
    elif isinstance(value, Handle):
        yield from (value.serial, value.entity)
    elif isinstance(value, Enum):
        yield value.value
    else:
        assert isinstance(value, int)
        yield value


def hash_events(world: World, names: dict[int, Id]) -> int:
    mixed = 0
    for index, event in enumerate(world.events()):
        values = [event.kind, event.cause, event.cause_entity, event.cause_subject]
        values += [getattr(event, it) for it in FIELDS[type(event).__name__]]
        for it in world.event_details(index):
            values += [it.kind, it.entity, it.id, it.value]
        for value in values:
            for word in words(value, names):
                mixed = (((mixed << 23 | mixed >> 41) ^ word) * 0x9E3779B97F4A7C15 + 1) & WORD
    return mixed


def reissue(path: str) -> None:
    print(path, file=sys.stderr)
    script, builder = Script(Path(path).read_bytes()), RulesBuilder()
    builder.behaviour(script.count())
    builder.stand_ins()
    builder.function("twice", 1, lambda x: x + x)
    builder.function("share", 2, lambda x, y: x / y, version=3)
    for _ in range(script.count()):
        builder.file(script.part().decode(), script.part())
    rules = builder.build()
    assert rules.fingerprint == script.word()
    names = names_of(rules)
    world = World.restore(rules, script.part())
    recorder = Recorder(world)
    for _ in range(script.count()):
        run_commands(script, world, names)
        world.attach(script.part())
        world.step()
        recorder.record(world)
        assert world.checksum == script.word(), f"the checksum of tick {world.tick}"
        assert hash_events(world, names) == script.word(), f"the events of tick {world.tick}"
    run_commands(script, world, names)
    assert world.checksum == script.word() and not script.rest
    recorder.finish_with(world)
    Path(f"{path}.python.twr").write_bytes(recorder.bytes())


for each in sys.argv[2:]:
    reissue(each)
