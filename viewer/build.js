// Bundles the report's page into the one file that the command line embeds.
// With `--check` it writes nothing, and fails if that file is not what the sources give.

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const BUNDLE = new URL("../cli/src/commands/report/viewer.js", import.meta.url);
const LICENCE = await readFile(new URL("../node_modules/preact/LICENSE", import.meta.url), "utf8");

const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/report/main.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  lineLimit: 500,
  banner: { js: `// Built from viewer/ by \`npm run build\`. It holds Preact:\n/*\n${LICENCE}*/` },
  write: false,
});
const [{ text }] = outputFiles;

if (/<\/script|<!--/i.test(text)) throw new Error("the bundle cannot stand in a <script> element");
if (!process.argv.includes("--check")) {
  await writeFile(BUNDLE, text);
} else if (text !== (await readFile(BUNDLE, "utf8"))) {
  console.error(`${BUNDLE.pathname} is stale: run \`npm run build\` in viewer/, and commit it`);
  process.exitCode = 1;
}
