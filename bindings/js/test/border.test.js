// What goes wrong at the border is an error, and loses nothing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Command, init, Player, Rules, RulesBuilder, World } from "tickwright";
import * as tools from "tickwright/tools";

assert.throws(() => Rules.parse(""), /await init/);
await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
await Promise.all([init(), init(), tools.init()]);

const RULES = `
  attribute.Health.base = 100
  effect.Hit.execute = [{ attribute = "Health", add = "-twice(5)" }]`;

function start(twice = (x) => x.multiply(2)) {
  const builder = new RulesBuilder();
  builder.file("rules.toml", RULES);
  builder.function("twice", 1, twice);
  const rules = builder.build();
  const world = new World(rules);
  return { rules, world, hero: world.run(Command.spawnPlain()).entity };
}

test("an argument of the wrong type is never taken for 0", () => {
  const { rules, world, hero } = start();
  const before = world.checksum;
  for (const mistake of [
    () => world.get(undefined, "Health"),
    () => world.get(0.5, "Health"),
    () => world.get(hero),
    () => world.get(hero, "Health\0"),
    () => world.run(Command.despawn(null)),
    () => world.run(Command.despawn(2 ** 32)),
    () => world.run(Command.set("Health", hero)),
    () => world.run(Command.spawnPlain().named("\ud800")),
    () => world.run(Command.send("Ping", hero).targets([hero, -1])),
    () => world.run(Command.feature("Mode", "on")),
    () => world.run({}),
    () => world.rewind(undefined),
    () => world.attach([1, 2]),
    () => new World(rules, { sed: 1 }),
    () => new World(rules, { seed: 2 ** 60 }),
    () => new World(),
    () => new tools.World(rules),
  ]) {
    assert.throws(mistake, TypeError, String(mistake));
  }
  assert.equal(world.checksum, before);
});

test("a freed or mistaken object, and damaged bytes", () => {
  const { rules, world, hero } = start();
  assert.throws(() => new World(world), { status: "bad_handle" });
  assert.throws(() => world.rewind(new World(rules).checkpoint()), { status: "bad_checkpoint" });
  assert.throws(() => world.get(hero, "Helth"), { status: "unknown_name", message: /Health/ });
  assert.throws(() => World.restore(rules, world.snapshot().subarray(1)), {
    status: "bad_snapshot",
  });
  assert.throws(() => new Player("no replay"), { status: "bad_replay" });
  rules[Symbol.dispose]();
  assert.equal(world.run(Command.apply("Hit", hero)).refused, false);
  world.free();
  world.free();
  assert.throws(() => world.step(), { status: "bad_handle", message: "`this` has been freed" });
});

test("a function that throws, or calls back in, poisons only its world", () => {
  const cause = new Error("no dice");
  const bystander = start();
  const thrower = start(() => {
    throw cause;
  });
  assert.throws(() => thrower.world.run(Command.apply("Hit", thrower.hero)), {
    status: "function_failed",
    cause,
  });
  assert.throws(() => thrower.world.checksum, { status: "poisoned" });
  thrower.world.free();

  const meddler = start(() => meddler.world.step());
  assert.throws(
    () => meddler.world.run(Command.apply("Hit", meddler.hero)),
    (it) => it.cause.status === "busy",
  );
  bystander.world.run(Command.apply("Hit", bystander.hero));
  assert.equal(+bystander.world.get(bystander.hero, "Health"), 90);
});

test("long lists and texts come whole, while the memory grows", () => {
  const { world, hero } = start((x) => {
    new RulesBuilder().file("large.toml", new Uint8Array(20_000_000));
    return x;
  });
  world.run(Command.apply("Hit", hero));
  assert.equal(+world.get(hero, "Health"), 95);
  for (let count = 0; count < 30_000; count++) world.run(Command.spawnPlain());
  world.attach("é".repeat(300_000));
  world.step();
  assert.equal(world.events().findLast((it) => it.kind === "spawned").entity, 30_000);
  assert.equal(new TextDecoder().decode(world.attachment()), "é".repeat(300_000));
});

test("running out of memory poisons only the world that did", () => {
  const program = `
    import { Command, init, Rules, World } from "tickwright";
    await init();
    const rules = Rules.parse("attribute.Health.base = 1");
    const [greedy, modest] = [new World(rules), new World(rules)];
    const statusOf = (call) => { try { call(); } catch (error) { return error.status; } };
    const first = statusOf(() => { for (;;) greedy.run(Command.spawnPlain()); });
    console.log(first, statusOf(() => greedy.step()), statusOf(() => greedy.free()), modest.tick);`;
  const options = ["--wasm-max-mem-pages=400", "--input-type=module", "--eval", program];
  assert.equal(execFileSync(process.execPath, options).toString(), "panic poisoned undefined 0\n");
});
