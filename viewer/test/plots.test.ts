// The curves and the timeline, and moving through time. The crypt has the ticks 0 to 80.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE } from "./chromium.ts";
import { type Reader, read } from "./reader.ts";
import { report } from "./reports.ts";

const TICKS = 81;

/** The ticks between which a path is drawn. */
function extent(reader: Reader, selector: string): Promise<number[]> {
  return reader.page.locator(selector).evaluate((path: SVGPathElement, ticks) => {
    const [{ x, width }, whole] = [path.getBBox(), path.ownerSVGElement?.clientWidth ?? 0];
    return [x, x + width].map((at) => Math.round((at / whole) * ticks));
  }, TICKS);
}

test("bars and curves are drawn where things happened, and a stack that falls reads 1", () =>
  read(`${report("crypt")}#entity=mage2&curve=Zombie%232`, async (reader, page) => {
    assert.deepEqual(await extent(reader, ".lane:has-text('Chill') .bar"), [11, 50]);
    const counts = await page.locator(".lane:has-text('Chill') text").allTextContents();
    assert.deepEqual(counts, ["2", "1"]);
    assert.deepEqual(await extent(reader, ".curve:not(.in-focus)"), [25, TICKS]);
    const fall = await page.locator(".curve.in-focus").evaluate((path: SVGPathElement) => {
      const [start, end] = [0, path.getTotalLength()].map((at) => path.getPointAtLength(at).y);
      return [start, end];
    });
    const lineOf = (label: string) =>
      page
        .locator(`g:has(.value-mark:text-is('${label}')) path`)
        .evaluate((it: SVGPathElement) => it.getBBox().y);
    const [zero, full] = [await lineOf("0"), await lineOf("100")];
    assert.deepEqual(fall, [full, Math.round(full + (zero - full) / 5)]);
  }));

test("the plots, the overview and the log share one cursor", () =>
  read(report("crypt"), async (reader, page) => {
    await page.mouse.click(...(await reader.across(".curves", 21.5 / TICKS)));
    assert.deepEqual(
      [await reader.cursor(), (await reader.texts(".legend li"))[0]],
      [21, "mage 90"],
    );
    assert.ok((await reader.texts(".now .sentence")).includes("mage Health 100 -> 90 by mage2"));
    await page.mouse.click(...(await reader.across(".timeline", 45.5 / TICKS)));
    assert.equal(await reader.cursor(), 45);
    const [expected] = await reader.across(".curves", 45 / TICKS);
    for (const line of await page.locator(".surface .cursor").all()) {
      assert.ok(Math.abs(((await line.boundingBox())?.x ?? 0) + 1 - expected) < 1);
    }
    await page.click(".strip");
    assert.equal(await reader.cursor(), 40);
  }));

test("a zoom away from the cursor brings it along, and the buttons stay on that fight", () =>
  read(report("crypt"), async (reader) => {
    const place = async () => [await reader.range(), await reader.cursor()];
    await reader.drag(".timeline", 50 / TICKS, 66 / TICKS);
    assert.deepEqual(await place(), [[50, 65], 58]);
    await reader.press("Zoom in");
    assert.deepEqual(await place(), [[54, 61], 58]);
    await reader.press("Zoom out");
    await reader.press("Zoom out");
    assert.deepEqual(await place(), [[42, 73], 58]);
    await reader.press("Whole match");
    await reader.press("Last range");
    assert.deepEqual(await place(), [[42, 73], 58]);
    for (let step = 0; step < 4; step++) await reader.press("Last range");
    assert.deepEqual(await place(), [[0, 80], 1]);
  }));

test("the wheel zooms with Ctrl, and a drag pans with Shift", () =>
  read(report("crypt"), async (reader, page) => {
    await page.mouse.move(...(await reader.across(".curves", 0.99)));
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -200);
    await page.keyboard.up("Control");
    await reader.drawn();
    const [from, last] = await reader.range();
    assert.ok(from >= 40 && last >= 79 && last - from === 39, `${from} to ${last}`);
    await page.keyboard.down("Shift");
    await reader.drag(".curves", 0.25, 0.75);
    assert.deepEqual(await reader.range(), [from - 20, last - 20]);
  }));

test("the keyboard alone steps, zooms, pans, and takes a time or a tick", () =>
  read(report("crypt"), async (reader, page) => {
    const after = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
      return reader.cursor();
    };
    await after("Tab", "Tab");
    await page.keyboard.type("0:04.2");
    assert.equal(await after("Enter"), 42);
    await after("Tab");
    await page.keyboard.type("999");
    await page.keyboard.press("Enter");
    assert.deepEqual(await reader.texts("[role=alert]"), ["Type a tick from 0 to 80."]);
    assert.equal(await after("Escape"), 42);
    await after(...Array(9).fill("Tab"));
    assert.equal(await after("ArrowRight", "Shift+ArrowLeft"), 33);
    assert.equal(await after("PageUp"), 80);
    assert.equal(await after("Home", "."), 1);
    assert.equal(await after("+", "+", "]"), 11);
    assert.deepEqual(await reader.range(), [11, 30]);
  }));

test("on a phone, a tap moves the cursor, and one finger or two zoom", () =>
  read(
    report("crypt"),
    async (reader, page) => {
      const session = await page.context().newCDPSession(page);
      const touch = async (...moments: number[][]) => {
        for (const [place, shares] of moments.entries()) {
          const touchPoints = [];
          for (const [id, share] of shares.entries()) {
            const [x, y] = await reader.across(".curves", share);
            touchPoints.push({ id, x, y });
          }
          const type = place === 0 ? "touchStart" : "touchMove";
          await session.send("Input.dispatchTouchEvent", { type, touchPoints });
        }
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        await reader.drawn();
      };
      await touch([30.5 / TICKS]);
      assert.equal(await reader.cursor(), 30);
      await touch([0.4, 0.6], [0.3, 0.7], [0.2, 0.8]);
      assert.deepEqual(await reader.range(), [27, 53]);
      await reader.press("Last range");
      await touch([10 / TICKS], [20 / TICKS], [40 / TICKS]);
      assert.deepEqual(await reader.range(), [10, 39]);
    },
    PHONE,
  ));

test("curves have a legend and values on hover, and a look at an entity leaves none behind", () =>
  read(`${report("crypt")}#curve=mage`, async (reader, page) => {
    await reader.lookAt("mage2");
    await page.mouse.move(...(await reader.across(".curves", 30.5 / TICKS)));
    assert.deepEqual(await reader.texts(".hover li"), ["0:03.00 · tick 30", "mage 90", "mage2 80"]);
    assert.deepEqual(await reader.texts(".legend li"), ["mage 100", "mage2 100"]);
    await reader.lookAt("mage");
    assert.deepEqual(await reader.texts(".legend .name"), ["mage"]);
    assert.equal(await page.locator(".curve").count(), 1);
  }));

test("lanes keep their order, whatever is in view", () =>
  read(`${report("crypt")}#entity=mage2`, async (reader) => {
    const lanes = () => reader.texts(".lane .name");
    assert.deepEqual(await lanes(), ["Frostbolt", "Chill", "Drag", "Focus", "Root"]);
    await reader.drag(".curves", 55 / TICKS, 65 / TICKS);
    assert.deepEqual(await lanes(), ["Drag", "Root"]);
  }));
