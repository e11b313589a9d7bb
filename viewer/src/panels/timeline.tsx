// A lane for each feature, and for each ability, effect and cooldown of the entity in focus.

import { useMemo } from "preact/hooks";
import type { Match } from "../data/match.ts";
import { valueAt } from "../data/moment.ts";
import type { TrackKind } from "../data/story.ts";
import { within } from "../data/ticks.ts";
import { listed } from "../parts/names.tsx";
import { useSize } from "../parts/size.ts";
import { type Scale, timeMarks } from "../plot/scale.ts";
import { spans } from "../plot/shapes.ts";
import { Surface } from "../plot/surface.tsx";
import type { Scene } from "../state/store.ts";
import { Lane } from "./lane.tsx";

const KINDS: readonly TrackKind[] = ["feature", "ability", "effect", "cooldown"];
const KEY = [...KINDS, "inhibited", "cancelled"];

/** A long name wraps after a dot, rather than in a word. */
function breakable(name: string) {
  return name.split(/(?<=\.)/).flatMap((part) => [part, <wbr key={part} />]);
}

/** Those with anything in view, by kind and then by name, whatever the range. */
function lanesOf(match: Match, focus: string, scale: Scale) {
  const tracks = [...match.features, ...(match.named.get(focus)?.tracks ?? [])];
  return KINDS.flatMap((kind) => tracks.filter((track) => track.kind === kind)).flatMap((track) => {
    const all = spans(track, scale);
    const marks = [track.activations, track.cancellations].flatMap((it) => within(it, scale));
    if (all.length + marks.length === 0) return [];
    return [{ track, drawing: <Lane track={track} spans={all} scale={scale} /> }];
  });
}

export function Timeline({ scene }: { scene: Scene }) {
  const { match, view } = scene;
  const { focus, range, cursor } = view;
  const [ref, { width }] = useSize();
  const lanes = useMemo(
    () => lanesOf(match, focus, { ...range, width }),
    [match, focus, range, width],
  );
  const marks = timeMarks({ ...range, width }, match.clock);

  return (
    <section class="panel timeline" aria-label="Timeline">
      <div class="heading">
        <h2>Timeline of {focus || "the world"}</h2>
        <ul class="key end" aria-label="Key">
          {KEY.map((kind) => (
            <li key={kind} class={kind}>
              {kind}
            </li>
          ))}
        </ul>
      </div>
      <div class="chart">
        <div class="lanes">
          <div class="plot" ref={ref}>
            <svg aria-hidden="true">
              {marks.map(({ at, label }) => (
                <line key={label} class="grid" x1={Math.round(at)} x2={Math.round(at)} y2="100%" />
              ))}
            </svg>
            {lanes.length === 0 && <p class="empty">No abilities or effects here.</p>}
            <Surface scene={scene} label="Time on the timeline" />
          </div>
          <ul aria-label="Lanes">
            {listed(lanes, ({ track, drawing }) => {
              const count = valueAt(track, cursor) ?? 0;
              return (
                <li key={`${track.kind} ${track.name}`} class={count > 0 ? "lane on" : "lane"}>
                  <span class="label">
                    <span class="name">{breakable(track.name)}</span>
                    {count > 1 && <b> ×{count}</b>}
                  </span>
                  {drawing}
                </li>
              );
            })}
          </ul>
        </div>
      </div>
    </section>
  );
}
