// Playing by clicking.

import assert from "node:assert/strict";
import { test } from "node:test";
import { rules, use } from "./designer.ts";
import { DUEL } from "./samples.ts";

test("a cast shows in bars, icons and tooltips, and can be rewound", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.waitSeconds(1);
    await designer.press("Bolt");
    await designer.sees(
      ".tip",
      "Bolt Deals 20 damage. 1 s left · Costs 10 Mana · Cooldown 1 s · Would be refused: cooldown",
    );
    await designer.press(/^Bolt/);
    await designer.sees(".remarks", /^Refused: .*cooldown/);
    await designer.waitSeconds(1);
    await designer.seesBar("blue", "Health", "79 / 100");
    await page.getByLabel("Burn, 2 s left").hover();
    await designer.sees(".card .tip", "Burn Burns for 3 s. 2 s left · From red");

    await designer.press("One tick back");
    await designer.seesBar("blue", "Health", "80 / 100");
    await page.getByLabel("Tick", { exact: true }).fill("10");
    await designer.seesBar("blue", "Health", "100 / 100");
    await designer.press("Play");
    await designer.seesBar("blue", "Health", "79 / 100");
    await designer.press("Pause");
    for (const _ of [1, 2]) await designer.press("Undo");
    await designer.seesBar("blue", "Health", "100 / 100");
    await designer.sees(".now", "0:01.00 tick 30");
  }));

test("an edit reloads the running fight, and an error does not end it", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.press("Bolt");
    await designer.waitSeconds(1);
    await designer.seesBar("blue", "Health", "79 / 100");
    await designer.write(DUEL.replace("add = -1 }", "add = -5 }"));
    await designer.sees(".remarks", /took your edit at 0:01.00/);
    await designer.write(`${DUEL}?`);
    await designer.sees(".remarks", /last good version/);
    await designer.waitSeconds(1);
    await designer.seesBar("blue", "Health", "74 / 100");
    await designer.press("Watch");
    await page.getByText("blue Health 79 -> 74").first().waitFor();
    await designer.press("Sandbox");
    await designer.press("Play all of it again under these rules");
    await designer.seesBar("blue", "Health", "70 / 100");
  }));

test("a play with summons, data and a refusal is kept as a scenario that passes", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.press("Call");
    for (let count = 0; count < 7; count++) await designer.press("One tick on");
    await designer.sees(".now", /tick 7$/);
    await page.click('[aria-label="wolf_3"] .role.target');
    await designer.sees(".moves h2", "red acts on wolf_3");
    await designer.press("Bolt");
    await designer.press(/^Bolt/);
    await page.getByLabel("Effect", { exact: true }).selectOption("Hit");
    await page.getByLabel("Amount").fill("2.5");
    await designer.press("Apply");
    await page.getByLabel("Archetype").selectOption("Wolf");
    await designer.press("Spawn");
    await designer.press("Despawn blue");
    await designer.waitSeconds(1);
    await designer.seesBar("wolf_3", "Health", "6.5 / 30");

    await designer.press("Keep as a scenario");
    await designer.sees(".score.good", "2/2");
    const kept = await page.innerText(".cm-content");
    for (const part of [
      'find = "wolf_3", archetype = "Wolf", nth = 1',
      "wait = 0.23333",
      'refused = "cooldown"',
      "wolf_3.Health == 6.5",
      "not exists(blue)",
      "wolf1.Health == 30",
    ]) {
      assert.ok(kept.includes(part), `${part} is not in ${kept}`);
    }
  }));

test("a card of the deckbuilder is played at a rat", () =>
  use("example=deckbuilder", async (designer, page) => {
    await designer.press("Climb");
    const rat = page.locator(".card", { hasText: "14 / 14" }).first();
    const name = (await rat.getAttribute("aria-label")) as string;
    await rat.locator(".role.listed").click();
    const hand = await page.locator('[aria-label="hero"] .links').innerText();
    const pile = /Hand: (\w+)/.exec(hand)?.[1];
    await page
      .locator('.card[aria-label^="strike"]', { hasText: `Pile: ${pile}` })
      .first()
      .locator(".role.target")
      .click();
    await designer.sees(".moves h2", /acts on strike_\d+, with the targets rat/);
    await page.locator(".tile.ability", { hasText: "Play" }).click();
    await designer.sees(`[aria-label="${name}"] .meter .value`, "8 / 14");
  }));

test("a rename is told of and can be taken back, and so can a move that dropped the later ones", () =>
  use(rules(DUEL), async (designer, page) => {
    await designer.waitSeconds(1);
    await designer.sees(".now", /tick 30$/);
    await designer.press("Bolt");
    await designer.waitSeconds(1);
    await designer.write(DUEL.replaceAll("Bolt", "Zap"));
    await designer.sees(".remarks", "The rules lack a name in 1 move of this play.");
    await designer.press("Keep as a scenario");
    await designer.sees(".notice", /cannot be a scenario: unknown ability `Bolt`/);
    await designer.write(DUEL);
    await designer.seesBar("blue", "Health", "79 / 100");

    await designer.press("Rewind to the start");
    await designer.seesBar("blue", "Health", "100 / 100");
    await designer.press("Despawn blue");
    await designer.press("Undo");
    await page.getByLabel("Tick", { exact: true }).fill("60");
    await designer.seesBar("blue", "Health", "79 / 100");
  }));
