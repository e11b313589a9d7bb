import importlib.metadata

import pytest

from tickwright import (
    AttributeChangedEvent,
    BadRulesError,
    ChangeKind,
    Client,
    Command,
    Entity,
    Feed,
    IdKind,
    NoticeStatus,
    Player,
    Reason,
    Received,
    Recorder,
    Rejection,
    Rules,
    Server,
    World,
    version,
)


def test_the_wheel_has_the_version_of_its_kernel():
    assert importlib.metadata.version("tickwright") == version()


def test_rules_that_do_not_load_say_where(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("attribute.Speed = {}\narchetype.Hero.attributes = { Sped = 1 }")
    with pytest.raises(BadRulesError, match=r"rules\.toml:2") as caught:
        Rules.load(path)
    [fault] = caught.value.details["diagnostics"]
    assert (fault["line"], fault["suggestion"]) == (2, "Speed")


def test_a_refusal_is_a_value(rules):
    world = World(rules)
    hero, foe = world.spawn("Mage"), world.spawn("Mage")
    outcomes = [world.run(Command.activate("Bolt", hero, on=foe)) for _ in range(3)]
    assert [bool(it) for it in outcomes] == [True, True, False]
    assert (outcomes[2].reason, outcomes[2].culprit) == (Reason.COST, "Mana")
    assert world.get(foe, "Health") == 75
    assert world.run(Command.apply("Chil", hero)).refused and "Chill" in world.refusal()


def test_only_what_stands_for_nothing_is_false(rules):
    world = World(rules)
    first = world.spawn("Mage")
    assert first == 0 and first and not Entity.NOBODY
    instant = world.run(Command.apply("Hit", first, data={"Amount": 1}))
    assert not any([instant.handle, instant.entity, instant.culprit, instant.reason])
    assert world.run(Command.apply("Chill", first)).handle and Reason.NO_ENTITY


def test_keywords_are_the_options(rules):
    hero, foe, same = Entity(0), Entity(1), rules.command_bytes
    plain = Command.apply("Chill", hero)
    options = Command.apply("Chill", hero, by=foe, stacks=2, forever=True, data={"Amount": 0.1})
    assert same(options) == same(plain.by(foe).stacks(2).forever().data("Amount", 0.1)) != same(plain)
    assert same(Command.remove_matching("Whoosh", hero, newest=1)) != same(
        Command.remove_matching("Whoosh", hero)
    )


def test_readings_have_names(rules):
    world = World(rules)
    hero = world.run(Command.spawn("mage", named="Ada", base={"Speed": 100})).entity
    handle = world.run(Command.apply("Chill", hero, stacks=2)).handle
    effect = world.effect(handle)
    assert (effect.effect, effect.stacks, effect.ticks_left) == ("Chill", 2, 10)
    assert rules.stack_limit(effect.effect) == 3 and rules.tags(effect.effect) == []
    assert {it.attribute: it.value for it in world.attributes(hero)}["Speed"] == 60
    assert (world.archetype(hero), world.find("Ada"), world.find("Bob")) == ("Mage", hero, None)
    assert world.explain(hero, "Speed")["current"] == "60"
    assert rules.ids(IdKind.EFFECT) == ["Chill", "Hit"]


def test_tooltips_and_previews(rules):
    world = World(rules)
    hero, foe = world.spawn("Mage"), world.spawn("Mage")
    assert world.tooltip("effect", "Hit", hero, foe, data={"Amount": 4}).text("text") == "Deals 4"
    changes = world.preview(Command.activate("Bolt", hero, on=foe)).changes()
    assert [(it.kind, it.entity, it.subject, it.mean) for it in changes] == [
        (ChangeKind.ATTRIBUTE, hero, "Mana", -10),
        (ChangeKind.ATTRIBUTE, foe, "Health", -12.5),
    ]


def test_a_feed_takes_back_what_a_rewind_undid(rules):
    world, feed = World(rules), Feed()
    hero = world.spawn("Mage")
    recorder, before = Recorder(world), world.checkpoint()
    told = []
    for speed in -5, None:
        world.rewind(before)
        if speed:
            world.run(Command.set("Speed", hero, speed))
        world.step()
        feed.push(world)
        if not speed:
            feed.confirm(world.tick)
        feed.poll()
        for notice in feed.notices():
            match notice.event:
                case AttributeChangedEvent(attribute="Speed", old_value=600, new_value=value):
                    told.append((notice.status, value))
    assert told == [(NoticeStatus.PREDICTED, -5), (NoticeStatus.CANCELLED, -5)]
    recorder.record_confirmed(feed)
    recorder.finish()
    assert Player(recorder.bytes()).verify_to_end().checksum == world.checksum


def test_a_save_outlives_a_patch(rules, text):
    world = World(rules, seed=2**64 - 1)
    hero = world.spawn("Mage")
    world.run(Command.apply("Chill", hero))
    assert World.restore(rules, bytearray(world.snapshot())).checksum == world.checksum
    patched = Rules.parse(text.replace("[effect.Chill]", "[effect.Frost]\nwas = ['Chill']"))
    migrated = World.migrate(patched, world.snapshot())
    assert [it.effect for it in migrated.effects(hero)] == ["Frost"]
    assert migrated.migration() and migrated.seed == 2**64 - 1


def test_names_follow_a_reload_and_outlast_it(rules, text):
    world, feed = World(rules), Feed()
    hero = world.spawn("Mage")
    world.run(Command.apply("Chill", hero))
    world.step()
    feed.push(world)
    world.reload(Rules.parse("removed = ['Chill']\n" + text.replace("Chill", "Frost")))
    assert world.run(Command.apply("Frost", hero)) and world.stacks(hero, "Frost") == 1
    world.step()
    feed.push(world)
    feed.poll()
    assert {"Chill", "Frost"} <= {it.event.subject for it in feed.notices()}


def test_a_client_and_a_server_agree(rules):
    world = World(rules)
    hero, foe = world.spawn("Mage"), world.spawn("Mage")
    server = Server(world)
    seat = server.join()
    server.set_owner(hero, seat)
    server.step()
    assert server.poll() == 1 and server.recipient(0) == seat
    client = Client.join(rules, server.message(0))
    assert (client.world.get(hero, "Gold"), client.world.get(foe, "Gold")) == (7, None)

    asked, verdicts = [], []

    def allows(request, details):
        asked.append((request.subject, server.world.get(request.source, "Mana")))
        return request.is_allowed_by_default and len(asked) == 1

    for _ in range(2):
        assert client.predict(Command.activate("Bolt", hero, on=foe))
    assert client.world.get(hero, "Mana") == 5
    for _ in range(5):
        client.step()
        if message := client.message():
            server.receive(seat, message)
        server.step_with(allows)
        server.poll()
        assert client.receive(server.message(0)) == Received.CONFIRMED
        client.poll()
        verdicts += [it.rejection for it in client.verdicts()]
    assert asked == [("Bolt", 25), ("Bolt", 15)]
    assert verdicts == [Rejection.NONE, Rejection.NOT_ALLOWED]
    assert client.world.get(foe, "Health") == server.world.get(foe, "Health") == 87.5


def test_a_permission_sees_what_the_client_chose(text):
    rules = Rules.parse(text + "[ability.Rest]\ntags = ['Slow']\nscript = [{ wait = 9 }]")
    world = World(rules)
    hero, foe = world.spawn("Mage"), world.spawn("Mage")
    assert world.run(Command.grant("Rest", hero)) and world.run(Command.activate("Rest", hero))
    server = Server(world)
    seat = server.join()
    server.set_owner(hero, seat)
    server.step()
    server.poll()
    client = Client.join(rules, server.message(0))
    for command in (
        Command.apply("Hit", foe, level=3, stacks=2, data={"Amount": 50}).forever(),
        Command.activate("Bolt", hero).targets([hero, foe]),
        Command.cancel("Slow", hero),
        Command.remove("Chill", hero),
        Command.spawn("Mage"),
    ):
        assert client.request(command)
    server.receive(seat, client.message())
    asked = []

    def refuses(request, details):
        lists = [(str(it.kind), it.entity, it.id, it.value) for it in details]
        asked.append((str(request.action), request.subject, request.level, request.stacks, lists))
        return False

    server.step_with(refuses)
    assert asked == [
        ("apply", "Hit", 3, 2, [("data", Entity.NOBODY, "Amount", 50)]),
        ("activate", "Bolt", 1, 1, [("target", hero, "", 0), ("target", foe, "", 0)]),
        ("cancel", "", 1, 1, [("cancel", hero, "Rest", 0)]),
        ("remove", "Chill", 1, 2**32 - 1, []),
        ("spawn", "Mage", 1, 1, []),
    ]


def test_an_explanation_says_that_a_looser_bound_is_superseded(text):
    caps = "[{ attribute = 'Speed', at_most = 9 }, { attribute = 'Speed', at_most = 5 }]"
    world = World(Rules.parse(f"{text}[effect.Caps]\nduration = 1\nmodifiers = {caps}"))
    hero = world.spawn("Mage")
    world.run(Command.apply("Caps", hero))
    [channel] = world.explain(hero, "Speed")["channels"]
    assert [it["standing"] for it in channel["modifiers"]] == ["superseded", "counts"]
