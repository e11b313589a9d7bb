// What the text in the log's filter asks for.

import type { Match } from "../data/match.ts";
import type { Range } from "../data/ticks.ts";

/** Stands before a cause in the log, so a pasted row says where its cause begins. */
export const CAUSE_MARK = "←";

/** Everything is in lower case. An event must meet all of it. */
export interface Query {
  /** Words and phrases of the sentence, in its order. */
  readonly sentence: string[];
  /** The same, of the cause. */
  readonly cause: string[];
  readonly without: string[];
  readonly kinds: string[];
  readonly ranges: Range[];
}

/** The time and the tick that begin a line of `tickwright run`. */
const RUN_HEAD = /^\d+\.\d+s (\d+) /;
/** The cause that ends one, with `--causes`. */
const RUN_TAIL = / \[(.*)\]$/;
const TERM = /(tick[: ] ?\d+(?!\S))|(cause:|←)|(-?)"([^"]*)"?|\S+/g;
const TIME = /^(\d+:)+\d+(\.\d*)?$|^\d+(\.\d+)?s$/;
/** Neither `->` nor a negative number. */
const EXCLUSION = /^-[\p{L}_#]/u;

const MOST_WORDS = 200;

export function normalise(text: string): string {
  return text.toLowerCase().replace(/[“”]/g, '"').replaceAll("→", "->").replace(/\s+/g, " ").trim();
}

/** `lines` are the log's sentences and causes, normalised. */
export function parseQuery(text: string, match: Match, lines: ReadonlySet<string>): Query {
  const query: Query = { sentence: [], cause: [], without: [], kinds: [], ranges: [] };
  const typed = normalise(text)
    .replace(RUN_HEAD, "tick $1 ")
    .replace(RUN_TAIL, (tail, cause) => (lines.has(cause) ? ` ${CAUSE_MARK} ${cause}` : tail));
  let words = query.sentence;
  let skipTo = 0;
  for (const found of typed.matchAll(TERM)) {
    if (found.index < skipTo) continue;
    const [term, tick, causeMark, minus, phrase] = found;
    const line = words.length === 0 ? wholeLine(typed.slice(found.index), lines) : "";
    const span = TIME.test(term) ? match.clock.span(term) : undefined;
    if (line) {
      words.push(line);
      skipTo = found.index + line.length;
    } else if (tick) {
      const from = Number(tick.replace(/\D/g, ""));
      query.ranges.push({ from, to: from + 1 });
    } else if (causeMark) words = query.cause;
    else if (phrase !== undefined) (minus ? query.without : words).push(phrase);
    else if (span) query.ranges.push(span);
    else if (match.kinds.includes(term)) query.kinds.push(term);
    else if (EXCLUSION.test(term)) query.without.push(term.slice(1));
    else words.push(term);
  }
  return { ...query, without: query.without.filter(Boolean) };
}

/**
 * The longest start of a text that is a sentence or a cause of the log. It is taken as it stands, whatever its
 * names look like.
 */
function wholeLine(text: string, lines: ReadonlySet<string>): string {
  const words = text.split(" ", MOST_WORDS);
  for (let count = words.length; count > 1; count--) {
    const start = words.slice(0, count).join(" ");
    if (lines.has(start)) return start;
  }
  return "";
}
