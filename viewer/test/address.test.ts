// The address holds the view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { type Reader, read } from "./reader.ts";
import { report } from "./reports.ts";

async function seen(reader: Reader) {
  await reader.page.waitForSelector(".viewer");
  return [
    await reader.cursor(),
    await reader.range(),
    await reader.field("Filter the log").inputValue(),
    await reader.texts("h2, .legend, .count, .chosen, .row"),
  ];
}

test("a view survives a reload, Back and Forward, and opens elsewhere", () =>
  read(report("crypt"), async (reader, page) => {
    const views = [await seen(reader)];
    for (const step of [
      () => reader.drag(".curves", 0.1, 0.5),
      () => reader.lookAt("mage2"),
      () => reader.chart("Speed"),
      () => reader.field("Keep the curve of mage").click(),
      () => reader.field("Filter the log").pressSequentially("speed -> 2"),
      () => page.getByLabel("Only mage2").check(),
      () => reader.field("Filter the log").fill("speed"),
      () => page.click(".row"),
    ]) {
      await step();
      views.push(await seen(reader));
    }
    const last = views.pop();
    await page.reload();
    assert.deepEqual(await seen(reader), last);
    await read(page.url(), async (other) => assert.deepEqual(await seen(other), last));
    for (const view of views.toReversed()) {
      await page.goBack();
      assert.deepEqual(await seen(reader), view);
    }
    await page.goForward();
    assert.deepEqual(await seen(reader), views[1]);
  }));

test("a reload in the middle of typing loses none of it", () =>
  read(report("crypt"), async (reader, page) => {
    await reader.field("Filter the log").pressSequentially("chill");
    await page.reload();
    assert.equal(await reader.field("Filter the log").inputValue(), "chill");
  }));

test("a long gesture is one step, and its end reaches the address", () =>
  read(report("crypt"), async (reader, page) => {
    await page.locator(".strip").evaluate((strip) => {
      for (let step = 0; step < 500; step++) {
        const key = step < 490 ? ["ArrowRight", "ArrowLeft"][step % 2] : "ArrowRight";
        strip.dispatchEvent(new KeyboardEvent("keydown", { key }));
      }
    });
    await page.waitForURL(/#tick=11$/);
    await page.goBack();
    await reader.drawn();
    assert.equal(await reader.cursor(), 1);
  }));

test("what makes no sense in an address is left out", async () => {
  const nonsense = "tick=x&range=9&entity=%3Cb%3E&attribute=__proto__&kind=no&event=99999&%=%";
  await read(report("crypt"), (usual) =>
    read(`${report("crypt")}#${nonsense}`, async (reader, page) => {
      assert.deepEqual(await seen(reader), await seen(usual));
      await page.goto(`${report("crypt")}#tick=999&range=30-10`);
      await reader.drawn();
      assert.deepEqual([await reader.cursor(), await reader.range()], [80, [77, 80]]);
    }),
  );
});
