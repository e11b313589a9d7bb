// Bundles the tests of the package that it is run in, since Node.js 20 does not read TypeScript, and runs
// them. Options go to `node`.

import { spawnSync } from "node:child_process";
import { buildSync } from "esbuild";

buildSync({
  entryPoints: ["test/all.ts"],
  bundle: true,
  outdir: "build",
  sourcemap: "inline",
  platform: "node",
  format: "esm",
  packages: "external",
});
const options = ["--enable-source-maps", "--test-reporter=spec", ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, [...options, "build/all.js"], { stdio: "inherit" });
process.exitCode = status ?? 1;
