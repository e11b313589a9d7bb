// Between ticks and times, in a match whose tick rate may change at a reload.

import type { Pace } from "./story.ts";
import type { Range } from "./ticks.ts";

const TIME = /^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.(\d*))?)s?$/;

/** Such as `2:05.50`. */
export function minutesAndSeconds(seconds: number, decimals: number): string {
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

export class Clock {
  /** Enough to tell any two ticks apart. */
  private readonly decimals: number;

  constructor(private readonly paces: readonly Pace[]) {
    this.decimals = Math.max(2, ...paces.map((pace) => Math.ceil(Math.log10(pace.rate))));
  }

  private pace(applies: (pace: Pace) => boolean): Pace {
    return this.paces.reduce((last, pace) => (applies(pace) ? pace : last));
  }

  /** The rate of the step that led to this tick. */
  rate(tick: number): number {
    return this.pace((pace) => pace.tick < tick).rate;
  }

  rates({ from, to }: Range): number[] {
    const later = this.paces.filter((pace) => from < pace.tick && pace.tick < to);
    return [this.rate(from + 1), ...later.map((pace) => pace.rate)];
  }

  seconds(tick: number): number {
    const pace = this.pace((it) => it.tick <= tick);
    return pace.seconds + (tick - pace.tick) / pace.rate;
  }

  /** With its fraction. */
  tick(seconds: number): number {
    const pace = this.pace((it) => it.seconds <= seconds);
    return pace.tick + (seconds - pace.seconds) * pace.rate;
  }

  time(tick: number): string {
    return minutesAndSeconds(this.seconds(tick), this.decimals);
  }

  /** The tick nearest to a time such as `1:43.3`, `1:02:00`, `95` or `95s`. */
  parse(text: string): number | undefined {
    const time = parseTime(text);
    return time && Math.round(this.tick(time.seconds));
  }

  /** The ticks whose times begin as this one is written: all of a second for `1:43`. */
  span(text: string): Range | undefined {
    const time = parseTime(text);
    if (!time) return undefined;
    const [start, end] = [time.seconds, time.seconds + 10 ** -time.decimals];
    const firstAt = (seconds: number) => {
      const near = Math.max(0, Math.floor(this.tick(seconds)) - 1);
      const shown = (tick: number) => Number(this.seconds(tick).toFixed(this.decimals));
      return [near, near + 1].find((tick) => shown(tick) > seconds - 1e-9) ?? near + 2;
    };
    return { from: firstAt(start), to: firstAt(end) };
  }
}

function parseTime(text: string): { seconds: number; decimals: number } | undefined {
  const found = TIME.exec(text.trim());
  if (!found) return undefined;
  const [, hours = "0", minutes = "0", rest, fraction = ""] = found;
  const seconds = Number(hours) * 3600 + Number(minutes) * 60 + Number(rest);
  return { seconds, decimals: fraction.length };
}
