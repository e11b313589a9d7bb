// What a mouse or fingers do on a plot. Places are shares of its width, from 0 to 1.

import { clamp, type Range } from "../data/ticks.ts";
import { moveCursor, showRange, slideTo } from "../state/moves.ts";
import type { Change } from "../state/store.ts";

/** In pixels. A press that moves less is a click. */
const LEAST_DRAG = 6;

interface Press {
  readonly start: number;
  now: number;
}

export function shareOf(event: MouseEvent): number {
  const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
  return (event.clientX - left) / width;
}

export function tickAt({ from, to }: Range, share: number): number {
  return from + share * (to - from);
}

/** The whole tick under a place, or the nearest in the range. */
export function tickUnder(range: Range, share: number): number {
  return clamp(Math.floor(tickAt(range, share)), range.from, range.to - 1);
}

/**
 * From the first pointer that goes down until the last comes up. A click moves the cursor, a drag
 * zooms to what it covers, a drag with Shift pans, and two fingers hold on to their ticks.
 */
export class Drag {
  private readonly presses = new Map<number, Press>();
  private mode: "click" | "select" | "pan" | "pinch" = "click";

  constructor(
    private readonly range: Range,
    private readonly width: number,
    private readonly change: Change,
  ) {}

  get isOver(): boolean {
    return this.presses.size === 0;
  }

  /** The places between which it would zoom. */
  get selection(): [number, number] | undefined {
    const [press] = this.presses.values();
    if (this.mode !== "select" || !press) return undefined;
    const now = clamp(press.now, 0, 1);
    return [Math.min(press.start, now), Math.max(press.start, now)];
  }

  down(event: PointerEvent): void {
    this.presses.set(event.pointerId, { start: shareOf(event), now: shareOf(event) });
    if (this.presses.size > 1) this.mode = "pinch";
  }

  move(event: PointerEvent): void {
    const press = this.presses.get(event.pointerId);
    if (!press) return;
    press.now = shareOf(event);
    if (this.mode === "click" && Math.abs(press.now - press.start) * this.width >= LEAST_DRAG) {
      this.mode = event.shiftKey ? "pan" : "select";
    }
    const [first, second] = this.presses.values();
    if (this.mode === "pan") this.hold(press, 1);
    else if (first && second) {
      const apart = (a: number, b: number) => Math.max(Math.abs(a - b), LEAST_DRAG / this.width);
      const middle = { start: (first.start + second.start) / 2, now: (first.now + second.now) / 2 };
      this.hold(middle, apart(first.start, second.start) / apart(first.now, second.now));
    }
  }

  up(event: PointerEvent): void {
    const { range, selection } = this;
    if (!this.presses.delete(event.pointerId) || event.type === "pointercancel") return;
    if (this.mode === "click") this.change(moveCursor(tickUnder(range, shareOf(event))));
    else if (selection) {
      this.change(
        showRange({ from: tickAt(range, selection[0]), to: tickAt(range, selection[1]) }),
      );
    }
  }

  /** Scales the first range, and keeps under the press the tick that it began on. */
  private hold({ start, now }: Press, factor: number): void {
    const length = (this.range.to - this.range.from) * factor;
    const from = tickAt(this.range, start) - now * length;
    this.change(slideTo({ from, to: from + length }), this);
  }
}
