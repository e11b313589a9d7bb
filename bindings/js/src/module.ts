// The WebAssembly module, once it has started, and its memory.

import type { Functions } from "./generated/exports.js";

interface Exports extends Functions {
  readonly memory: WebAssembly.Memory;
  readonly __stack_pointer: WebAssembly.Global;
  tw_error_message(out: number, capacity: number, count: number): number;
  tw_error_details(out: number, capacity: number, count: number): number;
  tw_free(object: bigint): number;
  tw_memory_new(size: number): number;
  tw_memory_free(at: number, size: number): void;
  tw_host_start(): void;
  tw_host_add_function(
    to: bigint,
    name: number,
    count: number,
    version: number,
    id: number,
  ): number;
  tw_host_step_with(server: bigint, callback: number): number;
}

const NOT_STARTED = new Proxy({} as Exports, {
  get() {
    throw new TypeError("Tickwright has not started: `await init()` first");
  },
});

export let wasm = NOT_STARTED;
export let bytes = new Uint8Array();
export let memory = new DataView(bytes.buffer);

export function begin(instance: WebAssembly.Instance): void {
  wasm = instance.exports as unknown as Exports;
  wasm.tw_host_start();
  refresh();
}

/** Any call may grow the memory, which empties the views of it. */
export function refresh(): void {
  if (bytes.length > 0) return;
  bytes = new Uint8Array(wasm.memory.buffer);
  memory = new DataView(bytes.buffer);
}

/** A count of 64 bits. One with every bit set has no end. */
export function readCount(at: number): number {
  const [low, high] = [memory.getUint32(at, true), memory.getUint32(at + 4, true)];
  if (high === 0) return low;
  return (low & high) === -1 ? Number.POSITIVE_INFINITY : high * 2 ** 32 + low;
}

// Functions, so that `memory` is read after the value, whose making may grow it.
export const put8 = (at: number, value: number): void => memory.setUint8(at, value);
export const put16 = (at: number, value: number): void => memory.setUint16(at, value, true);
export const put32 = (at: number, value: number): void => memory.setUint32(at, value, true);
export const put64 = (at: number, value: bigint): void => memory.setBigUint64(at, value, true);
