// The effects, running abilities or cooldowns that an entity has at the cursor.

import type { Entity } from "../data/match.ts";
import { holdingsAt } from "../data/moment.ts";
import { EntityName, listed } from "../parts/names.tsx";
import type { Scene } from "../state/store.ts";

const WORDING = {
  ability: { title: "Running", other: "on" },
  effect: { title: "Effects", other: "from" },
  cooldown: { title: "Cooldowns", other: "from" },
};

interface Props {
  readonly scene: Scene;
  readonly entity: Entity;
  readonly kind: keyof typeof WORDING;
}

export function Holdings({ scene, entity, kind }: Props) {
  const { match, view } = scene;
  const { title, other } = WORDING[kind];
  const all = entity.tracks
    .filter((track) => track.kind === kind)
    .flatMap((track) => holdingsAt(match, track, view.cursor).map((it) => ({ ...it, track })));
  if (all.length === 0) return null;

  return (
    <>
      <h3>{title}</h3>
      <ul class="facts" aria-label={title}>
        {listed(all, ({ track, entity: word, stacks, inhibited, left }) => (
          <li>
            <span class="name">
              <b>{track.name}</b>
              {stacks > 1 && ` ×${stacks}`}
              {match.text(word) !== entity.name && (
                <>
                  <span class="faint"> {other} </span>
                  <EntityName scene={scene} name={match.text(word)} />
                </>
              )}
              {inhibited && <small> inhibited</small>}
            </span>
            {left !== null && (
              <span class="value faint" title={`${left} ticks`}>
                {(left / match.clock.rate(view.cursor)).toFixed(2)} s left
              </span>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
