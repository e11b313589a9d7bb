// From ticks and values to pixels, and the round numbers that label an axis.

import { type Clock, minutesAndSeconds } from "../data/clock.ts";
import type { Range } from "../data/ticks.ts";

const PIXELS_PER_TIME = 76;
const TIME_STEPS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800];

export interface Scale extends Range {
  readonly width: number;
}

export interface Mark {
  /** In pixels. */
  readonly at: number;
  readonly label: string;
}

export function xOf({ from, to, width }: Scale, tick: number): number {
  return ((tick - from) / (to - from)) * width;
}

/** 1, 2 or 5 times a power of ten. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function multiples(step: number, first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

export function timeMarks(scale: Scale, clock: Clock): Mark[] {
  if (scale.width <= 0) return [];
  const [start, end] = [clock.seconds(scale.from), clock.seconds(scale.to)];
  const least = ((end - start) * PIXELS_PER_TIME) / scale.width;
  const step = TIME_STEPS.find((it) => it >= least) ?? 3600 * Math.ceil(roundStep(least / 3600));
  return multiples(step, Math.ceil(start / step), Math.floor(end / step)).map((seconds) => ({
    at: xOf(scale, clock.tick(seconds)),
    label: minutesAndSeconds(seconds, step < 1 ? 2 : 0),
  }));
}

export interface ValueAxis {
  readonly marks: readonly Mark[];
  yOf(value: number): number;
}

/** It starts at 0 unless the values keep far from there. */
export function valueAxis(least: number, most: number, height: number): ValueAxis {
  const low = least >= 0 && least <= most / 2 ? 0 : least;
  const margin = most > low ? 0 : Math.abs(most) / 10 || 1;
  const count = Math.max(2, Math.floor(height / 32));
  const step = Math.max(roundStep((most - low + 2 * margin) / count), 0.0001);
  const [first, last] = [Math.floor((low - margin) / step), Math.ceil((most + margin) / step)];
  const yOf = (value: number) => Math.round(((last - value / step) / (last - first)) * height);
  const label = (value: number) => String(Number(value.toFixed(4)));
  return {
    yOf,
    marks: multiples(step, first, last).map((it) => ({ at: yOf(it), label: label(it) })),
  };
}
