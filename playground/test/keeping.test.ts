// Work is never lost, and a link carries it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Designer, rules, SITE, use } from "./designer.ts";
import { DUEL } from "./samples.ts";

const MINE = "attribute.Mine = {}";

test("work survives a reload, an example, a link and a link that was cut short", () =>
  use("example=shields", async (designer, page) => {
    await designer.write(MINE);
    await designer.isKept();
    await page.reload();
    await designer.sees(".cm-content", MINE);

    await designer.press("Open");
    await page.locator(".examples").getByText("Shields").click();
    await designer.sees(".cm-content", /effect.Shield/);
    await page.goBack();
    await designer.sees(".cm-content", MINE);

    await page.goto(`${SITE}#${rules(DUEL, "Theirs")}`);
    await designer.sees(".cm-content", /ability.Bolt/);
    await designer.isKept();
    await page.goto(`${SITE}#${rules(DUEL).slice(0, 200)}`);
    await designer.sees(".notice", /cannot be read/);
    await designer.press("Open");
    await designer.sees(".works", /^Theirs .* Shields /);
    await page.locator(".works").getByText("Shields").click();
    await designer.sees(".cm-content", MINE);
  }));

test("two tabs on one work keep both their edits", () =>
  use(rules(MINE), async (designer, page) => {
    await designer.isKept();
    const other = new Designer(await page.context().newPage());
    await other.page.goto(page.url());
    await other.write("attribute.Second = {}");
    await other.isKept();
    await designer.write("attribute.First = {}");
    await designer.sees(".notice", /copy of its own/);
    for (const it of [designer, other]) await it.page.reload();
    await designer.sees(".cm-content", "attribute.First = {}");
    await other.sees(".cm-content", "attribute.Second = {}");
  }));

test("a link carries the rules, the play and the view to another browser", async () => {
  let link = "";
  await use(rules(DUEL), async (designer, page) => {
    await designer.press("Bolt");
    await designer.waitSeconds(2);
    await designer.press("Watch");
    await page.locator(".viewer").getByLabel("Tick", { exact: true }).fill("31");
    await page.keyboard.press("Enter");
    link = await designer.link();
  });
  await use(link, async (designer, page) => {
    assert.equal(
      await page.locator(".viewer").getByLabel("Tick", { exact: true }).inputValue(),
      "31",
    );
    await designer.press("Sandbox");
    await designer.seesBar("blue", "Health", "78 / 100");
  });
});
