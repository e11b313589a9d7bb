// Holds the view, and decides which changes are steps that a reader can take back.

import type { Match } from "../data/match.ts";
import { readAddress, writeAddress } from "./address.ts";
import type { Move } from "./moves.ts";
import { firstView, type View } from "./view.ts";

const MOST_EARLIER = 100;

/** Changes in a row with the same gesture, such as one drag or one bout of typing, are one step. */
export type Gesture = string | object;
export type Change = (move: Move, gesture?: Gesture) => void;

/** What each panel is given. */
export interface Scene {
  readonly match: Match;
  readonly view: View;
  readonly change: Change;
}

/** Whether an address is a new step in the reader's history, or goes on with the last. */
export type Step = "push" | "replace";

export class Store {
  view: View;
  private readonly first: View;
  private gesture: Gesture | undefined;
  private gestureHasMovedRange = false;

  constructor(
    readonly match: Match,
    address: string,
  ) {
    this.first = firstView(match);
    this.view = readAddress(address, match, this.first);
  }

  get address(): string {
    return writeAddress(this.view, this.first);
  }

  open(address: string): void {
    this.view = readAddress(address, this.match, this.first);
    this.gesture = undefined;
  }

  /** Returns nothing if the address stays as it was. */
  change(move: Move, gesture?: Gesture): Step | undefined {
    const [before, address] = [this.view, this.address];
    this.view = move(before, this.match);
    if (this.address === address) return undefined;

    const goesOn = gesture !== undefined && gesture === this.gesture;
    this.gesture = gesture;
    this.gestureHasMovedRange &&= goesOn;
    const { range, cursor, earlier } = before;
    const hasMovedRange = range.from !== this.view.range.from || range.to !== this.view.range.to;
    if (hasMovedRange && !this.gestureHasMovedRange && this.view.earlier === earlier) {
      this.view = { ...this.view, earlier: [...earlier, { range, cursor }].slice(-MOST_EARLIER) };
      this.gestureHasMovedRange = true;
    }
    return goesOn ? "replace" : "push";
  }
}
