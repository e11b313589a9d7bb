// What the sandbox draws of a fight, as plain data.

import { Command, type Entity, type Rules, type WorldView } from "tickwright/tools";
import { type Badge, type Card, cardOf, MOST_BADGES, worded } from "./card.ts";
import type { Fight, Line } from "./fight.ts";

const MOST_CARDS = 24;
const MOST_CHOICES = 1000;

/** What the designer has chosen. An entity that is not there gives way to a likely one. */
export interface Focus {
  readonly caster?: number;
  readonly target?: number;
  /** An ability's `targets`. Without any, it is given the target. */
  readonly listed: readonly number[];
  /** A part of the names of the entities to show first. */
  readonly sought: string;
}

export interface Choice {
  readonly name: string;
  /** The data that it must be given. */
  readonly needs: readonly string[];
}

export interface Scene {
  readonly tickRate: number;
  readonly cards: readonly Card[];
  readonly unshown: number;
  readonly caster?: Card;
  readonly target?: Card;
  readonly listed: readonly Card[];
  readonly abilities: readonly (Badge & Choice & { takesTargets: boolean })[];
  readonly choices: { archetype: Choice[]; effect: Choice[]; ability: Choice[] };
  readonly log: readonly Line[];
  readonly refusal: string;
}

function castable(world: WorldView, rules: Rules, caster: Entity): string[] {
  return world
    .abilities(caster)
    .map((it) => it.ability)
    .filter((it) => !rules.hasTrigger(it));
}

function abilitiesOf(
  world: WorldView,
  rules: Rules,
  caster: Entity,
  target: Entity,
  targets: Entity[],
): Scene["abilities"] {
  return castable(world, rules, caster)
    .slice(0, MOST_BADGES)
    .map((ability) => {
      const [needs, takesTargets] = [rules.abilityNeeds(ability), rules.maxTargets(ability) > 0];
      const aimed = Command.activate(ability, caster)
        .on(target)
        .targets(takesTargets ? targets : []);
      const command = needs.reduce((it, name) => it.data(name, 1), aimed);
      const { refused, reason } = world.canActivate(command);
      const [left, whole] = [
        world.cooldownTicks(caster, ability),
        world.cost(command).cooldownTicks,
      ];
      const notes = [
        ...world.charges(command).map((it) => `Costs ${it.amount.onGrid()} ${it.attribute}`),
        ...(whole > 0 ? [`Cooldown ${Number((whole / rules.tickRate).toFixed(2))} s`] : []),
        ...(refused ? [`Would be refused: ${reason.replaceAll("_", " ")}`] : []),
      ];
      const time = left > 0 && {
        secondsLeft: left / rules.tickRate,
        share: Math.min(1, left / whole),
      };
      const words = worded(ability, world.tooltip("ability", ability, caster, target));
      return { ...words, ...time, notes, needs, takesTargets, isIdle: refused };
    });
}

function choicesOf(rules: Rules): Scene["choices"] {
  const names = (kind: keyof Scene["choices"]) =>
    rules
      .ids(kind)
      .slice(0, MOST_CHOICES)
      .map((it) => it.name);
  const effects = names("effect").filter((name) => !rules.isCooldown(name));
  return {
    archetype: names("archetype").map((name) => ({ name, needs: [] })),
    effect: effects.map((name) => ({ name, needs: rules.effectNeeds(name) })),
    ability: names("ability").map((name) => ({ name, needs: [] })),
  };
}

/** Where there are too many: those in focus, those sought, and then the latest that have a name. */
function shownOf(fight: Fight, living: Entity[], focus: Focus): Entity[] {
  const sought = focus.sought.trim().toLowerCase();
  const found = sought
    ? living.filter((it) => fight.nameOf(it).toLowerCase().includes(sought))
    : [];
  const chosen = [focus.caster, focus.target, ...focus.listed].flatMap(
    (it) => living.find((one) => one === it) ?? [],
  );
  const named = [...fight.named.values()].filter((it) => fight.world.exists(it)).reverse();
  const all = new Set([...chosen, ...(sought ? found : [...named, ...living])]);
  return [...all].slice(0, MOST_CARDS).sort((a, b) => a - b);
}

export function sceneOf(fight: Fight, rules: Rules, focus: Focus): Scene {
  const { world } = fight;
  const living = world.entities();
  const cards = shownOf(fight, living, focus).map((entity) => cardOf(fight, rules, entity));
  const chosen = (entity?: number) => cards.find((it) => it.entity === entity);
  const caster =
    chosen(focus.caster) ??
    cards.find((it) => castable(world, rules, it.entity).length > 0) ??
    cards[0];
  const others = cards.filter((it) => it !== caster);
  const target =
    chosen(focus.target) ?? others.find((it) => it.bars.length > 0) ?? others[0] ?? caster;
  const listed = focus.listed.flatMap((it) => chosen(it) ?? []);
  const targets = (listed.length > 0 ? listed : [target]).flatMap((it) => it?.entity ?? []);
  /** The kernel knows an entity without a name only by its number. */
  const named = (text: string) =>
    text.replace(/#(\d+)/g, (_, number) => fight.nameOf(Number(number) as Entity));
  return {
    tickRate: rules.tickRate,
    cards,
    unshown: living.length - cards.length,
    caster,
    target,
    listed,
    abilities:
      caster && target ? abilitiesOf(world, rules, caster.entity, target.entity, targets) : [],
    choices: choicesOf(rules),
    log: fight.log().map((it) => ({ ...it, text: named(it.text) })),
    refusal: named(fight.refusal),
  };
}
