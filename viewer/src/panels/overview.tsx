// The whole match in one strip: how much happens when, and which part is in view.

import { useMemo, useRef } from "preact/hooks";
import { countUpTo, type Range } from "../data/ticks.ts";
import { useSize } from "../parts/size.ts";
import { shareOf, tickAt, tickUnder } from "../plot/pointers.ts";
import { asSlider } from "../plot/slider.ts";
import { percent } from "../plot/surface.tsx";
import type { Found } from "../search/search.ts";
import { moveCursor } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";

const PIXELS_PER_BAR = 4;

function histogram(ticks: readonly number[], whole: Range, width: number, height: number): string {
  const length = Math.floor(width / PIXELS_PER_BAR);
  const before = (bar: number) => countUpTo(ticks, Math.ceil(tickAt(whole, bar / length)) - 1);
  const counts = Array.from({ length }, (_, bar) => before(bar + 1) - before(bar));
  const most = Math.max(1, ...counts);
  const bar = (count: number, place: number) =>
    `M${Math.round(((place + 0.5) * width) / length)} ${height}v${-Math.ceil((count / most) * (height - 4))}`;
  return counts.map(bar).join("");
}

/** It counts the events that the log shows, so a search is also a map of its results. */
export function Overview({ scene, found }: { scene: Scene; found: Found }) {
  const { whole, clock } = scene.match;
  const { range, cursor } = scene.view;
  const [ref, { width, height }] = useSize();
  const bars = useMemo(
    () => histogram(found.ticks, whole, width, height),
    [found, whole, width, height],
  );
  const share = (tick: number) => (tick - whole.from) / (whole.to - whole.from);
  const gesture = useRef({});

  function scrub(event: PointerEvent) {
    if (!ref.current?.hasPointerCapture(event.pointerId)) return;
    scene.change(moveCursor(tickUnder(whole, shareOf(event))), gesture.current);
  }

  function down(event: PointerEvent) {
    if (event.button !== 0) return;
    ref.current?.setPointerCapture(event.pointerId);
    gesture.current = {};
    scrub(event);
  }

  return (
    <div class="overview">
      <span class="faint">{clock.time(whole.from)}</span>
      <div
        class="strip"
        ref={ref}
        {...asSlider(scene, "Time in the whole match")}
        onPointerDown={down}
        onPointerMove={scrub}
      >
        <svg aria-hidden="true">
          <path d={bars} />
        </svg>
        <div
          class="window"
          style={{ left: percent(share(range.from)), right: percent(1 - share(range.to)) }}
        />
        <div class="cursor" style={{ left: percent(share(cursor)) }} />
      </div>
      <span class="faint">{clock.time(whole.to - 1)}</span>
    </div>
  );
}
