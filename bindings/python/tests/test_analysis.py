"""Scenarios, simulations and columns, beside what the command line says."""

import _thread
import json
import pickle
import signal
import threading

import pandas
import pytest

import tickwright as tw
from tickwright import Command, Simulation, Suite, simulate

DAMAGE = "ability.Fireball.data.Damage"
FAILING = """
attribute.A = {}
[[scenario]]
name = "wrong"
script = [{ spawn = "it" }, { wait = 1 }, { expect = "it.A == 1" }]
"""


def test_scenarios_end_as_on_the_command_line(duel, command_line):
    [theirs] = json.loads(command_line("test", duel, "--seed", 5, "--json"))["scenarios"]
    [ours] = Suite.load(duel).test("DUEL", seed=5)
    assert ours and (f"{ours.checksum:016x}", ours.scenario.line) == (theirs["checksum"], theirs["line"])
    with pytest.raises(tw.UnknownNameError, match="`duel`"):
        Suite.load(duel).test("dual")


def test_a_scenario_that_fails_says_where():
    suite = Suite.parse(FAILING)
    [result] = suite.test()
    failure = result.failure.details["failure"]
    assert not result and failure["diagnostic"]["line"] == 5 and "it.A" in str(result.failure)
    assert (failure["step"], failure["readings"]) == (3, [{"text": "it.A", "value": "0"}])
    for play in lambda: suite.record("wrong", seed=9), lambda: simulate(suite, seed=9):
        with pytest.raises(tw.ScenarioFailedError) as caught:
            play()
        assert caught.value.details == {"seed": "9", "failure": failure}


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        (
            {"runs": 20, "seed": 3, "vary": {DAMAGE: [100, 110.1]}},
            f"--runs 20 --seed 3 --vary {DAMAGE}=100,110.1",
        ),
        ({"runs": 10, "weights": ["mage.Power"]}, "--runs 10 --weights mage.Power"),
        ({"until_error": "50%"}, "--until-error 50%"),
    ],
)
def test_a_simulation_reports_as_on_the_command_line(duel, command_line, options, flags):
    report = simulate(duel, **options)
    theirs = json.loads(command_line("simulate", duel, "--json", *flags.split()))
    assert report.json == {key: theirs[key] for key in report.json}
    assert report.is_balanced == theirs["ok"]


def test_a_patch_is_compared_with_older_rules(duel):
    patched = Suite.parse(duel.read_text().replace("Damage = 100", "Damage = 1000"))
    table = pandas.DataFrame(simulate(patched, runs=10, against=duel).columns())
    old, new = (table[table.measure == "Win"].set_index("variant").loc[it] for it in ("old", "new"))
    assert new["mean"] == 0 and new.difference == -old["mean"] < 0


def test_shards_merge_only_when_they_are_all_there(duel):
    simulation = Simulation(duel, runs=9, vary={DAMAGE: range(90, 111, 20)})
    parts = [pickle.loads(pickle.dumps(simulation)).shard(index, 3) for index in (2, 0, 1)]
    assert simulation.merge(parts) == simulation.run(threads=1)
    assert simulation.merge(parts).columns()[DAMAGE] == [90, 90, 110, 110]
    foreign = Simulation(duel, runs=9).shard(1, 3)
    for last, words in ([], "missing"), (parts[:1], "twice"), ([b"x"], "damaged"), ([foreign], "another"):
        with pytest.raises(tw.BadArgumentError, match=words):
            simulation.merge(parts[:2] + last)
    with pytest.raises(tw.BadRulesError, match="Damag"):
        Simulation(duel, vary={DAMAGE[:-1]: [1]})


def suite_that_calls(function):
    builder = tw.RulesBuilder()
    builder.function("f", 1, function)
    script = "[{ spawn = 'it' }, { apply = 'E', on = 'it' }, { measure = { A = 'it.A' } }]"
    rules = "attribute.A = {}\neffect.E.execute = [{ attribute = 'A', add = 'f(level)' }]"
    builder.file("a.toml", f"{rules}\n[[scenario]]\nname = 's'\nscript = {script}".encode())
    return Suite(builder.build())


def test_a_simulation_calls_the_games_functions():
    assert simulate(suite_that_calls(lambda x: x + 2), runs=5).columns()["mean"] == [3]
    with pytest.raises(tw.FunctionFailedError):
        simulate(suite_that_calls(lambda x: None), runs=5)


def test_python_goes_on_during_a_simulation_and_can_interrupt_it():
    # A process that was started in the background ignores Ctrl-C, and so would `interrupt_main`.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    has_begun = threading.Event()
    suite = suite_that_calls(lambda x: has_begun.set() or 0)
    threading.Thread(target=lambda: has_begun.wait() and _thread.interrupt_main(), daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        simulate(suite, runs=10**9)


def test_a_replay_is_columns(rules, tmp_path):
    world = tw.World(rules)
    recorder = tw.Recorder(world)
    hero = world.run(Command.spawn("Mage", named="Ada")).entity
    world.run(Command.apply("Chill", hero, stacks=2))
    for _ in range(12):
        world.step()
        recorder.record(world)
    world.run(Command.despawn(hero))
    recorder.finish_with(world)
    path = tmp_path / "match.twr"
    path.write_bytes(recorder.bytes())

    events = pandas.DataFrame(tw.event_columns(path))
    changes = events[events.kind == "attribute_changed"][["tick", "subject", "new_value", "cause"]]
    assert changes.values.tolist() == [[1, "Speed", 360, "command"], [10, "Speed", 600, "expiry"]]
    assert events.iloc[-1][["tick", "kind", "entity_name"]].tolist() == [13, "despawned", "Ada"]
    assert events.new_value.dtype == "float64"

    values = pandas.DataFrame(tw.attribute_columns(recorder.bytes(), "speed", every=4))
    assert values.values.tolist() == [[it, 0, "Ada", "Speed", 360 if it < 10 else 600] for it in (4, 8, 12)]
    with pytest.raises(tw.UnknownNameError):
        tw.attribute_columns(path, ["Sped"])
    with pytest.raises(tw.BadReplayError):
        tw.event_columns(recorder.bytes()[:-5])
