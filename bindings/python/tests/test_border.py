"""Mistakes give an error that names them, and lose nothing."""

import copy
import pickle

import pytest

import tickwright as tw
from tickwright import Client, Command, Entity, Rules, RulesBuilder, Server, World

HERO = Entity(0)
MISTAKES = [
    (lambda world: world.get(HERO, "Helth"), tw.UnknownNameError, "Health"),
    (lambda world: world.get("Health", HERO), TypeError, "`attribute` must be str"),
    (lambda world: world.get(1.0, "Health"), TypeError, "`entity` must be int, not float"),
    (lambda world: world.exists(-1), tw.BadArgumentError, "`entity` is out of range"),
    (lambda world: world.run("apply"), TypeError, "`command` must be Command"),
    (lambda world: world.run(Command.despawn(2**32)), tw.BadArgumentError, "`entity` is out of range"),
    (lambda world: world.run(Command.set("Mana", HERO, None)), TypeError, "`value` must be a number"),
    (lambda world: world.run(Command.apply("\ud800", HERO)), UnicodeEncodeError, "surrogate"),
    (lambda world: world.run(Command.from_bytes(b"\xff")), tw.BadCommandError, "command"),
    (lambda world: world.attach(5), TypeError, "`bytes` must be bytes"),
    (lambda world: world.event_details(0), tw.BadArgumentError, "no event 0"),
    (lambda world: world.rewind(world.copy().checkpoint()), tw.BadCheckpointError, "world"),
    (lambda world: world.reload(world), TypeError, "`rules` must be Rules, not World"),
    (lambda world: world.rules().tags("Chill"), TypeError, "must be an Id"),
    (lambda world: World(world.rules(), seed=-1), tw.BadArgumentError, "`seed` is out of range"),
    (lambda world: World.restore(world.rules(), world.snapshot()[:-1]), tw.BadSnapshotError, "snapshot"),
    (lambda world: Server.with_key(world, b"short"), tw.BadArgumentError, "32 bytes"),
    (lambda world: Server(world, targets=2**16), tw.BadArgumentError, "`targets` is out of range"),
    (lambda world: Client.join(world.rules(), b"hello"), tw.BadMessageError, "message"),
    (lambda world: tw.Player(b"hello"), tw.BadReplayError, "replay"),
    (lambda world: Rules(), TypeError, "not made directly"),
    (copy.copy, TypeError, "snapshot"),
]


@pytest.mark.parametrize(("mistake", "error", "words"), MISTAKES)
def test_a_mistake_changes_nothing(rules, mistake, error, words):
    world = World(rules)
    world.spawn("Mage")
    before = world.checksum
    with pytest.raises(error, match=words):
        mistake(world)
    assert world.checksum == before


def test_a_world_that_a_server_took_is_gone(rules):
    world = World(rules)
    server = Server(world)
    for use in world.step, world.snapshot, lambda: Server(world):
        with pytest.raises(tw.BadHandleError, match=r"server\.world"):
            use()
    assert server.world.tick == 0


def test_an_error_travels_between_processes():
    with pytest.raises(tw.BadRulesError) as caught:
        Rules.parse("atribute = 1")
    again = pickle.loads(pickle.dumps(caught.value))
    assert (type(again), str(again), again.details) == (
        tw.BadRulesError,
        str(caught.value),
        caught.value.details,
    )


def world_that_calls(function):
    builder = RulesBuilder()
    builder.function("f", 1, function)
    builder.file("a.toml", b"attribute.A = {}\neffect.E.execute = [{ attribute = 'A', add = 'f(level)' }]")
    world = World(builder.build())
    world.run(Command.spawn_plain())
    return world


@pytest.mark.parametrize(("function", "cause"), [(lambda x: 1 // 0, ZeroDivisionError), (print, TypeError)])
def test_a_function_that_fails_poisons_only_its_world(function, cause):
    world = world_that_calls(function)
    other = world.copy()
    with pytest.raises(tw.FunctionFailedError, match="`f`") as caught:
        world.run(Command.apply("E", HERO))
    assert isinstance(caught.value.__cause__, cause)
    for use in world.step, world.snapshot:
        with pytest.raises(tw.PoisonedError):
            use()
    other.step()


def test_a_function_cannot_use_the_world_that_calls_it():
    def function(level):
        with pytest.raises(tw.BusyError):
            world.snapshot()
        return level * 2

    world = world_that_calls(function)
    world.run(Command.apply("E", HERO, level=4))
    assert world.get(HERO, "A") == 8


@pytest.mark.parametrize(
    ("allows", "error"), [(lambda server: server.step(), tw.BusyError), (lambda server: "no", TypeError)]
)
def test_a_permission_that_fails_allows_nothing(rules, allows, error):
    server = Server(World(rules))
    seat = server.join()
    server.set_owner(server.run(Command.spawn("Mage")).entity, seat)
    server.step()
    server.poll()
    client = Client.join(rules, server.message(0))
    client.predict(Command.activate("Bolt", HERO, on=HERO))
    client.step()
    server.receive(seat, client.message())
    with pytest.raises(error):
        server.step_with(lambda request, details: allows(server))
    assert (server.world.tick, server.world.get(HERO, "Mana")) == (2, 25)
