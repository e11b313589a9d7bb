// Uses the built playground in Chromium as a designer would.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { browser, DESKTOP } from "../../viewer/test/chromium.ts";
import { packed } from "../src/work/archive.ts";

const TYPES: Record<string, string> = { js: "text/javascript", css: "text/css", html: "text/html" };

const server = createServer(({ url = "" }, response) => {
  const name = /^\/(playground\.\w+)$/.exec(url)?.[1] ?? "index.html";
  response.setHeader("Content-Type", TYPES[name.split(".")[1] ?? ""] ?? "");
  response.end(readFileSync(`dist/${name}`));
});
await new Promise<void>((done) => server.listen(0, "127.0.0.1", done).unref());
after(() => server.closeAllConnections());

export const SITE = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
const PATIENCE = 60_000;

/** The address of some rules. */
export function rules(text: string, title = "Test"): string {
  return `rules=${packed({ title, files: new Map([["rules.toml", text]]) })}`;
}

export class Designer {
  constructor(readonly page: Page) {}

  /** Waits until the first such element has this text, taken on one line. */
  async sees(where: string | Locator, wanted: string | RegExp): Promise<void> {
    const element = typeof where === "string" ? this.page.locator(where) : where;
    for (const until = Date.now() + PATIENCE; ; await this.page.waitForTimeout(40)) {
      const text = (await element.allInnerTexts())[0]?.replace(/\s+/g, " ").trim() ?? "(nothing)";
      if (typeof wanted === "string" ? text === wanted : wanted.test(text)) return;
      if (Date.now() > until) assert.fail(`${where} has ${text}, not ${wanted}`);
    }
  }

  press(name: string | RegExp): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).first().click();
  }

  /** Waits for an attribute's bar on an entity's card. */
  seesBar(entity: string, attribute: string, value: string): Promise<void> {
    const meter = this.page.locator(`.card[aria-label="${entity}"] .meter`, { hasText: attribute });
    return this.sees(meter.locator(".value"), value);
  }

  async waitSeconds(seconds: number): Promise<void> {
    for (let count = 0; count < seconds; count++) await this.press("+1 s");
  }

  /** Replaces the open file's text, as pasting does. */
  async write(text: string): Promise<void> {
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const given = Object.entries(files).map(([name, it]) => [
      name,
      Buffer.from(it).toString("base64"),
    ]);
    const dataTransfer = await this.page.evaluateHandle((given) => {
      const transfer = new DataTransfer();
      for (const [name = "", letters = ""] of given) {
        transfer.items.add(
          new File([Uint8Array.from(atob(letters), (it) => it.charCodeAt(0))], name),
        );
      }
      return transfer;
    }, given);
    await this.page.dispatchEvent(".rules", "drop", { dataTransfer });
  }

  async isKept(): Promise<void> {
    await this.sees(".kept", "Kept in this browser");
    await this.page.waitForURL(/work=/);
  }

  async link(): Promise<string> {
    await this.press("Share");
    return this.page.getByLabel("Link", { exact: true }).inputValue();
  }
}

/** Opens the playground in a new profile, and fails if it complains or asks for anything but itself. */
export async function use(
  address: string,
  act: (designer: Designer, page: Page) => Promise<void>,
  options: BrowserContextOptions = DESKTOP,
): Promise<void> {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE);
  const faults: string[] = [];
  context.on("weberror", (it) => faults.push(String(it.error())));
  context.on("console", (it) => it.text().startsWith("Blocked script") || faults.push(it.text()));
  context.on(
    "request",
    (it) => it.url().replace("blob:", "").startsWith(SITE) || faults.push(it.url()),
  );
  try {
    const page = await context.newPage();
    await page.goto(address.startsWith(SITE) ? address : `${SITE}#${address}`);
    await page.waitForSelector("main");
    await act(new Designer(page), page);
  } catch (error) {
    await context.pages()[0]?.screenshot({ path: "build/failure.png" });
    throw error;
  } finally {
    await context.close();
  }
  assert.deepEqual(faults, []);
}
