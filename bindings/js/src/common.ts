// What both of the package's entries have.

import { call, takeText } from "./border.js";
import type { Entity } from "./generated/types.js";
import { wasm } from "./module.js";

export type { Bytes } from "./arguments.js";
export { TickwrightError } from "./error.js";
export * from "./generated/classes.js";
export { Command } from "./generated/command.js";
export type * from "./generated/types.js";
export type { Source } from "./host.js";
export { Num, type NumLike } from "./num.js";
export type * from "./readings.js";

/** The entity that stands wherever there is none. */
export const NOBODY = 0xffffffff as Entity;

/** The release, such as `0.2.0`. */
export function version(): string {
  return call(undefined, false, () => takeText(wasm.tw_version));
}
