// Lists of rising ticks, and stretches of time.

import type { Gaps } from "./story.ts";

/** The ticks from `from` up to, but without, `to`. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export function fromGaps(gaps: Gaps): number[] {
  let tick = 0;
  return gaps.map((gap) => {
    tick += gap;
    return tick;
  });
}

/** How many of some rising numbers are at or below `limit`. */
export function countUpTo(rising: readonly number[], limit: number): number {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rising[middle] ?? limit) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function within(ticks: readonly number[], { from, to }: Range): number[] {
  return ticks.slice(countUpTo(ticks, from - 1), countUpTo(ticks, to - 1));
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}
