// What the sandbox draws of a fight, as plain data.

import {
  type ActiveEffect,
  Command,
  type Entity,
  type Rules,
  type Tooltip,
  type WorldView,
} from "tickwright/tools";
import type { Step } from "../work/work.ts";
import type { Fight, Line } from "./fight.ts";

const MOST_CARDS = 24;
const MOST_BADGES = 40;
const MOST_VALUES = 100;
const MOST_CHOICES = 1000;

/** What the designer has chosen. An entity that is not there gives way to the first that is. */
export interface Focus {
  readonly caster?: number;
  readonly target?: number;
}

/** An effect on an entity, or an ability of the caster. */
export interface Badge {
  readonly name: string;
  readonly title: string;
  readonly text: string;
  readonly notes: readonly string[];
  readonly stacks?: number;
  readonly secondsLeft?: number;
  /** How much of its time is left, from 0 to 1. */
  readonly share?: number;
  /** Inhibited, or not to be cast now. */
  readonly isIdle: boolean;
}

export interface Choice {
  readonly name: string;
  /** The data that it must be given. */
  readonly needs: readonly string[];
}

export interface Bar {
  readonly name: string;
  readonly value: number;
  /** None where it has no upper bound. */
  readonly most?: number;
}

export interface Card {
  readonly entity: number;
  readonly name: string;
  readonly archetype?: string;
  /** The step that gives it its name, if it has none yet. */
  readonly find?: Extract<Step, { find: string }>;
  readonly bars: readonly Bar[];
  readonly values: readonly { name: string; value: string; isModified: boolean }[];
  readonly effects: readonly Badge[];
  readonly running: readonly string[];
}

export interface Scene {
  readonly tickRate: number;
  readonly cards: readonly Card[];
  readonly unshown: number;
  readonly caster?: Card;
  readonly target?: Card;
  readonly abilities: readonly (Badge & Choice & { takesTargets: boolean })[];
  readonly choices: { archetype: Choice[]; effect: Choice[]; ability: Choice[] };
  readonly log: readonly Line[];
  readonly refusal: string;
}

/** Pools, which another attribute bounds, and whatever is named as health is. */
export function barsOf(world: WorldView, entity: Entity): Bar[] {
  return world
    .attributes(entity)
    .slice(0, MOST_VALUES)
    .flatMap(({ attribute: name, value }) => {
      const { max, max_attribute } = world.explain(entity, name) ?? {};
      const isBar = max_attribute || /^(health|life|hp|mana|energy)$/i.test(name);
      return isBar ? [{ name, value: value.toNumber(), most: max ? Number(max) : undefined }] : [];
    });
}

function worded(name: string, tooltip: Tooltip) {
  using it = tooltip;
  return { name, title: it.text("name") || name, text: it.text("text") };
}

function effectBadge(world: WorldView, it: ActiveEffect): Badge {
  const source = it.source !== it.handle.entity && world.name(it.source);
  const notes = [source && `From ${source}`, it.inhibited && "Inhibited"].filter(
    (it) => typeof it === "string" && it,
  );
  const time = it.timed && {
    secondsLeft: it.timeLeft.toNumber(),
    share: it.ticksLeft / it.durationTicks,
  };
  const words = worded(it.effect, world.tooltipOf(it.handle));
  return { ...words, ...time, notes: notes as string[], stacks: it.stacks, isIdle: it.inhibited };
}

function cardOf(fight: Fight, rules: Rules, entity: Entity): Card {
  const { world } = fight;
  const archetype = world.archetype(entity);
  const known = [...fight.named].find(([, it]) => it === entity)?.[0];
  const name = known ?? `${archetype?.toLowerCase() ?? "entity"}_${entity}`;
  const effects = world.effects(entity).filter((it) => !rules.isCooldown(it.effect));
  const attributes = world.attributes(entity).filter((it) => !rules.isMeta(it.attribute));
  return {
    entity,
    name,
    archetype,
    find:
      known || !archetype
        ? undefined
        : { find: name, archetype, nth: fight.unnamed(archetype).indexOf(entity) },
    bars: barsOf(world, entity),
    values: attributes.slice(0, MOST_VALUES).map(({ attribute, value }) => {
      const isModified = !world.base(entity, attribute)?.equals(value);
      return { name: attribute, value: value.toString(), isModified };
    }),
    effects: effects
      .sort((a, b) => Number(b.timed) - Number(a.timed))
      .slice(0, MOST_BADGES)
      .map((it) => effectBadge(world, it)),
    running: world
      .running(entity)
      .slice(0, MOST_BADGES)
      .map((it) => it.ability),
  };
}

function abilitiesOf(
  world: WorldView,
  rules: Rules,
  caster: Entity,
  target: Entity,
): Scene["abilities"] {
  const castable = world.abilities(caster).filter((it) => !rules.hasTrigger(it.ability));
  return castable.slice(0, MOST_BADGES).map(({ ability }) => {
    const [needs, takesTargets] = [rules.abilityNeeds(ability), rules.maxTargets(ability) > 0];
    const aimed = Command.activate(ability, caster)
      .on(target)
      .targets(takesTargets ? [target] : []);
    const command = needs.reduce((it, name) => it.data(name, 1), aimed);
    const { refused, reason } = world.canActivate(command);
    const [left, whole] = [world.cooldownTicks(caster, ability), world.cost(command).cooldownTicks];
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

export function sceneOf(fight: Fight, rules: Rules, focus: Focus): Scene {
  const { world, refusal } = fight;
  const living = world.entities();
  // However many are summoned, those that the designer made are shown.
  const named = [...fight.named.values()].filter((it) => world.exists(it));
  const shown = [...new Set([...named, ...living])].slice(0, MOST_CARDS).sort((a, b) => a - b);
  const cards = shown.map((entity) => cardOf(fight, rules, entity));
  const caster = cards.find((it) => it.entity === focus.caster) ?? cards[0];
  const target =
    cards.find((it) => it.entity === focus.target) ?? cards.find((it) => it !== caster) ?? caster;
  return {
    tickRate: rules.tickRate,
    cards,
    unshown: living.length - cards.length,
    caster,
    target,
    abilities:
      caster && target
        ? abilitiesOf(world, rules, caster.entity as Entity, target.entity as Entity)
        : [],
    choices: choicesOf(rules),
    log: fight.log(),
    refusal,
  };
}
