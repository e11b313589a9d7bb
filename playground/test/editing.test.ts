// The editor, and the scenarios that run as it is typed in.

import assert from "node:assert/strict";
import { test } from "node:test";
import { rules, use } from "./designer.ts";
import { DUEL } from "./samples.ts";

test("it opens on a working example, and every example works without the network", () =>
  use("", async (designer, page) => {
    await designer.seesBar("knight", "Health", "800 / 800");
    await page.context().setOffline(true);
    await designer.press("Open");
    const titles = await page.locator(".examples button").allInnerTexts();
    assert.ok(titles.includes("Deckbuilder") && titles.includes("Shields"));
    await designer.press("Close");
    for (const title of titles) {
      await designer.press("Open");
      await designer.press(title);
      await page.waitForFunction(
        (it) => document.querySelector<HTMLInputElement>(".title")?.value === it,
        title,
      );
      await designer.sees(".score.good", /^(\d+)\/\1$/);
      await designer.sees(".problems p", "No problems");
      await page.waitForSelector(".card");
    }
  }));

test("errors and warnings stand in their places, past letters of several bytes", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.write('attribute."Жизнь" = {} # 🔥\neffect.Slow.duraton = 1\n');
    await designer.sees(".cm-lintRange-error", "duraton");
    await designer.sees(".problems li", /did you mean `duration`\? rules.toml:2$/);
    await page.click(".problems li button");
    await page.keyboard.type("x");
    await designer.sees(".cm-lintRange-error", "xduraton");
    await designer.write(
      'attribute.A = {}\neffect.E = { duration = 1, period = 5, execute = [{ attribute = "A", add = 1 }] }',
    );
    await designer.sees(".cm-lintRange-warning", "period");
    await designer.sees(".problems p", "1 warning");
  }));

test("completion and help come from the schema and the rules' names", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.sees(".score", "1/1");
    const offered = async (text: string) => {
      await designer.write(text);
      await page.keyboard.press("Control+Space");
      await page.waitForSelector(".cm-completionLabel");
      const labels = await page.locator(".cm-completionLabel").allInnerTexts();
      await page.keyboard.press("Escape");
      return labels;
    };
    const hook = "[effect.New]\non_apply = [\n  { set = 'Mana', add = 1 }, # {\n  { ";
    assert.equal((await offered("[effect.New]\ndura"))[0], "duration");
    assert.deepEqual(await offered(`${hook}apply = "`), ["Burn", "Cooldown.Bolt", "Hit"]);
    assert.deepEqual(await offered(`${hook}set = "Mana", add = "2 * source.Ma`), [
      "Mana",
      "MaxHealth",
    ]);
    assert.deepEqual(await offered(`${hook}set = "Mana", add = "clam`), ["clamp"]);
    const keys = await offered(`${hook}apply = "Hit", `);
    assert.ok(keys.includes("stacks") && !keys.includes("add") && !keys.includes("apply"));
    assert.deepEqual(await offered("[[ability.New.script]]\n[ability.Other]\ncost = { Hea"), [
      "Health",
      "MaxHealth",
    ]);

    await designer.write(DUEL);
    await page
      .locator(".cm-line span", { hasText: /^cooldown/ })
      .hover({ position: { x: 9, y: 6 } });
    await designer.sees(".cm-help", "Seconds before it can start again.");
  }));

test("a scenario fails as the number is edited, and shows its values", () =>
  use(`${rules(DUEL)}&tab=scenarios`, async (designer, page) => {
    await designer.sees(".verdict", "Passes");
    await designer.write(DUEL.replace("Amount = 20", "Amount = 25"));
    await designer.sees(".readings", "blue.Health is 75");
    await designer.sees(".cm-lintRange-error", /blue.Health == 80/);
    await designer.press("Watch a bolt");
    await page.getByText("blue Health 100 -> 75").first().waitFor();
  }));

test("files are made, keep their own undo, and are deleted", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.press("New file");
    await page.keyboard.type("more\n");
    await page.waitForSelector('[aria-label="more.toml"]');
    await designer.write("attribute.Mana = {}");
    await designer.sees(".problems p", "1 error");
    await designer.press(/^rules.toml/);
    await designer.press(/^more.toml/);
    await page.locator(".cm-content").press("Control+z");
    await designer.sees(".problems p", "No problems");
    page.once("dialog", (it) => it.accept());
    await designer.press("Delete this file");
    await designer.sees(".files ul", "rules.toml");
  }));
