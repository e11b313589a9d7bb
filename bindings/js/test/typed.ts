// The types refuse mistakes. `names.ts` is what `tickwright generate` writes for the duel's rules.

import { Command, type Entity, type Num, type World } from "tickwright";
import { Abilities, Attributes } from "./names.js";

export function damageTaken(world: World, hero: Entity): Num[] {
  world.run(Command.activate(Abilities.Bolt, hero).level(0.5));
  // @ts-expect-error: there is no such name
  world.get(hero, Attributes.Helth);
  // @ts-expect-error: a number is no entity
  world.get(7, Attributes.Health);
  return world.events().flatMap((event) => {
    // @ts-expect-error: only some kinds have it
    event.newValue;
    const isWound = event.kind === "attribute_changed" && event.attribute === Attributes.Health;
    return isWound ? [event.oldValue.subtract(event.newValue)] : [];
  });
}
