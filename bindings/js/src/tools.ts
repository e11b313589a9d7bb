// `tickwright/tools`: the same with spreadsheets, scenarios and the simulator, in a larger module of its own.

import { type Source, start } from "./host.js";

export * from "./common.js";
export * from "./generated/tools.js";

/** Starts Tickwright. It brings its own WebAssembly, unless it is given `tickwright/tools.wasm`. */
export function init(source?: Source): Promise<void> {
  return start(source, () => import("./tools.wasm.js"));
}
