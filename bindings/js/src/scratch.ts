// Room in the module's memory for the arguments and results of the calls that are under way.

import { TickwrightError } from "./error.js";
import { bytes, refresh, wasm } from "./module.js";

const LEAST = 1 << 16;
/** A larger block is given back after its call. */
const MOST_KEPT = 1 << 24;
const MOST = 2 ** 31 - 8;

let [start, top, end] = [0, 0, 0];
/** Blocks that were outgrown, and that an outer call may still be using. */
const outgrown: [at: number, size: number][] = [];

function grow(size: number): void {
  // A list is given half of what is left, so this leaves it room to grow before it is asked for twice.
  const wanted = Math.max(LEAST, size > MOST_KEPT ? size + LEAST : 3 * size);
  const at = wanted > MOST ? 0 : wasm.tw_memory_new(wanted) >>> 0;
  refresh();
  if (at === 0) throw new TickwrightError("bad_argument", `there is no room for ${size} bytes`);
  outgrown.push([start, end - start]);
  [start, top, end] = [at, at, at + wanted];
}

/** So many bytes, which last until the call ends. */
export function room(size: number): number {
  const aligned = size + (-size & 7);
  if (aligned > end - top) grow(aligned);
  top += aligned;
  return top - aligned;
}

/** How much a result may take without leaving none for a callback's calls. */
export function spare(): number {
  return (end - top) >>> 1;
}

export function mark(): number {
  return top;
}

/** Takes back what has been given out since a mark. */
export function release(marked: number, isOutermost: boolean): void {
  top = !isOutermost && marked >= start && marked <= end ? marked : start;
  if (!isOutermost || outgrown.length === 0) return;
  if (end - start > MOST_KEPT) {
    outgrown.push([start, end - start]);
    [start, top, end] = [0, 0, 0];
  }
  for (const [at, size] of outgrown.splice(0)) wasm.tw_memory_free(at, size);
}

export function putBytes(given: Uint8Array): number {
  const at = room(given.length);
  bytes.set(given, at);
  return at;
}

const encoder = new TextEncoder();

export function putText(text: string): number {
  return putBytes(encoder.encode(`${text}\0`));
}

export function putList<T>(
  items: readonly T[],
  size: number,
  put: (at: number, item: T) => void,
): number {
  const at = room(items.length * size);
  for (const [place, item] of items.entries()) put(at + place * size, item);
  return at;
}
