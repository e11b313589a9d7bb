// Runs the golden verifier as WebAssembly, where it can say nothing but its exit code.
import assert from "node:assert";
import { readFileSync } from "node:fs";

// The reader of workbooks links in wasm-bindgen, and calls none of it.
const absent = new Proxy({}, { get: (_, name) => () => assert.fail(`it called ${String(name)}`) });
const imports = new Proxy({}, { get: () => absent });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), imports);
const main = /** @type {(count: number, args: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
console.log(process.exitCode === 0 ? "the golden files verified" : "a golden file differs");
