// Which entities have a curve, and how each is told from the others.

import type { Entity, Match } from "../data/match.ts";
import type { View } from "../state/view.ts";

/** The style sheet has this many, as `--curve-N`. */
const COLOURS = 10;
const DASHES = ["none", "6 3", "2 3"];

export interface Pen {
  readonly colour: string;
  readonly dashes: string;
}

/**
 * No two are the same. An entity has the colour of its place if that is free, so it seldom changes.
 * The one in focus chooses last, so that looking around leaves the others as they are.
 */
export function pensOf(
  match: Match,
  { curves, focus }: Pick<View, "curves" | "focus">,
): Map<Entity, Pen> {
  const [pens, taken] = [new Map<Entity, Pen>(), new Set<number>()];
  for (const entity of [...new Set([...curves, focus])].flatMap(
    (it) => match.named.get(it) ?? [],
  )) {
    const round = Math.floor(taken.size / COLOURS);
    let colour = entity.place % COLOURS;
    while (taken.has(round * COLOURS + colour)) colour = (colour + 1) % COLOURS;
    taken.add(round * COLOURS + colour);
    pens.set(entity, { colour: `var(--curve-${colour})`, dashes: DASHES[round] ?? "none" });
  }
  return pens;
}
