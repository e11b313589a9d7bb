// The rare readings, which cross as JSON. In them a number of the rules is a decimal in a string.

import type { Entity, Operation, Reason } from "./generated/types.js";

/** An error or a warning, and its place. */
export interface Diagnostic {
  readonly file: string;
  /** From 1. */
  readonly line: number | null;
  /** From 1, in characters. */
  readonly column: number | null;
  /** In bytes of UTF-8. */
  readonly span: readonly [start: number, end: number] | null;
  readonly message: string;
  /** The nearest valid spelling. */
  readonly suggestion: string | null;
  /** A warning's, for `allow`. */
  readonly name: string | null;
}

/** Something that the files define. */
export interface Definition {
  readonly kind: string;
  readonly name: string;
  readonly ui: Readonly<Record<string, string>>;
}

/** One modifier of an attribute. */
export interface Contribution {
  readonly effect: string;
  readonly serial: number;
  readonly source: Entity | null;
  readonly stacks: number;
  readonly operation: Operation;
  readonly magnitude: string | null;
  /** `counts`, or why it does not. */
  readonly standing: string;
}

/** How an attribute's value comes about. */
export interface Explanation {
  readonly entity: Entity;
  readonly attribute: string;
  readonly base: string;
  readonly channels: readonly {
    readonly channel: number;
    readonly input: string;
    readonly modifiers: readonly Contribution[];
    readonly output: string;
  }[];
  readonly unbounded: string;
  readonly min: string | null;
  readonly max: string | null;
  readonly min_attribute: string | null;
  readonly max_attribute: string | null;
  readonly current: string;
}

/** One thing that new rules did to a world, or that they lack. */
export interface MigrationEntry {
  readonly kind: string;
  readonly what: string;
  readonly name: string;
  readonly detail: string;
  readonly entities: readonly Entity[];
  /** All of it as a sentence. */
  readonly text: string;
}

/** Why a scenario failed. */
export interface Failure {
  readonly diagnostic: Diagnostic;
  readonly tick: number;
  /** From 1. */
  readonly step: number | null;
  readonly condition: string | null;
  readonly invariant: string | null;
  /** What the condition read. */
  readonly readings: readonly { readonly text: string; readonly value: string }[];
  /** All of it, with how each value came about. */
  readonly text: string;
}

/** A scenario of a suite. */
export interface Scenario {
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly measures: readonly string[];
}

/** A mean with its 95% interval. */
export interface Estimate {
  readonly mean: number | null;
  readonly low: number | null;
  readonly high: number | null;
}

/** What a simulation found. It has the other keys of `tickwright simulate --json` too. */
export interface Report {
  readonly scenario: string;
  readonly runs: number;
  readonly complete: boolean;
  readonly variants: readonly {
    readonly name: string;
    readonly measures: Readonly<
      Record<string, Estimate & { readonly difference: Estimate | null }>
    >;
    readonly balance: readonly { readonly condition: string; readonly ok: boolean }[];
    readonly [key: string]: unknown;
  }[];
  readonly [key: string]: unknown;
}

/** What an error has beside its message. */
export interface ErrorDetails {
  readonly diagnostics?: readonly Diagnostic[];
  readonly reason?: Reason;
  readonly missing?: readonly MigrationEntry[];
  readonly tick?: number;
  readonly seed?: string;
  readonly failure?: Failure;
}

interface Readings {
  definitions: Definition[];
  explain: Explanation | null;
  fields: { path: string; value: string }[];
  json: { texts: Record<string, string>; values: Record<string, string | null> };
  migration: MigrationEntry[];
  report: Report;
  scenarios: Scenario[];
  test: Failure | null;
  warnings: Diagnostic[];
}

/** What the method of this name gives. */
export type Reading<Name> = Name extends keyof Readings ? Readings[Name] : unknown;
