// Opens reports in Chromium, and uses them as a reader would. Run it with `./run`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { TICKWRIGHT = "", ARENA_MATCH = "", CHROMIUM, MINUTES = "2" } = process.env;
const [VICTIM, CASTER] = ["</script><img src=x>", "a&amp;b <!--"];
const folder = mkdtempSync(join(tmpdir(), "tickwright-report-"));
const browser = await chromium.launch({ executablePath: CHROMIUM, chromiumSandbox: process.getuid?.() !== 0 });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {...string} args
 * @returns {any} What the command prints with `--json`.
 */
function tickwright(...args) {
  return JSON.parse(execFileSync(TICKWRIGHT, [...args, "--json"], { encoding: "utf8" }));
}

/**
 * Reads a replay's report offline, and fails if the page complains or asks for anything.
 * @param {string} replay
 * @param {string[]} options
 * @param {(page: Page, events: number) => Promise<void>} read
 * @returns {Promise<void>}
 */
async function withReport(replay, options, read) {
  const file = join(folder, "report.html");
  const { events } = tickwright("report", replay, "-o", file, ...options).counts;
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("#timeline canvas");
  await read(page, events);
  await page.close();
  assert.deepEqual(faults, []);
}

/** @type {(page: Page) => Promise<void>} */
const drawn = (page) => page.evaluate(() => new Promise((done) => setTimeout(() => requestAnimationFrame(() => setTimeout(done)))));

/** @type {(page: Page) => Promise<number>} */
const cursor = async (page) => Number(await page.inputValue("#slider"));

/** @type {(page: Page) => Promise<string[]>} */
const sentences = (page) => page.locator(".row > :nth-child(2)").allTextContents();

/**
 * Where a share of a plot's width is on the screen.
 * @param {Page} page
 * @param {string} plot
 * @param {number} share
 * @returns {Promise<[number, number]>}
 */
async function across(page, plot, share) {
  await drawn(page);
  const box = await page.locator(`${plot} .u-over`).boundingBox();
  assert.ok(box);
  return [box.x + share * box.width, box.y + 5];
}

/**
 * The colours in one column of a plot's canvas, each as "red,green,blue".
 * @param {Page} page
 * @param {string} plot
 * @param {number} share
 * @returns {Promise<string[]>}
 */
async function coloursAt(page, plot, share) {
  const [x] = await across(page, plot, share);
  return page.locator(`${plot} canvas`).evaluate((/** @type {HTMLCanvasElement} */ canvas, x) => {
    const pen = new OffscreenCanvas(1, canvas.height).getContext("2d");
    pen?.drawImage(canvas, -Math.floor(x - canvas.getBoundingClientRect().x), 0);
    const column = pen?.getImageData(0, 0, 1, canvas.height);
    return Array.from({ length: canvas.height }, (_, y) => String(column?.data.slice(4 * y, 4 * y + 3)));
  }, x);
}

const names = join(folder, "<b>names.twr");
tickwright("run", "names.toml", "--record", names);

test("the vendored charting library is the published one", () => {
  for (const file of ["LICENSE", "dist/uPlot.iife.min.js", "dist/uPlot.min.css"]) {
    const vendored = readFileSync(`../../src/commands/report/uplot/${basename(file)}`);
    assert.ok(vendored.equals(readFileSync(`node_modules/uplot/${file}`)), file);
  }
});

test("names stay text", () =>
  withReport(names, [], async (page) => {
    assert.equal(await page.title(), "<b>names.twr");
    assert.deepEqual(await page.locator("#entities button").allTextContents(), [VICTIM, CASTER]);
    assert.ok((await sentences(page)).includes(`${VICTIM} spawns`));
    assert.equal(await page.locator("img, b").count(), 0);
  }));

test("the curve and the timeline are drawn where things happened", () =>
  withReport(names, [], async (page) => {
    const blue = "59,116,217";
    /** @type {(plot: string, tick: number) => Promise<number>} */
    const depth = async (plot, tick) => (await coloursAt(page, plot, tick / 51)).indexOf(blue);
    await page.uncheck("#entities li:nth-child(2) input");
    assert.equal(await page.getAttribute("#timeline", "aria-label"), "Burn");
    assert.equal(await depth("#timeline", 8), -1);
    assert.ok((await depth("#timeline", 25)) >= 0);
    assert.equal(await depth("#timeline", 33), -1);
    const [full, burnt, cold] = [await depth("#curves", 15), await depth("#curves", 25), await depth("#curves", 38)];
    assert.ok(0 <= full && full < burnt && burnt < cold, `${full} ${burnt} ${cold}`);
    assert.equal(await depth("#curves", 45), -1);
    await page.click("#entities li:nth-child(2) button");
    assert.equal(await page.getAttribute("#timeline", "aria-label"), "Ignite");
  }));

test("the plots, the slider and the log share one cursor", () =>
  withReport(names, [], async (page) => {
    const health = () => page.textContent("#attributes output");
    await page.mouse.click(...(await across(page, "#curves", 20.5 / 51)));
    assert.deepEqual([await cursor(page), await health()], [20, "95"]);
    assert.match((await page.textContent(".row.now")) ?? "", /Health 100 -> 95/);
    await page.press("#slider", "ArrowLeft");
    assert.deepEqual([await page.textContent("#clock"), await health()], ["0:01.90 · tick 19", "100"]);
    await page.mouse.click(...(await across(page, "#timeline", 45.5 / 51)));
    assert.deepEqual([await cursor(page), await health()], [45, "–"]);
    await page.click(".row:has-text('95 -> 90')");
    assert.equal(await cursor(page), 30);
    const lines = await page.locator(".time-cursor").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().x));
    const [expected] = await across(page, "#curves", 30 / 51);
    assert.deepEqual(lines.map((x) => Math.abs(x - expected) < 1), [true, true]);
  }));

test("dragging zooms both plots", () =>
  withReport(names, [], async (page) => {
    await page.mouse.move(...(await across(page, "#curves", 20 / 51)));
    await page.mouse.down();
    await page.mouse.move(...(await across(page, "#curves", 30 / 51)), { steps: 4 });
    await page.mouse.up();
    await page.mouse.click(...(await across(page, "#timeline", 0.85)));
    assert.equal(await cursor(page), 28);
    await page.click("#zoom-all");
    await page.mouse.click(...(await across(page, "#timeline", 0.85)));
    assert.equal(await cursor(page), 43);
  }));

test("the log filters by words, kind and entity", () =>
  withReport(names, [], async (page, events) => {
    await page.fill("#log-filter", "HEALTH -90");
    assert.deepEqual(await sentences(page), [`${VICTIM} Health 100 -> 95 by ${CASTER}`]);
    assert.equal(await page.textContent("#log-count"), `1 of ${events} events`);
    await page.fill("#log-filter", "");
    await page.selectOption("#log-kind", "spawned");
    assert.deepEqual(await sentences(page), [`${VICTIM} spawns`, `${CASTER} spawns`]);
    await page.check("#log-focus");
    assert.deepEqual(await sentences(page), [`${VICTIM} spawns`]);
  }));

test("a part begins with the state that it finds, and may be empty", async () => {
  await withReport(names, ["--from", "25", "--to", "28"], async (page) => {
    assert.equal(await page.textContent("#attributes output"), "95");
    assert.equal(await page.getAttribute("#timeline", "aria-label"), "Burn");
  });
  await withReport(names, ["--to", "0"], async (page) => {
    assert.equal(await page.textContent("#log-count"), "0 of 0 events");
  });
});

test("a ten-player match agrees with inspect, and its log holds only the rows in sight", async () => {
  const replay = join(folder, "match.twr");
  execFileSync(ARENA_MATCH, ["--minutes", MINUTES, "--record", replay]);
  await withReport(replay, [], async (page, events) => {
    assert.equal(await page.locator("#entities li").count(), 10);
    await page.click("#entities button:text-is('RedMage')");
    await page.fill("#slider", "5500");
    for (const name of ["Health", "Armor", "Souls"]) {
      const { explanation } = tickwright("inspect", replay, "--tick", "5500", "--explain", `RedMage.${name}`);
      const shown = await page.textContent(`#attributes li:has(button:text-is('${name}')) output`);
      assert.equal(Number(shown), explanation.current, name);
    }
    await page.selectOption("#log-kind", "");
    const all = events.toLocaleString("en");
    assert.equal(await page.textContent("#log-count"), `${all} of ${all} events`);
    await page.locator("#log").evaluate((log) => (log.scrollTop = log.scrollHeight));
    await drawn(page);
    assert.ok((await page.locator(".row").count()) < 40);
    await page.locator(".row").last().click();
    assert.ok((await cursor(page)) > Number(MINUTES) * 3600 - 60);
  });
});
