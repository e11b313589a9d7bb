// Runs the golden verifier as WebAssembly, where it can say nothing but its exit code.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const main = /** @type {(count: number, args: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
console.log(process.exitCode === 0 ? "the golden files verified" : "a golden file differs");
