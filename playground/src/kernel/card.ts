// What the sandbox draws of one entity, as plain data.

import type { ActiveEffect, Entity, Rules, Tooltip, WorldView } from "tickwright/tools";
import type { Step } from "../work/work.ts";
import type { Fight } from "./fight.ts";

export const MOST_BADGES = 40;
const MOST_VALUES = 100;
const MOST_MEMBERS = 10;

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

export interface Bar {
  readonly name: string;
  readonly value: number;
  /** None where it has no upper bound. */
  readonly most?: number;
}

export interface Card {
  readonly entity: Entity;
  readonly name: string;
  readonly archetype?: string;
  /** The step that gives it its name, if it has none yet. */
  readonly find?: Extract<Step, { find: string }>;
  readonly bars: readonly Bar[];
  readonly values: readonly { name: string; value: string; isModified: boolean }[];
  readonly effects: readonly Badge[];
  readonly running: readonly string[];
  /** Its own links, and the lists of those that have it as one, in words. */
  readonly links: readonly string[];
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

export function worded(name: string, tooltip: Tooltip) {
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

function linksOf(fight: Fight, rules: Rules, entity: Entity): string[] {
  const own = fight.world.links(entity).map(({ link, to }) => `${link}: ${fight.nameOf(to)}`);
  const lists = rules.ids("link").flatMap(({ name }) => {
    const members = fight.world.linked(entity, name);
    const shown = members.slice(0, MOST_MEMBERS).map((it) => fight.nameOf(it));
    if (members.length > shown.length) shown.push(`${members.length - shown.length} more`);
    return shown.length > 0 ? [`${name} of ${shown.join(", ")}`] : [];
  });
  return [...own, ...lists].slice(0, MOST_BADGES);
}

export function cardOf(fight: Fight, rules: Rules, entity: Entity): Card {
  const { world } = fight;
  const archetype = world.archetype(entity);
  const name = fight.nameOf(entity);
  const effects = world.effects(entity).filter((it) => !rules.isCooldown(it.effect));
  const attributes = world.attributes(entity).filter((it) => !rules.isMeta(it.attribute));
  return {
    entity,
    name,
    archetype,
    find:
      fight.named.has(name) || !archetype
        ? undefined
        : { find: name, archetype, nth: fight.unnamed(archetype).indexOf(entity) },
    bars: barsOf(world, entity),
    links: linksOf(fight, rules, entity),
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
