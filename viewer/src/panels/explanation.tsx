// How an attribute's value comes about, as `inspect --explain` tells it.

import type { ComponentChildren } from "preact";
import type { Explained } from "../data/moment.ts";
import type { Bound, Channel, Modifier } from "../data/story.ts";
import { EntityName, listed } from "../parts/names.tsx";
import type { Scene } from "../state/store.ts";

function Line(props: { class: string; value: string | number; children: ComponentChildren }) {
  return (
    <li class={props.class}>
      <span class="name">{props.children}</span>
      <span class="value">{props.value}</span>
    </li>
  );
}

function ModifierLine({ scene, modifier }: { scene: Scene; modifier: Modifier }) {
  const { effect, source, stacks, operation, magnitude, excuse } = modifier;
  const counts = excuse === 0;
  return (
    <Line
      class={counts ? "modifier" : "modifier idle"}
      value={magnitude === null ? operation : `${operation} ${magnitude}`}
    >
      <b>{scene.match.text(effect)}</b>
      {stacks > 1 && ` ×${stacks}`} <span class="faint">from</span>{" "}
      <EntityName scene={scene} name={scene.match.text(source)} />
      {!counts && <small> does not count: {scene.match.text(excuse)}</small>}
    </Line>
  );
}

export function Explanation({ scene, explained }: { scene: Scene; explained: Explained }) {
  const { match } = scene;
  const { base, channels, unbounded, min, max, value } = explained;

  const channelLines = ({ channel, input, output, modifiers }: Channel) => (
    <>
      <Line class="channel" value={`${input} → ${output}`}>
        Channel {channel}
      </Line>
      {listed(
        modifiers.flatMap((place) => match.modifiers[place] ?? []),
        (modifier) => (
          <ModifierLine scene={scene} modifier={modifier} />
        ),
      )}
    </>
  );

  const boundLine = (label: string, bound: Bound | null) => {
    if (!bound) return null;
    const holds = value !== unbounded && value === bound.value;
    return (
      <Line class={holds ? "bound holds" : "bound"} value={bound.value}>
        {label}
        {bound.attribute > 0 && ` (${match.text(bound.attribute)})`}
        {holds && ", which holds it"}
      </Line>
    );
  };

  return (
    <ul class="facts explanation">
      <Line class="base" value={base}>
        Base
      </Line>
      {channels.map(channelLines)}
      {(channels.at(-1)?.output ?? base) !== unbounded && (
        <Line class="rounded" value={unbounded}>
          Rounded to
        </Line>
      )}
      {boundLine("Min", min)}
      {boundLine("Max", max)}
      <Line class="total" value={value}>
        {scene.view.attribute}
      </Line>
    </ul>
  );
}
