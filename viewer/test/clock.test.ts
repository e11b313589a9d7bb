import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../src/data/clock.ts";

test("a time that is shown leads back to its tick alone, at any rate and across a reload", () => {
  for (const rate of [1, 7, 30, 60, 100, 128, 1000]) {
    const clock = new Clock([
      { tick: 0, seconds: 0, rate },
      { tick: 500, seconds: 500 / rate, rate: 24 },
    ]);
    for (let tick = 0; tick < 2000; tick++) {
      assert.equal(clock.parse(clock.time(tick)), tick, `${rate} Hz`);
      assert.deepEqual(clock.span(clock.time(tick)), { from: tick, to: tick + 1 }, `${rate} Hz`);
    }
  }
});

test("a time may be written in several ways, and spans what it leaves unsaid", () => {
  const clock = new Clock([{ tick: 0, seconds: 0, rate: 60 }]);
  const ticks = ["1:30", "90", "90s", " 0:01:30.0 ", "soon", ""].map((it) => clock.parse(it));
  assert.deepEqual(ticks, [5400, 5400, 5400, 5400, undefined, undefined]);
  assert.deepEqual(clock.span("1:30"), { from: 5400, to: 5460 });
  assert.deepEqual(clock.span("1:30.5"), { from: 5430, to: 5436 });
});
