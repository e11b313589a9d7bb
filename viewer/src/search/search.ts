// Finds the events that pass the log's filters.

import type { Match } from "../data/match.ts";
import { normalise, parseQuery } from "./query.ts";

export interface Filters {
  readonly filter: string;
  readonly kind: string;
  /** The name of one that the event must be on or by. */
  readonly entity: string | undefined;
}

export interface Found {
  /** Places in the log. */
  readonly events: readonly number[];
  /** The tick of each. */
  readonly ticks: readonly number[];
}

const NUMBER = /^-?[\d.]+$/;
const WORD_START = String.raw`(?<![\p{L}\p{N}_.])`;
const WORD_END = String.raw`(?!\.?[\p{L}\p{N}_#])`;

export class Search {
  private readonly words: readonly string[];
  /** The sentences and the causes. */
  private readonly lines = new Set<string>();
  private readonly names: ReadonlySet<string>;

  constructor(private readonly match: Match) {
    this.words = match.words.map(normalise);
    for (const column of [match.log.texts, match.log.causes]) {
      for (const word of new Set(column)) this.lines.add(this.words[word] ?? "");
    }
    this.names = new Set(match.entities.map((entity) => normalise(entity.name)));
  }

  find({ filter, kind, entity }: Filters): Found {
    const { log, words } = this.match;
    const query = parseQuery(filter, this.match, this.lines);
    const tests: ((event: number) => boolean)[] = [];
    for (const { from, to } of query.ranges) {
      tests.push((event) => from <= (log.ticks[event] ?? -1) && (log.ticks[event] ?? to) < to);
    }
    if (kind !== "main" && kind !== "all") tests.push(this.is(log.kinds, kind));
    if (entity !== undefined) {
      const word = words.indexOf(entity);
      tests.push((event) => log.entities[event] === word || log.sources[event] === word);
    }
    // A kind such as `message` may also be somebody's name.
    const mentions = (term: string) => {
      const [isKind, isSaid] = [this.is(log.kinds, term), this.says(log.texts, [term])];
      return (event: number) => isKind(event) || isSaid(event);
    };
    tests.push(...query.kinds.map(mentions));
    tests.push(...query.without.map(mentions).map((test) => (event: number) => !test(event)));
    if (query.sentence.length > 0) tests.push(this.says(log.texts, query.sentence));
    if (query.cause.length > 0) tests.push(this.says(log.causes, query.cause));

    const all = [...log.ticks.keys()].filter((event) => tests.every((test) => test(event)));
    // Who asks for a kind, or for what only an echo says, wants the echoes too.
    const mayHideEchoes = kind === "main" && query.kinds.length === 0;
    const main = mayHideEchoes ? all.filter((event) => !log.echoes[event]) : all;
    const events = main.length > 0 ? main : all;
    return { events, ticks: events.map((event) => log.ticks[event] ?? 0) };
  }

  private is(column: readonly number[], text: string): (event: number) => boolean {
    const word = this.match.words.indexOf(text);
    return (event) => column[event] === word;
  }

  /** Whether an event's text in this column has the terms, in their order. */
  private says(column: readonly number[], terms: string[]): (event: number) => boolean {
    const patterns = terms.map((term) => this.pattern(term));
    const verdicts = new Array<boolean | undefined>(this.words.length);
    const hasAll = (text: string) => {
      let from = 0;
      return patterns.every((pattern) => {
        pattern.lastIndex = from;
        const isThere = pattern.test(text);
        from = pattern.lastIndex;
        return isThere;
      });
    };
    return (event) => {
      const word = column[event] ?? 0;
      verdicts[word] ??= hasAll(this.words[word] ?? "");
      return verdicts[word];
    };
  }

  /** A part of a word will do, but `hero` is not `hero2`, 10 is not in 100, and a line is whole. */
  private pattern(term: string): RegExp {
    const isLine = this.lines.has(term);
    const isWhole = (word = "") => isLine || this.names.has(word) || NUMBER.test(word);
    const words = term.split(" ");
    const before = isLine ? "^" : isWhole(words[0]) ? WORD_START : "";
    const after = isWhole(words.at(-1)) ? WORD_END : "";
    return new RegExp(before + term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after, "gu");
  }
}
