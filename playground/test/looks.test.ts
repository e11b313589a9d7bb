// At each size and in both colour schemes, everything can be reached and read.
// With SCREENSHOTS set to a folder, it keeps a picture of each view there.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { DESKTOP, PHONE, violations } from "../../viewer/test/chromium.ts";
import { use } from "./designer.ts";

const LOOKS = [
  ["desktop", "dark", DESKTOP],
  ["half", "light", { viewport: { width: 960, height: 1000 } }],
  ["phone", "light", PHONE],
] as const;

/** Whatever reaches past the window's side. On a phone, the list of files scrolls that way. */
function overflows(page: Page): Promise<string[]> {
  return page
    .locator("body *:not(svg *, .files *, .cm-editor *)")
    .evaluateAll((all) =>
      all
        .filter(
          (it) =>
            it.getBoundingClientRect().left < 0 || it.getBoundingClientRect().right > screen.width,
        )
        .map((it) => it.outerHTML.slice(0, 120)),
    );
}

for (const [name, colorScheme, size] of LOOKS) {
  test(`${name}, ${colorScheme}: each view fits, and passes the accessibility check`, () =>
    use(
      "",
      async (designer, page) => {
        const faults: string[] = [];
        const inspect = async (view: string) => {
          const { SCREENSHOTS } = process.env;
          if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name}-${view}.png` });
          faults.push(
            ...[...(await overflows(page)), ...(await violations(page))].map(
              (it) => `${view}: ${it}`,
            ),
          );
        };
        await designer.sees(".score.good", /\d/);
        await designer.press("Sunder");
        await page.click('[aria-label="mage"] .role.caster');
        await page.click('[aria-label="knight"] .role.target');
        await designer.press("Fireball");
        await designer.waitSeconds(1);
        await designer.press("Frost Nova");
        await designer.waitSeconds(1);
        await designer.sees(".now", /tick \d*[1-9]0$/);
        await page.getByLabel(/^Burn/).hover();
        await inspect("sandbox");

        await designer.press("Watch");
        await page.waitForSelector(".viewer");
        await inspect("viewer");
        await designer.press("Simulate");
        await page.getByLabel("Runs", { exact: true }).fill("40");
        await designer.press("Run");
        await page.frameLocator("iframe").locator("h1").waitFor();
        await inspect("simulate");

        if (name === "phone") await designer.press("Rules");
        await designer.press("duel.toml");
        await designer.write(
          '[[scenario]]\nname = "a wrong guess"\nscript = [\n  { spawn = "mage", archetype = "Mage" },\n  { expect = "mage.Power == 5" }, # it is 50\n]',
        );
        await designer.sees(".problems p", "1 error");
        await inspect("rules");
        await designer.press(/^Scenarios/);
        await inspect("scenarios");
        await designer.press("Open");
        await inspect("open");
        assert.deepEqual(faults, []);
      },
      { ...size, colorScheme },
    ));
}
