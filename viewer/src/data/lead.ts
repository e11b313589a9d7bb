// Which attribute a match is about.

import type { Match, Track } from "./match.ts";

const LIKE_HEALTH = /^(health|hp|life|hit_?points)$/i;

/** Whether anything was done to it that stays done, unlike a modifier. */
function baseMoves(match: Match, { values, details }: Track): boolean {
  const bases = values.flatMap((value, point) =>
    value === null ? [] : [match.explanations[details[point] ?? -1]?.base ?? value],
  );
  return bases.some((base) => base !== bases[0]);
}

/**
 * The attribute whose base the entities most often change in one another. Where nobody does, it is
 * one that is named like health, or else the one that changes most.
 */
export function leadAttribute(match: Match): string {
  const scores = new Map<string, { hits: number; points: number }>();
  for (const track of match.entities.flatMap((entity) => [...entity.attributes.values()])) {
    const score = scores.get(track.name) ?? { hits: 0, points: 0 };
    score.hits += track.hits > 0 && baseMoves(match, track) ? track.hits : 0;
    score.points += track.ticks.length;
    scores.set(track.name, score);
  }
  const health = (name: string) => Number(LIKE_HEALTH.test(name));
  const ranked = [...scores].sort(
    ([one, a], [other, b]) => b.hits - a.hits || health(other) - health(one) || b.points - a.points,
  );
  return ranked[0]?.[0] ?? "";
}
