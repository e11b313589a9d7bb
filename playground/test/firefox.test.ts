// One walk through the playground in Firefox, which Puppeteer drives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withFirefox } from "../../viewer/test/firefox.ts";
import { rules, SITE } from "./designer.ts";
import { DUEL } from "./samples.ts";

test("the playground works in Firefox", () =>
  withFirefox(async (page) => {
    const sees = (selector: string, text: string) =>
      page.waitForFunction(
        (selector, text) => document.querySelector(selector)?.textContent?.includes(text),
        {},
        selector,
        text,
      );
    await page.goto(`${SITE}#${rules(DUEL)}`);
    await sees(".score.good", "1/1");
    await (await page.waitForSelector('[aria-label="Bolt"]'))?.click();
    await sees('[aria-label="blue"] .meter', "80 / 100");
    await page.click(".cm-line");
    await page.keyboard.type("?");
    await sees(".problems p", "1 error");
    await page.keyboard.press("Backspace");
    await sees(".problems p", "No problems");
    await sees(".kept", "Kept in this browser");
    await page.reload();
    await sees('[aria-label="blue"] .meter', "80 / 100");
    assert.match(page.url(), /work=/);
  }));
