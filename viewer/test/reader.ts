// Uses a page in Chromium as a reader would.

import assert from "node:assert/strict";
import type { BrowserContextOptions, Page } from "playwright-core";
import { browser, DESKTOP } from "./chromium.ts";

export class Reader {
  constructor(readonly page: Page) {}

  /** Waits until what has happened is on the screen. */
  drawn(): Promise<void> {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))),
    );
  }

  /** The text of each element, on one line. */
  async texts(selector: string): Promise<string[]> {
    await this.drawn();
    const all = await this.page.locator(selector).allInnerTexts();
    return all.map((text) => text.replace(/\s+/g, " ").trim());
  }

  field(label: string) {
    return this.page.getByLabel(label, { exact: true });
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  lookAt(entity: string): Promise<void> {
    return this.page
      .locator(".entities button", { has: this.exactly(entity) })
      .first()
      .click();
  }

  chart(attribute: string): Promise<void> {
    return this.page.locator(".attributes button", { has: this.exactly(attribute) }).click();
  }

  async type(label: string, text: string | number): Promise<void> {
    await this.field(label).fill(String(text));
    await this.field(label).press("Enter");
  }

  async cursor(): Promise<number> {
    return Number(await this.field("Tick").inputValue());
  }

  /** The first and the last tick in view, by the window on the overview. */
  async range(): Promise<[number, number]> {
    const strip = this.page.locator(".strip");
    const from = Number(await strip.getAttribute("aria-valuemin"));
    const last = Number(await strip.getAttribute("aria-valuemax"));
    const { left, right } = await strip
      .locator(".window")
      .evaluate(({ style }) => ({ left: style.left, right: style.right }));
    const ticks = (share: string) =>
      Math.round((Number.parseFloat(share) / 100) * (last + 1 - from));
    return [from + ticks(left), last - ticks(right)];
  }

  async search(filter: string): Promise<string[]> {
    await this.field("Filter the log").fill(filter);
    return this.texts(".sentence");
  }

  /** Where a share of a plot's width is on the screen. */
  async across(panel: string, share: number): Promise<[number, number]> {
    const surface = this.page.locator(`${panel} .surface`);
    await surface.scrollIntoViewIfNeeded();
    const box = await surface.boundingBox();
    assert.ok(box);
    return [box.x + share * box.width, box.y + 30];
  }

  async drag(panel: string, from: number, to: number): Promise<void> {
    const { mouse } = this.page;
    await mouse.move(...(await this.across(panel, from)));
    await mouse.down();
    await mouse.move(...(await this.across(panel, to)), { steps: 3 });
    await mouse.up();
  }

  private exactly(text: string) {
    return this.page.getByText(text, { exact: true });
  }
}

/** Opens a page offline, and fails if it complains or asks for anything. */
export async function read(
  url: string,
  use: (reader: Reader, page: Page) => Promise<void>,
  options: BrowserContextOptions = DESKTOP,
): Promise<void> {
  const page = await browser.newPage({ ...options, offline: true });
  const faults: string[] = [];
  const [file] = url.split("#");
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (it) => it.url().split("#")[0] === file || faults.push(it.url()));
  try {
    await page.goto(url);
    if (url !== "about:blank") await page.waitForSelector(".viewer");
    await use(new Reader(page), page);
  } finally {
    await page.close();
  }
  assert.deepEqual(faults, []);
}
