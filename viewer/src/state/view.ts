// What the reader is looking at: the viewer's one state.

import { leadAttribute } from "../data/lead.ts";
import type { Match } from "../data/match.ts";
import type { Range } from "../data/ticks.ts";

/** A longer match opens on its first minute, since the whole of it is too dense to read. */
const LONGEST_SHOWN_WHOLE = 120;
const FIRST_CURVES = 3;
export const MOST_CURVES = 29;

/** The cursor is always in the range, so the values and the log describe a moment in sight. */
export interface Place {
  readonly range: Range;
  readonly cursor: number;
}

/** It holds names, not places, so it keeps its meaning when the match grows or is played again. */
export interface View extends Place {
  /** The entity whose details and timeline are shown. It has a curve while it is. */
  readonly focus: string;
  readonly attribute: string;
  /** The entities whose curves stay. */
  readonly curves: readonly string[];
  /** What is typed above the entities. */
  readonly find: string;
  /** What is typed above the log. */
  readonly filter: string;
  /** `main`, `all`, or a kind of event. */
  readonly kind: string;
  readonly onlyFocus: boolean;
  /** The chosen event's place in the log. It is at the cursor. */
  readonly event: number | null;
  /** Where the reader was before each change of range. It is no part of the address. */
  readonly earlier: readonly Place[];
}

export function firstView(match: Match): View {
  const { clock, whole } = match;
  const attribute = leadAttribute(match);
  const curves = match.entities.filter((entity) => entity.attributes.has(attribute));
  const start = clock.seconds(whole.from);
  const isLong = clock.seconds(whole.to - 1) > start + LONGEST_SHOWN_WHOLE;
  const range = isLong ? { from: whole.from, to: Math.round(clock.tick(start + 60)) } : whole;
  const [focus = match.entities[0]] = curves;
  const firstSeen = focus?.life.from ?? whole.from;
  return {
    range,
    cursor: firstSeen < range.to ? firstSeen : range.from,
    focus: focus?.name ?? "",
    attribute,
    curves: curves.slice(0, FIRST_CURVES).map((entity) => entity.name),
    find: "",
    filter: "",
    kind: "main",
    onlyFocus: false,
    event: null,
    earlier: [],
  };
}
