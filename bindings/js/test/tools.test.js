// Scenarios and the simulator give what the command line does. TICKWRIGHT and EXAMPLES say where those are.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { init, Player, RulesBuilder, Simulation, Suite } from "tickwright/tools";

await init();
const ARENA = `${process.env.EXAMPLES}/arena`;

function suiteOf(add) {
  const builder = new RulesBuilder();
  add(builder);
  return new Suite(builder);
}

function commandLine(...words) {
  return JSON.parse(spawnSync(process.env.TICKWRIGHT, [...words, "--json"]).stdout);
}

test("a scenario passes, and its replay has the command line's checksum", () => {
  const suite = suiteOf((it) => it.path(ARENA));
  assert.equal(suite.test(0), null);
  const { checksum } = new Player(suite.record(0)).verifyToEnd();
  assert.equal(checksum, BigInt(`0x${commandLine("run", ARENA).checksum}`));
  assert.throws(() => suite.test(1000), { status: "bad_argument" });
});

test("a failure has its values, and fails a simulation", () => {
  const text = `attribute.Health.base = 3
    [[scenario]]
    name = "wrong"
    script = [{ spawn = "hero" }, { wait = 1 }, { expect = "hero.Health == 4" }]`;
  const suite = suiteOf((it) => it.file("rules.toml", text));
  const { step, readings } = suite.test(0);
  assert.deepEqual([step, readings], [3, [{ text: "hero.Health", value: "3" }]]);
  assert.equal(new Player(suite.record(0)).verifyToEnd().lastTick, 60);
  const simulation = new Simulation(suite, 0, 5);
  assert.equal(simulation.play(5), false);
  assert.throws(() => simulation.report(), { status: "scenario_failed" });
});

test("a simulation in slices is the command line's", () => {
  const suite = suiteOf((it) => it.path(ARENA));
  const sweep = "ability.Fireball.cost.Mana=60,90";
  const simulation = new Simulation(
    suite,
    suite.scenarios().findIndex((it) => it.name === "duel"),
    10,
  );
  simulation.vary(sweep);
  simulation.seed(7);
  assert.throws(() => simulation.vary("ability.Firebal.cooldown=1"), { status: "bad_rules" });
  while (simulation.play(3)) assert.equal(simulation.report().complete, false);
  const { variants } = commandLine(
    "simulate",
    ARENA,
    "--runs",
    "10",
    "--seed",
    "7",
    "--vary",
    sweep,
  );
  assert.deepEqual(simulation.report().variants, variants);
  assert.match(simulation.html(), /<svg/);
});
