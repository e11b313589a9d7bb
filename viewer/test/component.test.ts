// The viewer inside another page.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { mount, Viewer } from "../src/index.tsx";
import { read } from "./reader.ts";
import { report, storyOf } from "./reports.ts";

declare const Component: { mount: typeof mount };
declare const host: { viewer: Viewer; steps: string[] };

test("it keeps to its element, and takes its story and its address from outside", () =>
  read("about:blank", async (reader, page) => {
    await page.setContent(
      "<style>h2 { display: none }</style><p style='width:400px;height:900px'>",
    );
    await page.addScriptTag({ path: "build/component.js" });
    const [start, whole] = [report("crypt", "--to", "20"), report("crypt")].map(storyOf);
    assert.ok(start && whole);
    await page.evaluate((story) => {
      const steps: string[] = [];
      const onAddress = (address: string, step: string) => steps.push(`${step} ${address}`);
      const options = { story, title: "A fight", address: "tick=15", onAddress };
      const viewer = Component.mount(document.querySelector("p") as Element, options);
      Object.assign(window, { host: { viewer, steps } });
    }, start);
    assert.deepEqual([await reader.cursor(), await reader.range()], [15, [0, 20]]);
    assert.ok(((await page.locator(".log").boundingBox())?.width ?? Infinity) < 400);
    assert.equal(await page.isVisible(".log h2"), true);

    await reader.field("Filter the log").pressSequentially("he");
    const steps = await page.evaluate(() => host.steps);
    assert.deepEqual(steps, ["push tick=15&filter=h", "replace tick=15&filter=he"]);
    assert.equal(page.url(), "about:blank");

    await page.evaluate((story) => host.viewer.setStory(story), whole);
    assert.deepEqual([await reader.cursor(), await reader.range()], [15, [0, 80]]);
    await page.evaluate(() => host.viewer.setAddress("entity=mage2"));
    assert.deepEqual(await reader.texts(".inspector h2"), ["mage2"]);
    await page.evaluate(() => host.viewer.unmount());
    assert.equal(await page.locator("p > *").count(), 0);
  }));
