// One attribute over time, for the entities that are ticked and the one in focus.

import { useMemo, useState } from "preact/hooks";
import type { Entity } from "../data/match.ts";
import { valueAt } from "../data/moment.ts";
import { Swatch, shown } from "../parts/names.tsx";
import { useSize } from "../parts/size.ts";
import { type Pen, pensOf } from "../plot/pens.ts";
import { tickUnder } from "../plot/pointers.ts";
import { type Scale, timeMarks, valueAxis } from "../plot/scale.ts";
import { spans, stepPath } from "../plot/shapes.ts";
import { percent, Surface } from "../plot/surface.tsx";
import type { Scene } from "../state/store.ts";

type Pens = ReadonlyMap<Entity, Pen>;

function draw(pens: Pens, attribute: string, scale: Scale, height: number) {
  let [least, most] = [Infinity, -Infinity];
  const curves = [...pens].map(([entity, pen]) => {
    const track = entity.attributes.get(attribute);
    const all = track ? spans(track, scale) : [];
    for (const { value } of all) [least, most] = [Math.min(least, value), Math.max(most, value)];
    return { name: entity.name, pen, all };
  });
  if (least > most) return undefined;
  const { marks, yOf } = valueAxis(least, most, height);
  return {
    marks,
    lines: curves.map(({ all, ...it }) => ({ ...it, d: stepPath(all, scale, yOf) })),
  };
}

function Readings(props: { pens: Pens; attribute: string; tick: number }) {
  return (
    <>
      {[...props.pens].map(([{ name, attributes }, pen]) => (
        <li key={name}>
          <Swatch pen={pen} />
          <bdi class="name">{name}</bdi>
          <b class="value">{shown(valueAt(attributes.get(props.attribute), props.tick))}</b>
        </li>
      ))}
    </>
  );
}

export function Curves({ scene }: { scene: Scene }) {
  const { match, view } = scene;
  const { range, attribute, curves, focus } = view;
  const [ref, { width, height }] = useSize();
  const [hover, setHover] = useState<number>();
  const pens = useMemo(() => pensOf(match, { curves, focus }), [match, curves, focus]);
  const drawn = useMemo(
    () => draw(pens, attribute, { ...range, width }, height),
    [pens, attribute, range, width, height],
  );
  const focusLast = (a: { name: string }, b: { name: string }) =>
    Number(a.name === focus) - Number(b.name === focus);
  const hovered = tickUnder(range, hover ?? 0);

  return (
    <section class="panel curves" aria-label="Curves">
      <div class="heading">
        <h2>{attribute || "Curves"}</h2>
        <ul class="legend end" aria-label="Legend">
          <Readings pens={pens} attribute={attribute} tick={view.cursor} />
        </ul>
      </div>
      <div class="chart">
        <div class="plot" ref={ref}>
          <svg aria-hidden="true">
            {timeMarks({ ...range, width }, match.clock).map(({ at, label }) => (
              <g key={label}>
                <path class="grid" d={`M${Math.round(at)} 0v${height}`} />
                <text class="time-mark" x={at} y={height + 16}>
                  {label}
                </text>
              </g>
            ))}
            {drawn?.marks.map(({ at, label }) => (
              <g key={label}>
                <path class="grid" d={`M0 ${at}h${width}`} />
                <text class="value-mark" x={-8} y={at + 4}>
                  {label}
                </text>
              </g>
            ))}
            {drawn?.lines.toSorted(focusLast).map(({ name, pen, d }) => (
              <path
                key={name}
                class={name === focus ? "curve in-focus" : "curve"}
                d={d}
                style={{ stroke: pen.colour, strokeDasharray: pen.dashes }}
              />
            ))}
          </svg>
          {!drawn && <p class="empty">None of these has {attribute || "an attribute"} here.</p>}
          <Surface scene={scene} label="Time on the curves" onHover={setHover} />
          {hover !== undefined && drawn && (
            <div class={hover > 0.5 ? "hover leftward" : "hover"} style={{ left: percent(hover) }}>
              <ul class="popup">
                <li class="faint">
                  {match.clock.time(hovered)} · tick {hovered}
                </li>
                <Readings pens={pens} attribute={attribute} tick={hovered} />
              </ul>
            </div>
          )}
        </div>
      </div>
    </section>
  );
}
