// A fight as a scenario, which expects what the fight came to.

import type { Entity, WorldView } from "tickwright/tools";
import { barsOf } from "./card.ts";
import type { Fight } from "./fight.ts";

/** As an inline value of TOML. What is absent or empty is left out. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const fields = Object.entries(value)
    .filter(([, it]) => it !== undefined && (typeof it !== "object" || Object.keys(it).length > 0))
    .map(([key, it]) => `${/^\w+$/.test(key) ? key : inline(key)} = ${inline(it)}`);
  return `{ ${fields.join(", ")} }`;
}

function expectations(world: WorldView, name: string, entity: Entity): string[] {
  if (!world.exists(entity)) return [`not exists(${name})`];
  using rules = world.rules();
  const bars = barsOf(world, entity).map((it) => it.name);
  const attributes = world
    .attributes(entity)
    .filter((it) => bars.length === 0 || bars.includes(it.attribute));
  const effects = world.effects(entity).filter((it) => it.timed && !rules.isCooldown(it.effect));
  return [
    ...attributes.map((it) => `${name}.${it.attribute} == ${it.value}`),
    ...new Set(
      effects.map(({ effect }) => `stacks(${name}, ${effect}) == ${world.stacks(entity, effect)}`),
    ),
  ];
}

export function scenarioOf(fight: Fight, tickRate: number, name: string, start?: string): string {
  const steps: object[] = [];
  let now = 0;
  const waitUntil = (tick: number) => {
    if (tick > now) steps.push({ wait: Number(((tick - now) / tickRate).toFixed(5)) });
    now = tick;
  };
  for (const { move, refused } of fight.made) {
    waitUntil(move.tick);
    steps.push({ ...move.step, refused });
  }
  waitUntil(fight.tick);
  for (const [name, entity] of fight.named) {
    // A save may have names that no expression can spell.
    if (!/^[\p{L}_][\p{L}\p{N}_]*$/u.test(name)) continue;
    const expect = expectations(fight.world, name, entity);
    if (expect.length > 0) steps.push({ expect });
  }
  const from = start === undefined ? "" : `start = ${inline(start)}\n`;
  const script = steps.map((it) => `  ${inline(it)},\n`).join("");
  return `[[scenario]]\nname = ${inline(name)}\n${from}script = [\n${script}]\n`;
}
