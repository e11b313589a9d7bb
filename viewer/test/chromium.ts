// Chromium, the sizes of its window, and the accessibility check. The playground's tests use these too.

import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium, type Page } from "playwright-core";

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
  ignoreDefaultArgs: ["--hide-scrollbars"],
});
after(() => browser.close());

export const DESKTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const results: axe.AxeResults = await page.evaluate(
    "axe.run({ iframes: false, rules: { 'target-size': { enabled: true } } })",
  );
  assert.ok(results.passes.some((rule) => rule.id === "color-contrast"));
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
  );
}
