// Tracks as shapes. However many points are in view, a shape has only a few for each pixel.

import type { Track } from "../data/match.ts";
import { pointAt } from "../data/moment.ts";
import { type Range, within } from "../data/ticks.ts";
import { type Scale, xOf } from "./scale.ts";

/** A stretch in which a track keeps one value. */
export interface Span extends Range {
  readonly value: number;
}

/** Cut to the range, and without those in which the thing is absent. */
export function spans(track: Track, range: Range): Span[] {
  const found: { from: number; to: number; value: number }[] = [];
  const end = pointAt(track, range.to - 1);
  for (let point = Math.max(0, pointAt(track, range.from)); point <= end; point++) {
    const value = track.values[point] ?? null;
    if (value === null) continue;
    const from = Math.max(track.ticks[point] ?? range.from, range.from);
    const to = Math.min(track.ticks[point + 1] ?? range.to, range.to);
    const last = found.at(-1);
    if (last?.value === value && last.to === from) last.to = to;
    else found.push({ from, to, value });
  }
  return found;
}

/** An SVG path of steps, with a gap wherever the spans have one. */
export function stepPath(all: readonly Span[], scale: Scale, yOf: (value: number) => number) {
  let path = "";
  let [top, bottom] = [Infinity, -Infinity];
  all.forEach((span, index) => {
    const [left, right] = [span.from, span.to].map((tick) => Math.round(xOf(scale, tick)));
    const y = yOf(span.value);
    if (all[index - 1]?.to !== span.from) path += `M${left} ${y}`;
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
    if (left === right && all[index + 1]?.from === span.to) return;
    path += `${top < bottom ? `V${top}V${bottom}` : ""}V${y}H${right}`;
    [top, bottom] = [Infinity, -Infinity];
  });
  return path;
}

export interface Bar {
  readonly left: number;
  readonly width: number;
  readonly value: number;
}

/** Each is a pixel wide at least, and no two begin in the same pixel. */
export function bars(all: readonly Span[], scale: Scale): Bar[] {
  const found: Bar[] = [];
  for (const { from, to, value } of all) {
    const left = Math.round(xOf(scale, from));
    if (found.at(-1)?.left === left) found.pop();
    found.push({ left, width: Math.max(1, Math.round(xOf(scale, to)) - left), value });
  }
  return found;
}

/** An SVG path with an upright line at each of these ticks that is in view. */
export function strokePath(ticks: readonly number[], scale: Scale, height: number): string {
  const columns = new Set(within(ticks, scale).map((tick) => Math.round(xOf(scale, tick))));
  return [...columns].map((x) => `M${x + 1} 0v${height}`).join("");
}
