// Checks what a caller passes in. WebAssembly would take anything, and make 0 of it.

import type { Handle } from "./generated/types.js";

/** A string stands for its UTF-8. */
export type Bytes = Uint8Array | ArrayBuffer | string;

/** @internal */
export function wrong(name: string, wanted: string, value: unknown): TypeError {
  const isPlain = value === null || (typeof value !== "object" && typeof value !== "function");
  const found = typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : "an object";
  const shown = isPlain && typeof value !== "string" ? String(value) : found;
  return new TypeError(`\`${name}\` must be ${wanted}, not ${shown}`);
}

/** @internal */
export function whole(value: number, name: string, bits: 8 | 16 | 32): number {
  if (typeof value === "number" && value >>> 0 === value && (bits === 32 || value < 1 << bits)) {
    return value;
  }
  throw wrong(name, `a whole number from 0 to ${2 ** bits - 1}`, value);
}

/** @internal */
export function wide(value: bigint | number, name: string): bigint {
  const exact = Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof exact === "bigint" && BigInt.asUintN(64, exact) === exact) return exact;
  throw wrong(name, "a whole number from 0 to 2^53 - 1, or a bigint below 2^64", value);
}

/** @internal */
export function flag(value: boolean, name: string): number {
  if (typeof value === "boolean") return Number(value);
  throw wrong(name, "true or false", value);
}

/** @internal */
export function word<T>(words: readonly T[], value: T, name: string): number {
  const place = words.indexOf(value);
  if (place >= 0) return place;
  throw wrong(name, `one of ${words.join(", ")}`, value);
}

/** @internal */
export function text(value: string, name: string): string {
  if (typeof value === "string" && value.isWellFormed() && !value.includes("\0")) return value;
  throw wrong(name, "a well-formed string without a NUL", value);
}

/** @internal */
export function bytes(value: Bytes, name: string): Uint8Array {
  if (ArrayBuffer.isView(value) && value.BYTES_PER_ELEMENT === 1) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (typeof value === "string" && value.isWellFormed()) return new TextEncoder().encode(value);
  throw wrong(name, "a Uint8Array, an ArrayBuffer or a well-formed string", value);
}

/** @internal */
export function list<T>(value: readonly T[], name: string): readonly T[] {
  if (Array.isArray(value)) return value;
  throw wrong(name, "an array", value);
}

/** @internal */
export function handle(value: Handle): [serial: bigint, entity: number] {
  return [wide(value?.serial, "handle.serial"), whole(value.entity, "handle.entity", 32)];
}

/** @internal */
export function options(value: object, keys: readonly string[]): void {
  if (typeof value !== "object" || value === null) throw wrong("options", "an object", value);
  for (const key of Object.keys(value)) word(keys, key, "an option");
}
