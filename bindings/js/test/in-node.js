// `node in-node.js SCRIPT...` reissues each, and writes its replay beside it.

import { readFileSync, writeFileSync } from "node:fs";
import { entryFor, reissue } from "./reissue.js";

const api = JSON.parse(readFileSync(new URL("api.json", import.meta.url)));
for (const path of process.argv.slice(2)) {
  console.error(path);
  const script = readFileSync(path);
  const tickwright = await import(entryFor(script));
  await tickwright.init();
  writeFileSync(`${path}.node.twr`, reissue(tickwright, api, script));
}
