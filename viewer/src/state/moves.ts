// Every way in which the view changes. Each keeps the cursor in the range, and both in the match.

import type { Match } from "../data/match.ts";
import { clamp, type Range } from "../data/ticks.ts";
import { MOST_CURVES, type Place, type View } from "./view.ts";

export type Move = (view: View, match: Match) => View;

const FEWEST_TICKS = 4;

/** These ticks, or as many of the nearest. */
function fit({ from, to }: Range, { whole }: Match): Range {
  const length = Math.min(Math.max(Math.round(to - from), FEWEST_TICKS), whole.to - whole.from);
  const start = clamp(Math.round(from), whole.from, whole.to - length);
  return { from: start, to: start + length };
}

function holds({ from, to }: Range, tick: number): boolean {
  return from <= tick && tick < to;
}

function go(view: View, { range, cursor }: Place): View {
  return { ...view, range, cursor, event: cursor === view.cursor ? view.event : null };
}

export function choose(
  choices: Partial<Pick<View, "focus" | "attribute" | "find" | "filter" | "kind" | "onlyFocus">>,
): Move {
  return (view) => ({ ...view, ...choices });
}

export function toggleCurve(name: string): Move {
  return (view) => {
    const others = view.curves.filter((it) => it !== name);
    const curves = others.length < view.curves.length ? others : [...others, name];
    return { ...view, curves: curves.slice(0, MOST_CURVES) };
  };
}

/** The range comes along if the cursor would leave it. */
export function moveCursor(tick: number): Move {
  return (view, match) => {
    const cursor = clamp(Math.floor(tick), match.whole.from, match.whole.to - 1);
    const half = (view.range.to - view.range.from) / 2;
    const around = fit({ from: cursor - half, to: cursor + half }, match);
    return go(view, { cursor, range: holds(view.range, cursor) ? view.range : around });
  };
}

export function stepTicks(ticks: number): Move {
  return (view, match) => moveCursor(view.cursor + ticks)(view, match);
}

export function stepSeconds(seconds: number): Move {
  return (view, match) => {
    const tick = match.clock.tick(match.clock.seconds(view.cursor) + seconds);
    return moveCursor(Math.round(tick))(view, match);
  };
}

export function chooseEvent(event: number | undefined): Move {
  return (view, match) => {
    const tick = match.log.ticks[event ?? -1];
    if (event === undefined || tick === undefined) return view;
    return { ...moveCursor(tick)(view, match), event };
  };
}

/** A cursor that would be left outside goes to the middle. */
export function showRange(wanted: Range): Move {
  return (view, match) => {
    const range = fit(wanted, match);
    const middle = Math.floor((range.from + range.to) / 2);
    return go(view, { range, cursor: holds(range, view.cursor) ? view.cursor : middle });
  };
}

/** For a range that changes little by little: its edge pushes the cursor along. */
export function slideTo(wanted: Range): Move {
  return (view, match) => {
    const range = fit(wanted, match);
    return go(view, { range, cursor: clamp(view.cursor, range.from, range.to - 1) });
  };
}

export const showWhole: Move = (view, match) => showRange(match.whole)(view, match);

/** Scales the range's length. The tick `around`, or else the cursor, keeps its place on the screen. */
export function zoom(factor: number, around?: number): Move {
  return (view, match) => {
    const [{ from, to }, fixed] = [view.range, around ?? view.cursor];
    // Rounding away from the old length lets the smallest turn of a wheel count.
    const round = factor > 1 ? Math.ceil : Math.floor;
    const length = Math.max(round((to - from) * factor), FEWEST_TICKS);
    const start = fixed - Math.floor(((fixed - from) / (to - from)) * length);
    return slideTo({ from: start, to: start + length })(view, match);
  };
}

/** Shifts the range by a share of its length. The cursor keeps its place on the screen. */
export function pan(share: number): Move {
  return (view, match) => {
    const { from, to } = view.range;
    const ticks = Math.sign(share) * Math.ceil(Math.abs(share) * (to - from));
    const range = fit({ from: from + ticks, to: to + ticks }, match);
    return go(view, { range, cursor: view.cursor + range.from - from });
  };
}

export const lastRange: Move = (view) => {
  const place = view.earlier.at(-1);
  return place ? { ...go(view, place), earlier: view.earlier.slice(0, -1) } : view;
};
