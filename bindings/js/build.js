// Builds the package into `dist`. Given `core` or `tools`, it compiles only that module anew.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

process.chdir(import.meta.dirname);
mkdirSync("dist", { recursive: true });

const asked = process.argv.slice(2);
for (const name of ["core", "tools"].filter((it) => asked.length === 0 || asked.includes(it))) {
  const options = { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] };
  copyFileSync(execFileSync("bash", ["compile", name], options).trim(), `dist/${name}.wasm`);
  const packed = gzipSync(readFileSync(`dist/${name}.wasm`), { level: 9 });
  writeFileSync(`dist/${name}.wasm.js`, `export default "${packed.toString("base64")}";\n`);
  console.log(`${name}.wasm is ${packed.length} bytes gzipped`);
}

for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(`../../${licence}`, `dist/${licence}`);
}
await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/index.ts", "src/tools.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["*.wasm.js"],
});
