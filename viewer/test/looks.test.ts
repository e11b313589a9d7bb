// At each size and in both colour schemes, everything can be reached and read.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { DESKTOP, PHONE, violations } from "./chromium.ts";
import { read } from "./reader.ts";
import { report } from "./reports.ts";

const SIZES = { DESKTOP, PHONE, HALF: { viewport: { width: 960, height: 1000 } } };

/** Whatever reaches past the window's side, or past that of a box which cuts it off. */
function overflows(page: Page): Promise<string[]> {
  return page.locator("html, main > div, .viewer :not(svg *)").evaluateAll((all) =>
    all
      .filter((it) => {
        const { left, right } = it.getBoundingClientRect();
        const isCut =
          getComputedStyle(it).overflowX !== "visible" && it.scrollWidth > it.clientWidth;
        return left < 0 || right > screen.width || (isCut && !it.matches("input, .cause"));
      })
      .map((it) => it.outerHTML.slice(0, 120)),
  );
}

for (const [name, size] of Object.entries(SIZES)) {
  for (const colorScheme of ["light", "dark"] as const) {
    test(`${name.toLowerCase()}, ${colorScheme}: it fits, and passes the accessibility check`, () =>
      read(
        `${report("crypt")}#tick=51&entity=mage2&attribute=Speed`,
        async (reader, page) => {
          await page.locator(".row.now").first().click();
          assert.deepEqual(await overflows(page), []);
          assert.deepEqual(await violations(page), []);
          await reader.search("dragon");
          await reader.press("Help");
          assert.equal(await page.isVisible(".help"), true);
          assert.deepEqual(await overflows(page), []);
          assert.deepEqual(await violations(page), []);
        },
        { ...size, colorScheme },
      ));
  }
}
