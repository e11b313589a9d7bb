// Rules that run away, files that are too large, and names that look like markup.

import assert from "node:assert/strict";
import { test } from "node:test";
import { zipSync } from "fflate";
import { rules, use } from "./designer.ts";
import { DUEL, RUNAWAY } from "./samples.ts";

test("a scenario that runs away is stopped, without the network, and the page goes on", () =>
  use(`${rules(RUNAWAY)}&tab=simulate`, async (designer, page) => {
    await page.context().setOffline(true);
    await designer.press("Run");
    await designer.press("Stop");
    await designer.sees(".simulate", /stopped/i);
    await designer.press(/^Scenarios/);
    await designer.sees(".failure", "It was stopped after 10 seconds.");
    await designer.write(`${RUNAWAY}\n`);
    await designer.sees(".verdict", "…");
    await designer.write(DUEL);
    await designer.sees(".verdict", "Passes");
  }));

test("a huge file, and a small one that unpacks to one, are refused", () =>
  use(rules(DUEL), async (designer, page) => {
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(40 << 20)], "huge.csv"));
      return transfer;
    });
    await page.dispatchEvent(".rules", "drop", { dataTransfer });
    await designer.sees(".notice", /^huge.csv is past the limit of 32 MB/);
    await designer.drop({
      "small.zip": zipSync({ "rules.toml": new Uint8Array(40 << 20) }, { level: 1 }),
    });
    await designer.sees(".notice", /^What it holds is past the limit/);
    await designer.sees(".cm-content", /ability.Bolt/);
    await designer.drop({ "long.toml": `${"# a comment\n".repeat(200_000)}attribute.A = {}` });
    await designer.sees(".editor", "long.toml is in use, but is too long to edit here.");
    await designer.sees(".problems p", "No problems");
  }));

test("names and texts stay text", () => {
  const markup = "<img src=x onerror=console.log(1)>";
  const text = DUEL.replace("a bolt", markup)
    .replace("Deals", markup)
    .replace("cooldown = 1", `ui.name = "${markup}"`);
  return use(rules(text, markup), async (designer, page) => {
    await page.hover(".tile.ability");
    await designer.sees(".tip p", `${markup} 20 damage.`);
    await designer.press(/^Scenarios/);
    await designer.press(`Watch ${markup}`);
    await designer.sees(".viewer h1", markup);
    await designer.press("Simulate");
    await designer.press("Run");
    await designer.sees(page.frameLocator("iframe").locator("h1"), /^<img src=x/);
    await designer.press("Open");
    await designer.sees(".works .name", markup);
    assert.equal(await page.locator("img").count(), 0);
  });
});
