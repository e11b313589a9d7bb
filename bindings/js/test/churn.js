// The benchmark `game_churn`, as `workloads` has it: `node churn.js SIZE TICKS RULES`. It prints the
// nanoseconds of a tick, by the median of every ten, and the checksum at the end.

import assert from "node:assert/strict";
import { Command, init, Rules, World } from "tickwright";

await init();
const [size, ticks] = process.argv.slice(2, 4).map(Number);
const world = new World(Rules.load(process.argv[4]), { history: 8, withoutChecksums: true });
const buffs = ["Buff0", "Buff1", "Buff2", "Buff3"];
let [now, losses] = [1, 0];

function tick() {
  for (const [place, buff] of buffs.entries()) {
    for (let member = (now + 25 * place) % 100; member < size; member += 100) {
      assert.ok(!world.run(Command.apply(buff, member)).refused);
    }
  }
  for (let member = (now + 2) % 10; now <= 10 && member < size; member += 10) {
    world.run(Command.apply("Poison", member).by((member + 1) % size));
    world.run(Command.apply("Alive", member));
  }
  world.step();
  now++;
  for (const event of world.events()) {
    if (event.kind === "attribute_changed" && event.attribute === "Health") losses++;
  }
}

for (let member = 0; member < size; member++) world.run(Command.spawnPlain());
world.step();
while (now <= 200) tick();
losses = 0;

const times = Float64Array.from({ length: ticks / 10 }, () => {
  const begun = performance.now();
  for (let each = 0; each < 10; each++) tick();
  return (performance.now() - begun) * 1e5;
}).sort();
assert.equal(losses, times.length * size);
console.log(Math.round(times[times.length >> 1]), world.checksum.toString(16).padStart(16, "0"));
