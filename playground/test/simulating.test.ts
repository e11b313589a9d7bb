// The simulator.

import assert from "node:assert/strict";
import { test } from "node:test";
import { rules, use } from "./designer.ts";
import { DUEL } from "./samples.ts";

test("a sweep ends with its charts, and a long one shows progress and stops", () =>
  use(`${rules(DUEL.replace("== 80", "<= 80"))}&tab=simulate`, async (designer, page) => {
    const vary = (values: string) =>
      page.getByLabel("Vary").fill(`ability.Bolt.script.0.data.Amount=${values}`);
    await vary("20,30");
    for (const tab of ["Sandbox", "Simulate"]) await designer.press(tab);
    await designer.press("Run");
    await designer.sees(".progress .value", "1,000 of 1,000 runs");
    const findings = page.frameLocator("iframe");
    await designer.sees(findings.locator("table"), /Amount=20 .*80 .*Amount=30 .*70/);
    assert.ok((await findings.locator("svg").count()) >= 3);

    await page.getByLabel("Runs", { exact: true }).fill("1000000000");
    await designer.press("Run");
    await designer.sees(".means tbody tr", /^Left .*=20 80 80 to 80$/);
    await designer.press("Stop");
    await designer.sees(".progress .value", /^Stopped at [\d,]+ of 1,000,000,000 runs$/);

    await vary("5");
    await designer.press("Run");
    await designer.sees(".failure", /Amount=5` with seed 0 failed.*blue.Health = 95/);
  }));
