// The bars and marks of one lane of the timeline.

import type { Track } from "../data/match.ts";
import type { Scale } from "../plot/scale.ts";
import { type Bar, bars, type Span, strokePath } from "../plot/shapes.ts";

const HEIGHT = 14;
const PIXELS_PER_DIGIT = 7;

interface Props {
  readonly track: Track;
  readonly spans: readonly Span[];
  readonly scale: Scale;
}

/**
 * Where a count passes 1, each bar is filled in proportion, and says its count if it has room: a 1
 * as well, so that it does not read as more of the bar before.
 */
export function Lane({ track, spans, scale }: Props) {
  const all = bars(spans, scale);
  const peak = spans.reduce((most, span) => Math.max(most, Math.abs(span.value)), 1);
  const path = (some: Bar[], share: (bar: Bar) => number) =>
    some
      .map((it) => `M${it.left} ${HEIGHT}h${it.width}v${-HEIGHT * share(it)}H${it.left}z`)
      .join("");
  const [on, off] = [all.filter((bar) => bar.value > 0), all.filter((bar) => bar.value < 0)];
  const label = (bar: Bar) => String(Math.abs(bar.value));
  const hasRoom = (bar: Bar) => bar.width >= 3 + PIXELS_PER_DIGIT * label(bar).length;

  return (
    <svg class={track.kind} height={HEIGHT} aria-hidden="true">
      <path class="room" d={path(on, () => 1)} />
      <path class="bar" d={path(on, (bar) => bar.value / peak)} />
      <path class="inhibited" d={path(off, () => 1)} />
      <path class="activation" d={strokePath(track.activations, scale, HEIGHT)} />
      <path class="cancellation" d={strokePath(track.cancellations, scale, HEIGHT)} />
      {peak > 1 &&
        all.filter(hasRoom).map((bar) => (
          <text key={bar.left} x={bar.left + 2} y={HEIGHT - 3}>
            {label(bar)}
          </text>
        ))}
    </svg>
  );
}
