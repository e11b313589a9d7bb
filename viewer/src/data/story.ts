// A match as `tickwright_replay::story::Story` serialises it. The two change together.

/** A place in `Story.words`. 0 is the empty text. */
export type Word = number;

/** Rising ticks, each as its distance from the one before. */
export type Gaps = readonly number[];

export type TrackKind = "attribute" | "link" | "feature" | "ability" | "effect" | "cooldown";

/** From this tick, which is at this time, there are `rate` ticks in a second. */
export interface Pace {
  readonly tick: number;
  readonly seconds: number;
  readonly rate: number;
}

/** How one thing stood after each tick in which it changed. */
export interface StoredTrack {
  readonly kind: TrackKind;
  readonly name: Word;
  readonly ticks: Gaps;
  /**
   * An attribute's value, the word for a link's entity, or a count of runs or stacks, which is
   * negative if all are inhibited. Null while the thing is absent.
   */
  readonly values: readonly (number | null)[];
  /** Places in `Story.explanations` for an attribute, or else in `Story.holdings`. */
  readonly details: readonly number[];
  readonly activations: Gaps;
  readonly cancellations: Gaps;
  /** How often another entity changed this attribute. */
  readonly hits: number;
}

export interface StoredEntity {
  /** No other entity has it. */
  readonly name: Word;
  readonly archetype: Word;
  readonly summoner: Word;
  /** Null if it was there at the start. */
  readonly spawned: number | null;
  readonly despawned: number | null;
  readonly tracks: readonly StoredTrack[];
}

export interface Bound {
  readonly value: number;
  readonly attribute: Word;
}

export interface Channel {
  readonly channel: number;
  readonly input: number;
  readonly output: number;
  /** Places in `Story.modifiers`. */
  readonly modifiers: readonly number[];
}

/** How a value comes about. A `base` or `unbounded` that is null equals the value. */
export interface Explanation {
  readonly base: number | null;
  readonly channels: readonly Channel[];
  readonly unbounded: number | null;
  readonly min: Bound | null;
  readonly max: Bound | null;
}

export interface Modifier {
  readonly effect: Word;
  readonly source: Word;
  readonly stacks: number;
  readonly operation: string;
  readonly magnitude: number | null;
  /** Why it does not count; empty if it does. */
  readonly excuse: Word;
}

/** An instance of an effect, with its source, or a run of an ability, with its target. */
export interface Holding {
  readonly entity: Word;
  readonly stacks: number;
  readonly inhibited: boolean;
  /** Ticks, from the point that names it. Null if it has no end. */
  readonly left: number | null;
}

/** One column for each field of an event. */
export interface StoredLog {
  readonly ticks: Gaps;
  readonly kinds: readonly Word[];
  readonly entities: readonly Word[];
  readonly sources: readonly Word[];
  readonly texts: readonly Word[];
  readonly causes: readonly Word[];
  /** 1 for an event that only repeats what another says. */
  readonly echoes: readonly number[];
}

export interface Story {
  /** The first is from tick 0, and each other from a reload. */
  readonly paces: readonly Pace[];
  readonly first_tick: number;
  readonly last_tick: number;
  readonly words: readonly string[];
  readonly explanations: readonly Explanation[];
  readonly modifiers: readonly Modifier[];
  readonly holdings: readonly (readonly Holding[])[];
  readonly entities: readonly StoredEntity[];
  readonly features: readonly StoredTrack[];
  readonly log: StoredLog;
}
