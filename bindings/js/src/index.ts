// `tickwright`: all that a game needs.

import { type Source, start } from "./host.js";

export * from "./common.js";

/** Starts Tickwright. It brings its own WebAssembly, unless it is given `tickwright/core.wasm`. */
export function init(source?: Source): Promise<void> {
  return start(source, () => import("./core.wasm.js"));
}
