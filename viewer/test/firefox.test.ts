// One walk through a report in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withFirefox } from "./firefox.ts";
import { report } from "./reports.ts";

test("a report works in Firefox", () =>
  withFirefox(async (page) => {
    const find = async (selector: string) => {
      const element = await page.waitForSelector(`>>> ${selector}`);
      assert.ok(element, selector);
      return element;
    };
    const text = async (selector: string) =>
      (await find(selector)).evaluate((it) => it.textContent);

    await page.goto(`${report("crypt")}#entity=mage2&attribute=Speed`);
    await (await find("[aria-label='Filter the log']")).type("mage2 Health 90 -> 80");
    await (await find(".row")).click();
    assert.equal(await text(".modifier"), "Chill ×2 from mageadd -100");

    const box = await (await find(".curves .surface")).boundingBox();
    assert.ok(box && box.height > 100);
    await page.mouse.move(box.x + (box.width * 50) / 81, box.y + 20);
    await page.mouse.down();
    await page.mouse.move(box.x + (box.width * 66) / 81, box.y + 20, { steps: 3 });
    await page.mouse.up();
    await page.reload();
    assert.equal(await text(".inspector .end"), "at 0:05.80");

    await page.setViewport({ width: 390, height: 844 });
    const log = await (await find(".log")).boundingBox();
    assert.ok(log && log.width > 350 && log.x + log.width <= 390);
  }));
