// Debian's Firefox. Playwright drives only its own build, so Puppeteer does this.

import assert from "node:assert/strict";
import { launch, type Page } from "puppeteer-core";

/** Fails if the page throws. */
export async function withFirefox(use: (page: Page) => Promise<void>): Promise<void> {
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1440, height: 900 },
    timeout: 300_000,
  });
  try {
    const page = await browser.newPage();
    const faults: unknown[] = [];
    page.setDefaultTimeout(120_000);
    page.on("pageerror", (error) => faults.push(error));
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
