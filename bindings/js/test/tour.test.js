// Each part of the package, as a game would use it.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import * as tickwright from "tickwright";

const { Client, Command, Feed, NOBODY, Num, Player, Recorder, Rules, Server, World } = tickwright;
await tickwright.init(readFileSync(new URL(import.meta.resolve("tickwright/core.wasm"))));

const RULES = `
  attribute = { Health = { min = 0 }, Mana = {}, Gold.visible = "owner" }
  archetype.Mage = { attributes = { Health = 100, Mana = 25, Gold = 7 }, abilities = ["Bolt"] }
  effect.Hit.execute = [{ attribute = "Health", add = "-data.Amount" }]
  effect.Ward = { duration = 2, modifiers = [{ attribute = "Health", add = 0.1 }], allow = ["modified_pool"] }

  [ability.Bolt]
  cost = { Mana = 10 }
  accepts = true
  script = [{ apply = "Hit", data = { Amount = "15 * level" } }]
  ui.text = "Deals {Hit.data.Amount} for {cost.Mana}."`;

function duel(rules = Rules.parse(RULES)) {
  const world = new World(rules, { seed: 2n ** 64n - 1n });
  return { rules, world, hero: world.spawn("Mage"), foe: world.spawn("Mage") };
}

test("the package has the kernel's version", () => {
  const { version } = JSON.parse(readFileSync("node_modules/tickwright/package.json"));
  assert.equal(tickwright.version(), version);
});

test("a faulty rule set says where, and what was meant", () => {
  assert.throws(
    () => Rules.parse("attribute.Speed = {}\neffect.Slow.duraton = 1"),
    ({ status, details: { diagnostics } }) => {
      const [{ line, suggestion }] = diagnostics;
      assert.deepEqual([status, line, suggestion], ["bad_rules", 2, "duration"]);
      return true;
    },
  );
});

test("a folder loads with the tables that it names, in any letter case", () => {
  const folder = mkdtempSync("rules");
  for (const name of ["game/.git", "Data"]) mkdirSync(`${folder}/${name}`, { recursive: true });
  writeFileSync(`${folder}/game/.git/not.toml`, "?");
  writeFileSync(`${folder}/Data/Levels.csv`, "Level,Health\n1,100\n2,150\n");
  writeFileSync(
    `${folder}/game/rules.TOML`,
    `curve.Growth = { file = "../data/levels.csv", column = "Health" }
     attribute.Health.base = 0
     effect.Grow.execute = [{ attribute = "Health", add = "curve(Growth, 2)" }]`,
  );
  const world = new World(Rules.load(`${folder}/game`));
  const { entity } = world.run(Command.spawnPlain());
  world.run(Command.apply("Grow", entity));
  assert.equal(`${world.get(entity, "Health")}`, "150");
  assert.throws(() => Rules.load(`${folder}/Data`), /expected a `.toml` file/);
  assert.throws(() => Rules.load("nowhere"), { status: "bad_rules", message: /nowhere/ });
});

test("a float is the rules' decimal", () => {
  const { world, hero } = duel();
  world.run(Command.apply("Ward", hero));
  assert.equal(Num.from(0.1).bits, 429496730n);
  assert.ok(world.get(hero, "Health").equals(100.1));
  assert.equal(JSON.stringify(Num.from("-1.25").multiply(3)), '"-3.75"');
  assert.equal(Num.from(-1.25).toNumber(), -1.25);
  assert.deepEqual(
    [-0.5, 0.75, 0.25]
      .map(Num.from)
      .sort((a, b) => a.compare(b))
      .map(Number),
    [-0.5, 0.25, 0.75],
  );
  assert.equal(Num.fromBits(-(2n ** 63n)).bits, -(2n ** 63n));
  for (const unfit of [Number.NaN, 1e10, "one"])
    assert.throws(() => Num.from(unfit), { status: "bad_argument" });
});

test("a refusal is a value", () => {
  const { world, hero, foe } = duel();
  const bolt = Command.activate("bolt", hero).on(foe);
  assert.deepEqual(
    [1, 2, 3].map(() => world.run(bolt).reason),
    ["none", "none", "cost"],
  );
  assert.equal(world.run(bolt).culprit.name, "Mana");
  assert.equal(world.run(Command.apply("Wart", hero)).reason, "unknown_name");
  assert.match(world.refusal(), /Ward/);
});

test("events are plain objects, with names and causes", () => {
  const { world, hero, foe } = duel();
  world.step();
  world.run(Command.activate("Bolt", hero).on(foe));
  world.step();
  const { causeSubject, ...wound } = world.events().find((it) => it.attribute === "Health");
  assert.deepEqual(wound, {
    ...{ kind: "attribute_changed", entity: foe, source: hero, attribute: "Health" },
    ...{ oldValue: Num.from(100), newValue: Num.from(85), cause: "ability", causeEntity: hero },
  });
  assert.deepEqual([causeSubject.kind, causeSubject.name], ["ability", "Bolt"]);
});

test("reading, tooltips and previews", () => {
  const { world, hero, foe } = duel();
  const { handle } = world.run(Command.apply("Ward", hero).by(foe));
  const [ward] = world.effects(hero);
  assert.deepEqual(
    [ward.effect, ward.source, +ward.timeLeft, ward.handle],
    ["Ward", foe, 2, handle],
  );
  assert.equal(world.explain(hero, "Health").channels[0].modifiers[0].magnitude, "0.1");
  assert.equal(world.get(NOBODY, "Health"), undefined);
  assert.equal(world.seed, 2n ** 64n - 1n);
  assert.equal(
    world.tooltip("ability", "Bolt", hero, foe, { level: 2 }).text("text"),
    "Deals 30 for 10.",
  );
  const changes = world.preview(Command.activate("Bolt", hero).on(foe)).changes();
  assert.deepEqual(
    changes.map((it) => `${it.subject.name} ${it.mean}`),
    ["Mana -10", "Health -15"],
  );
});

test("the feed takes back what a rewind undid", () => {
  const { world, hero } = duel();
  const feed = new Feed();
  const heard = (isFinal) => {
    world.step();
    feed.push(world);
    feed.confirm(isFinal ? world.tick : 1);
    feed.poll();
    const wards = feed.notices().filter((it) => it.event.kind === "effect_applied");
    return wards.map((it) => `${it.status} ${it.event.effect}`);
  };
  heard();
  const saved = world.checkpoint();
  world.run(Command.apply("Ward", hero));
  assert.deepEqual(heard(), ["predicted Ward"]);
  world.rewind(saved);
  assert.deepEqual(heard(true), ["cancelled Ward"]);
});

test("saves outlive a patch, and names are each world's own", () => {
  const { rules, world, hero } = duel();
  world.run(Command.apply("Ward", hero));
  assert.equal(World.restore(rules, world.snapshot()).checksum, world.checksum);
  const patched = Rules.parse(RULES.replaceAll("Ward", "WARD").replace("add = 0.1", "add = 5"));
  assert.throws(() => World.restore(patched, world.snapshot()), { status: "bad_snapshot" });
  const migrated = World.migrate(patched, world.snapshot());
  assert.equal(+migrated.get(hero, "Health"), 105);
  assert.deepEqual(
    [world, migrated].map((it) => it.effects(hero)[0].effect),
    ["Ward", "WARD"],
  );
  const saved = world.checkpoint();
  world.reload(patched);
  assert.equal(world.effects(hero)[0].effect, "WARD");
  world.rewind(saved);
  assert.equal(world.effects(hero)[0].effect, "Ward");
});

test("a client predicts, and a server decides, keeps secrets and records", () => {
  const { rules, world, hero, foe } = duel();
  const server = new Server(world);
  assert.throws(() => world.step(), { status: "bad_handle" });
  const recorder = new Recorder(server.world);
  const id = server.join();
  server.setOwner(hero, id);
  const update = (step) => {
    step();
    recorder.record(server.world);
    assert.equal(server.poll(), 1);
    return server.message(0);
  };
  const client = Client.join(
    rules,
    update(() => server.step()),
  );
  assert.deepEqual(
    [hero, foe].map((it) => client.world.get(it, "Gold")?.toString()),
    ["7", undefined],
  );

  const asked = [];
  for (const answer of [true, false]) {
    client.predict(Command.activate("Bolt", hero).on(foe));
    client.step();
    server.receive(id, client.message());
    const allows = (request) => {
      asked.push(`${request.subject.name} at ${server.world.get(request.target, "Health")}`);
      return answer;
    };
    for (const _ of [1, 2]) client.receive(update(() => server.stepWith(allows)));
  }
  client.poll();
  assert.deepEqual(asked, ["Bolt at 100", "Bolt at 85"]);
  assert.deepEqual(
    client.verdicts().map((it) => it.rejection),
    ["none", "not_allowed"],
  );
  assert.equal(+client.world.get(foe, "Health"), 85);

  client.request(Command.activate("Bolt", hero).targets([hero, foe]));
  server.receive(id, client.message());
  const targets = [];
  const refuses = (_, details) => {
    targets.push(...details.map((it) => it.entity));
    return false;
  };
  for (const _ of [1, 2]) update(() => server.stepWith(refuses));
  assert.deepEqual(targets, [hero, foe]);
  recorder.finishWith(server.world);
  assert.equal(new Player(recorder.bytes()).verifyToEnd().checksum, server.world.checksum);
});
