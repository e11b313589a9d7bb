// Bundles the tests, since Node.js 20 does not read TypeScript, and runs them. Options go to `node`.

import { spawnSync } from "node:child_process";
import { buildSync } from "esbuild";

const shared = { bundle: true, outdir: "build", sourcemap: "inline" };
buildSync({ ...shared, entryPoints: { component: "src/index.tsx" }, globalName: "Component" });
buildSync({
  ...shared,
  entryPoints: ["test/all.ts"],
  platform: "node",
  format: "esm",
  packages: "external",
});
const options = ["--enable-source-maps", "--test-reporter=spec", ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, [...options, "build/all.js"], { stdio: "inherit" });
process.exitCode = status ?? 1;
