// `node in-chromium.js SCRIPT...` reissues each in a plain page, and writes its replay beside it. First it
// opens the manual's own page, and the quick start as a bundler leaves it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const SITE = "http://localhost";
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
});
const page = await browser.newPage({ offline: true });
await page.route(`${SITE}/**`, (route) => {
  const { pathname } = new URL(route.request().url());
  return route.fulfill({
    path: pathname.startsWith("/file/") ? pathname.slice(5) : `.${pathname}`,
  });
});

buildSync({
  entryPoints: ["quick.js"],
  bundle: true,
  format: "esm",
  minify: true,
  outdir: "bundled",
});
writeFileSync("bundled/index.html", '<script type="module" src="quick.js"></script>');
for (const path of ["bundled/index.html", "index.html"]) {
  const [message] = await Promise.all([page.waitForEvent("console"), page.goto(`${SITE}/${path}`)]);
  assert.equal(message.text(), "Speed is 360");
}

for (const path of process.argv.slice(2)) {
  console.error(path);
  const replay = await page.evaluate(async (path) => {
    const { entryFor, reissue } = await import("/reissue.js");
    const script = await (await fetch(`/file${path}`)).bytes();
    const name = entryFor(script) === "tickwright" ? "index" : "tools";
    const tickwright = await import(`/node_modules/tickwright/dist/${name}.js`);
    await tickwright.init();
    return reissue(tickwright, await (await fetch("/api.json")).json(), script).toBase64();
  }, path);
  writeFileSync(`${path}.chromium.twr`, Buffer.from(replay, "base64"));
}
await browser.close();
