// A command as the calls that build it, written out in the form that `bindings/README.md` gives.

import { wrong } from "./arguments.js";
import { put32, bytes as target } from "./module.js";
import type { Num } from "./num.js";
import { room } from "./scratch.js";

/** The calls so far of a `Command`. */
export class Calls {
  /** @internal */
  declare readonly before: Calls | undefined;
  /** @internal */
  declare readonly write: () => void;

  /** Only a command's own methods make one. */
  protected constructor(before: Calls | undefined, write: () => void) {
    this.before = before;
    this.write = write;
  }
}

let draft = new Uint8Array(256);
let size = 0;

/** @internal */
export function count(value: number): void {
  reserve(4);
  for (let shift = 0; shift < 32; shift += 8) draft[size++] = value >>> shift;
}

function reserve(more: number): void {
  if (size + more <= draft.length) return;
  const larger = new Uint8Array(2 * (size + more));
  larger.set(draft);
  draft = larger;
}

/** @internal */
export function bytes(given: Uint8Array): void {
  count(given.length);
  reserve(given.length);
  draft.set(given, size);
  size += given.length;
}

/** Commands say the same few names again and again, and encoding one costs more than running them. */
const encoded = new Map<string, Uint8Array>();
const MOST_ENCODED = 4096;

/** @internal */
export function text(value: string): void {
  let known = encoded.get(value);
  if (known === undefined) {
    if (encoded.size === MOST_ENCODED) encoded.clear();
    known = new TextEncoder().encode(value);
    encoded.set(value, known);
  }
  bytes(known);
}

/** @internal An id of 0, and then the name. */
export function name(value: string): void {
  count(0);
  count(0);
  text(value);
}

/** @internal */
export function num(value: Num): void {
  count(value.low);
  count(value.high);
}

/** @internal */
export function handle([serial, entity]: [bigint, number]): void {
  count(Number(BigInt.asUintN(32, serial)));
  count(Number(serial >> 32n));
  count(entity);
}

/** @internal */
export function counts(values: readonly number[]): void {
  count(values.length);
  values.forEach(count);
}

function writeAll(last: Calls): void {
  if (last.before === undefined) {
    last.write();
    return;
  }
  const calls: Calls[] = [];
  for (let it: Calls | undefined = last; it; it = it.before) calls.push(it);
  for (const call of calls.reverse()) call.write();
}

/** @internal */
export function putCommand(command: Calls): number {
  if (!(command instanceof Calls)) throw wrong("command", "a Command", command);
  size = 0;
  writeAll(command);
  const at = room(12 + size);
  put32(at, at + 12);
  put32(at + 4, size);
  put32(at + 8, size);
  for (let place = 0; place < size; place++) target[at + 12 + place] = draft[place] as number;
  return at;
}
