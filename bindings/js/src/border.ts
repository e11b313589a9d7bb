// Every call into the module goes through here, which turns what goes wrong into an error.

import { TickwrightError } from "./error.js";
import { type Status, StatusWords } from "./generated/types.js";
import { bytes, memory, refresh, wasm } from "./module.js";
import { mark, release, room, spare } from "./scratch.js";

/** Where an object keeps what stands for it in the module. */
export const STATE: unique symbol = Symbol("state");

interface Receiver {
  readonly [STATE]: { isPoisoned: boolean };
}

/** A callback has thrown, and its call has gone on with a made-up answer. */
export interface Mishap {
  readonly error: unknown;
  readonly poisons: boolean;
}

const [OK, NOTHING, SHORT_BUFFER] = [0, 1, 2];

let depth = 0;
let mishap: Mishap | undefined;
let panic: string | undefined;
/** The module's stack pointer between calls, and in each callback that is under way. */
const stackFloors: number[] = [];

export function noteStackFloor(): void {
  stackFloors.push(wasm.__stack_pointer.value);
}

export function notePanic(message: string): void {
  panic = message;
}

/** Runs a callback. Nothing may be thrown through the module, which would leave its locks held. */
export function callBack<T>(body: () => T, instead: T, blame: (error: unknown) => Mishap): T {
  if (mishap) return instead;
  refresh();
  noteStackFloor();
  try {
    return body();
  } catch (error) {
    mishap = blame(error);
    return instead;
  } finally {
    stackFloors.pop();
  }
}

/** The module stopped dead. What the call was using is lost, and all else goes on. */
function trapped(cause: unknown, receiver: Receiver | undefined): TickwrightError {
  wasm.__stack_pointer.value = stackFloors.at(-1);
  refresh();
  if (receiver) receiver[STATE].isPoisoned = true;
  const message = panic
    ? `a fault in Tickwright, which is worth reporting: ${panic}`
    : "Tickwright has run out of memory";
  panic = undefined;
  return new TickwrightError("panic", message, {}, { cause });
}

export function call<T>(receiver: Receiver | undefined, changes: boolean, body: () => T): T {
  const marked = mark();
  let result: T;
  depth++;
  try {
    result = body();
  } catch (error) {
    const isOurs = error instanceof TickwrightError || error instanceof TypeError;
    const thrown = isOurs ? error : trapped(error, receiver);
    if (!mishap) throw thrown;
    result = undefined as T;
  } finally {
    release(marked, --depth === 0);
  }
  if (!mishap) return result;
  const { error, poisons } = mishap;
  mishap = undefined;
  if (receiver && changes && poisons) receiver[STATE].isPoisoned = true;
  throw error;
}

/** Takes the status of a call, and gives false if that is `nothing`. */
export function succeeds(status: number): boolean {
  refresh();
  if (status === OK || status === NOTHING) return status === OK;
  const message = takeText(wasm.tw_error_message);
  const details = JSON.parse(takeText(wasm.tw_error_details));
  throw new TickwrightError(StatusWords[status] as Status, message, details);
}

type Fill = (out: number, capacity: number, count: number) => number;

/** Gives where the items are, and how many. */
function take(size: number, fill: Fill): [at: number, count: number] {
  const count = room(4);
  for (let capacity = Math.floor(spare() / size); ; ) {
    const out = room(capacity * size);
    const status = fill(out, capacity, count);
    succeeds(status === SHORT_BUFFER ? OK : status);
    if (status === OK) return [out, memory.getUint32(count, true)];
    // A text needs one more.
    capacity = memory.getUint32(count, true) + 1;
  }
}

export function takeList<T>(size: number, fill: Fill, read: (at: number) => T): T[] {
  const [at, count] = take(size, fill);
  const items = new Array<T>(count);
  for (let place = 0; place < count; place++) items[place] = read(at + place * size);
  return items;
}

export function takeBytes(fill: Fill): Uint8Array<ArrayBuffer> {
  const [at, count] = take(1, fill);
  return bytes.slice(at, at + count);
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function readText(at: number, count: number): string {
  return decoder.decode(bytes.subarray(at, at + count));
}

export function takeText(fill: Fill): string {
  return readText(...take(1, fill));
}
