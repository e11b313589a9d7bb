// Files in and out. TICKWRIGHT is the command line, which makes the replay and the save.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { rules, use } from "./designer.ts";
import { DUEL } from "./samples.ts";

test("a folder is dropped, downloaded, and dropped again as that download", () =>
  use("example=shields", async (designer, page) => {
    const folder = resolve("../examples/arena");
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
    }
    await designer.seesBar("knight", "Health", "800 / 800");

    const [download] = await Promise.all([
      page.waitForEvent("download"),
      designer.press("Download"),
    ]);
    const archive = readFileSync(await download.path());
    assert.equal(download.suggestedFilename(), "arena.zip");
    for (const name of ["heroes/mage.toml", "levels.csv"]) {
      assert.equal(
        strFromU8(unzipSync(archive)[name] as Uint8Array),
        readFileSync(`${folder}/${name}`, "utf8"),
      );
    }
    await designer.drop({ "again.zip": archive });
    await page.waitForFunction(
      () => document.querySelector<HTMLInputElement>(".title")?.value === "again",
    );
    await designer.sees(".score.good", /^(\d+)\/\1$/);
  }));

test("a sheet joins the rules, and a newer one leaves the older work whole", () =>
  use("example=shields", async (designer) => {
    const text = `attribute.Health = {}\r\n[[import]]\r\nfile = "units.csv"\r\ninto = "archetype"\r\n`;
    await designer.drop({ "Units.TOML": Buffer.from(`\ufeff${text}`, "utf16le") });
    await designer.sees(".problems li", /units.csv/);
    await designer.drop({ "units.csv": "Unit;Health\r\nRat;8\r\n" });
    await designer.press("Spawn");
    await designer.seesBar("rat1", "Health", "8");
    await designer.isKept();
    await designer.drop({ "UNITS.csv": "Unit,Health\nRat,9\n" });
    await designer.seesBar("rat1", "Health", "9");
    await designer.press("Open");
    await designer.sees(".works", /^Units .* Units /);
  }));

test("a workbook is read", () =>
  use("example=shields", async (designer) => {
    const folder = "../tests/golden/format-2/rules/sheets";
    await designer.drop(
      Object.fromEntries(readdirSync(folder).map((it) => [it, readFileSync(`${folder}/${it}`)])),
    );
    await designer.sees(".files ul", /book.xlsx/);
    await designer.sees(".score.good", /^(\d+)\/\1$/);
  }));

test("a save opens in the sandbox, and a replay in the viewer", () =>
  use(rules(DUEL), async (designer, page) => {
    rmSync("build/made", { recursive: true, force: true });
    mkdirSync("build/made");
    writeFileSync("build/made/rules.toml", DUEL);
    const words = ["run", "rules.toml", "--record", "match.twr", "--save", "end.tws"];
    execFileSync(process.env.TICKWRIGHT as string, words, { cwd: "build/made" });
    const [save, replay] = [
      readFileSync("build/made/end.tws"),
      readFileSync("build/made/match.twr"),
    ];

    await designer.drop({ "end.tws": save });
    await designer.seesBar("blue", "Health", "80 / 100");
    await designer.waitSeconds(1);
    await designer.seesBar("blue", "Health", "79 / 100");
    await designer.press("Keep as a scenario");
    await designer.sees(".score.good", "2/2");

    await designer.drop({ "match.twr": replay });
    await page.getByText("blue Health 100 -> 80").first().waitFor();
    await designer.drop({ "cut.twr": replay.subarray(0, 40) });
    await designer.sees(".watching .nothing", /cut short|ends|damaged/);
    await designer.drop({ "photo.png": "?" });
    await designer.sees(".notice", "photo.png holds no rules, sheet, replay or save.");
  }));
