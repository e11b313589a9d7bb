// A ten-player match.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readStory } from "../src/data/match.ts";
import { holdingsAt, valueAt } from "../src/data/moment.ts";
import { read } from "./reader.ts";
import { replays, report, storyOf, tickwright } from "./reports.ts";

const TICK = 2500;
const inspect = (...options: string[]) =>
  JSON.parse(tickwright("inspect", replays.arena(), "--tick", String(TICK), "--json", ...options));

test("every value and effect of every hero is as `inspect` has it", () => {
  const match = readStory(storyOf(report("arena")));
  const { entities } = inspect();
  assert.equal(entities.length, 10);
  for (const { name, attributes, effects } of entities) {
    const entity = match.named.get(name);
    assert.ok(entity && entity.attributes.size > 20);
    for (const track of entity.attributes.values()) {
      assert.equal(valueAt(track, TICK), attributes[track.name].current, track.name);
    }
    const held = entity.tracks
      .filter((track) => track.kind === "effect" || track.kind === "cooldown")
      .flatMap((track) => holdingsAt(match, track, TICK).map((it) => ({ ...it, track })))
      .map((it) => [it.track.name, match.text(it.entity), it.stacks, it.inhibited, it.left]);
    const expected = effects.map((it: Record<string, unknown>) =>
      ["effect", "source", "stacks", "inhibited", "ticks_left"].map((key) => it[key]),
    );
    assert.deepEqual(held.sort(), expected.sort(), name);
  }
});

test("an explanation has the numbers of `inspect --explain`", () =>
  read(`${report("arena")}#tick=${TICK}&entity=RedKnight&attribute=Armor`, async (reader) => {
    const { base, channels, current } = inspect("--explain", "RedKnight.Armor").explanation;
    const expected = [String(base)];
    for (const { input, output, modifiers } of channels) {
      expected.push(`${input} → ${output}`);
      for (const it of modifiers) expected.push(`${it.operation} ${it.magnitude ?? ""}`.trim());
    }
    assert.ok(expected.length > 2);
    assert.deepEqual(await reader.texts(".explanation .value"), [...expected, String(current)]);
  }));

test("ten heroes have ten colours, and the log holds only the rows in sight", () =>
  read(`${report("arena")}#kind=all`, async (reader, page) => {
    assert.deepEqual(await reader.texts(".curves h2"), ["Health"]);
    for (const box of await page.locator(".entities li input").all()) await box.check();
    const colours = await page
      .locator(".curve")
      .evaluateAll((all) => all.map((it) => getComputedStyle(it).stroke));
    assert.equal(new Set(colours).size, 10);

    await page.locator(".events").evaluate((log) => log.scrollTo(0, log.scrollHeight));
    assert.ok((await reader.texts(".row")).length < 40);
    const last = page.locator(".row").last();
    assert.equal(await last.getAttribute("aria-posinset"), await last.getAttribute("aria-setsize"));

    const casts = await reader.search("BlueMage activates Fireball");
    assert.ok(casts.length > 0 && casts.every((it) => it.startsWith("BlueMage activates")));
  }));
