// What the viewer says of a moment: values, their reasons, effects, causes and links.

import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "./reader.ts";
import { report } from "./reports.ts";

test("a slowed hero's Speed shows its base and each modifier, and its effects are listed", () =>
  read(report("crypt"), async (reader) => {
    await reader.lookAt("mage2");
    await reader.chart("Speed");
    await reader.type("Tick", 15);
    assert.deepEqual(await reader.texts(".explanation li"), [
      "Base 300",
      "Channel 0 300 → 200",
      "Chill ×2 from mage add -100",
      "Min 100",
      "Speed 200",
    ]);
    const effects = await reader.texts("[aria-label=Effects] li");
    assert.deepEqual(effects, ["Chill ×2 from mage 1.50 s left", "Focus"]);
    await reader.press("mage");
    assert.deepEqual(await reader.texts(".inspector h2"), ["mage"]);
  }));

test("a modifier that does not count says why, and is followed though no event tells of it", () =>
  read(`${report("crypt")}#entity=mage2&attribute=Speed`, async (reader) => {
    const at = async (tick: number) => {
      await reader.type("Tick", tick);
      return reader.texts(".explanation :is(.modifier, .bound)");
    };
    const rest = ["Root from mage override 0", "Min, which holds it 100"];
    assert.deepEqual(await at(55), ["Drag from mage does not count: overridden add -10", ...rest]);
    assert.deepEqual(await at(56), ["Drag from mage does not count: overridden add -25", ...rest]);
  }));

test("each event has its cause", () =>
  read(report("crypt"), async (reader, page) => {
    for (const [sentence, cause] of [
      ["mage2 Health 100 -> 90", "Frostbolt of mage"],
      ["mage2 Mana 20 -> 21", "a period of Focus on mage2"],
      ["Root on mage2 expires", "the expiry of Root on mage2"],
      ["mage2 gets Root", "a command: apply Root x1 on mage2 by mage"],
      ["spawns as Zombie", "Raise of mage"],
    ] as const) {
      await reader.search(sentence);
      assert.equal((await reader.texts(".cause"))[0], `← ${cause}`);
    }
    await reader.search("mage Health");
    await page.click(".row");
    await reader.press("Same cause");
    const sentences = await reader.texts(".sentence");
    assert.deepEqual(new Set(await reader.texts(".cause")), new Set(["← Frostbolt of mage2"]));
    assert.ok(sentences.includes("mage2 activates Frostbolt on mage"), String(sentences));
  }));

test("a summons is named, and tied to its summoner and its links while they last", () =>
  read(report("crypt"), async (reader) => {
    const ties = async (tick: number) => {
      await reader.type("Tick", tick);
      return reader.texts("[aria-label='Links and summons'] > li");
    };
    assert.deepEqual(await ties(24), []);
    assert.deepEqual(await ties(25), ["Summons Zombie#2", "Owner of Zombie#2"]);
    assert.equal((await reader.texts(".entities li"))[2], "Zombie#2 by mage 30");
    await reader.press("Zombie#2");
    assert.deepEqual(await ties(70), ["Summoned by mage", "Owner mage"]);
    assert.deepEqual(await ties(71), ["Summoned by mage"]);
    await reader.type("Tick", 3);
    assert.deepEqual(await reader.texts(".details .empty"), ["It spawns at 0:02.50."]);
  }));

test("it opens on what the entities do to one another, not on what changes most", async () => {
  for (const replay of ["crypt", "duel"] as const) {
    await read(report(replay), async (reader) => {
      assert.deepEqual(await reader.texts(".curves h2"), ["Health"]);
    });
  }
});

test("a part has the events and the state of its first tick, and may be empty", async () => {
  await read(report("crypt", "--from", "26", "--to", "40"), async (reader) => {
    assert.deepEqual([await reader.cursor(), await reader.range()], [26, [26, 40]]);
    assert.deepEqual(await reader.search("tick 26 mage Mana"), ["mage Mana 22 -> 23"]);
    const entities = await reader.texts(".entities li");
    assert.deepEqual(entities, ["mage 90", "mage2 80", "Zombie#2 by mage 30"]);
  });
  await read(report("crypt", "--to", "0"), async (reader) => {
    assert.deepEqual(await reader.texts(".count, .nothing"), ["0 of 0 events", "No events."]);
  });
});

test("names stay text, in the page and in its address", () =>
  read(report("names"), async (reader, page) => {
    const [victim, caster] = ["</script><img src=x>", "a&amp;b <!--"];
    assert.equal(await page.title(), "<b>names.twr");
    assert.deepEqual(await reader.texts(".entities bdi"), [victim, caster]);
    await reader.lookAt(caster);
    await reader.search(`${victim} spawns`);
    await page.reload();
    await page.click(".row");
    assert.deepEqual(await reader.texts(".inspector h2, .sentence"), [caster, `${victim} spawns`]);
    assert.equal(await page.locator("img, h1 b").count(), 0);
  }));
