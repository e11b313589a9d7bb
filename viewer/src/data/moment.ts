// What is so after one tick.

import type { Entity, Match, Track } from "./match.ts";
import type { Explanation, Holding } from "./story.ts";
import { countUpTo } from "./ticks.ts";

/** The place of the point that holds at a tick; −1 before the first. */
export function pointAt(track: Track, tick: number): number {
  return countUpTo(track.ticks, tick) - 1;
}

export function valueAt(track: Track | undefined, tick: number): number | null {
  return track?.values[pointAt(track, tick)] ?? null;
}

export function exists(entity: Entity, tick: number): boolean {
  return entity.life.from <= tick && tick < entity.life.to;
}

export interface Explained extends Explanation {
  readonly base: number;
  readonly unbounded: number;
  readonly value: number;
}

export function explainAt(match: Match, track: Track, tick: number): Explained | undefined {
  const point = pointAt(track, tick);
  const value = track.values[point] ?? null;
  const stored = match.explanations[track.details[point] ?? -1];
  if (value === null || !stored) return undefined;
  return { ...stored, value, base: stored.base ?? value, unbounded: stored.unbounded ?? value };
}

/** The instances of an effect, or the runs of an ability, with the ticks that are left by now. */
export function holdingsAt(match: Match, track: Track, tick: number): Holding[] {
  if (valueAt(track, tick) === null) return [];
  const point = pointAt(track, tick);
  const passed = tick - (track.ticks[point] ?? tick);
  const stored = match.holdings[track.details[point] ?? -1] ?? [];
  return stored.map((it) => ({ ...it, left: it.left === null ? null : it.left - passed }));
}

/** The links that are set, each with the name of its entity. */
export function linksAt(match: Match, entity: Entity, tick: number): [string, string][] {
  return entity.tracks.flatMap((track): [string, string][] => {
    const word = track.kind === "link" ? valueAt(track, tick) : null;
    return word === null ? [] : [[track.name, match.text(word)]];
  });
}

/** Under each link's name, the names of those whose link is this entity. */
export function linkedAt(match: Match, entity: Entity, tick: number): Map<string, string[]> {
  const lists = new Map<string, string[]>();
  for (const holder of match.entities.filter((it) => exists(it, tick))) {
    for (const [link, name] of linksAt(match, holder, tick)) {
      if (name !== entity.name) continue;
      if (!lists.has(link)) lists.set(link, []);
      lists.get(link)?.push(holder.name);
    }
  }
  return lists;
}
