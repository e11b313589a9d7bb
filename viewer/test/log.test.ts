// Finding events, and choosing them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readStory } from "../src/data/match.ts";
import { Search } from "../src/search/search.ts";
import { PHONE } from "./chromium.ts";
import { read } from "./reader.ts";
import { report, storyOf, tickwright } from "./reports.ts";

test("every line that `run` prints finds its event, and no other", () => {
  for (const [replay, rules] of [
    ["crypt", "test/crypt.toml"],
    ["names", "test/names.toml"],
    ["duel", "../examples/arena"],
  ] as const) {
    const match = readStory(storyOf(report(replay)));
    const search = new Search(match);
    const lines =
      tickwright("run", rules, "--all", "--causes").match(/^ +\d+\.\d+s +\d+ .*/gm) ?? [];
    assert.equal(lines.length, match.log.ticks.length);
    lines.forEach((filter, event) => {
      const { events, ticks } = search.find({ filter, kind: "all", entity: undefined });
      assert.ok(events.includes(event), filter);
      assert.equal(new Set(ticks).size, 1, filter);
      for (const it of events) assert.ok(filter.includes(match.text(match.log.texts[it])), filter);
    });
  }
});

test("a row that is copied into the filter finds that row", () =>
  read(report("crypt"), async (reader) => {
    await reader.search("mage2 Health");
    const [row = ""] = await reader.texts(".row");
    assert.match(row, /^0:01.10 mage2 Health 100 -> 90 by mage ← Frostbolt of mage/);
    assert.deepEqual(await reader.search(row), ["mage2 Health 100 -> 90 by mage"]);
  }));

test("the filter takes words in order, phrases, times, kinds, causes and exclusions", () =>
  read(report("crypt"), async (reader, page) => {
    const bolt = "mage activates Frostbolt on mage2";
    const [first, second] = ["mage2 Health 100 -> 90 by mage", "mage2 Health 90 -> 80 by mage"];
    const third = "mage Health 100 -> 90 by mage2";
    for (const [filter, sentences] of Object.entries({
      "mage activates Frostbolt": [bolt, bolt],
      "MAGE activ frost": [bolt, bolt],
      "100 -> 90": [first, third],
      "health 10": [],
      '"by mage2" -speed -Mana': [third],
      "health -“by mage2”": [first, second],
      "0:02 health": [third],
      "1.1s health": [first, second],
      "tick 21 health": [third],
      link_changed: ["Zombie#2 Owner nobody -> mage", "Zombie#2 Owner mage -> nobody"],
      "health cause: frostbolt of mage": [first, second],
      "tick 21 hit executes": ["Hit from mage2 executes on mage"],
    })) {
      assert.deepEqual(await reader.search(filter), sentences, filter);
    }
    await reader.search("");
    await reader.field("Kind of event").selectOption("ability_activated");
    await reader.lookAt("mage2");
    await page.getByLabel("Only mage2").check();
    assert.deepEqual(await reader.texts(".sentence"), ["mage2 activates Frostbolt on mage"]);
  }));

test("a search with no match says so", () =>
  read(report("crypt"), async (reader) => {
    await reader.search("dragon (");
    assert.match(String(await reader.texts(".nothing p")), /^No event matches/);
    await reader.press("Clear the filters");
    assert.ok((await reader.texts(".row")).length > 0);
    await reader.field("Find an entity").fill("dragon");
    assert.deepEqual(await reader.texts(".entities .empty"), ["No entity has that in its name."]);
  }));

test("the keyboard chooses rows", () =>
  read(`${report("crypt")}#filter=health`, async (reader, page) => {
    const after = async (key: string) => {
      await page.press(".events", key);
      return [await reader.cursor(), ...(await reader.texts("[aria-selected=true] .sentence"))];
    };
    assert.deepEqual(await after("ArrowDown"), [11, "mage2 Health 100 -> 90 by mage"]);
    assert.deepEqual(await after("ArrowDown"), [11, "mage2 Health 90 -> 80 by mage"]);
    assert.deepEqual(await after("End"), [21, "mage Health 100 -> 90 by mage2"]);
    await reader.search("");
    assert.deepEqual((await after("End"))[0], 80);
    assert.deepEqual(await after("Home"), [1, "mage spawns as Hero"]);
  }));

test("on a phone, the chosen row stays in sight as its text takes room", () =>
  read(
    `${report("crypt")}#filter=speed+by`,
    async (reader, page) => {
      await page.press(".events", "End");
      await reader.drawn();
      await reader.drawn();
      const list = await page.locator(".events").boundingBox();
      const row = await page.locator("[aria-selected=true]").boundingBox();
      assert.ok(list && row && row.y + row.height <= list.y + list.height);
    },
    PHONE,
  ));

test("the log stays where it was scrolled to, until the cursor moves", () =>
  read(report("crypt"), async (reader, page) => {
    const top = async () => (await reader.texts(".row"))[0];
    const first = await top();
    await page.locator(".events").evaluate((log) => log.scrollBy(0, 1000));
    const scrolled = await top();
    assert.notEqual(scrolled, first);
    await reader.field("Keep the curve of mage2").click();
    await reader.lookAt("mage2");
    await reader.chart("Speed");
    await reader.press("Zoom in");
    await page.setViewportSize({ width: 1000, height: 800 });
    assert.equal(await top(), scrolled);
    await reader.type("Tick", 0);
    assert.equal(await top(), first);
  }));
