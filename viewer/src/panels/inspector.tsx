// All about the entity in focus, at the cursor.

import type { Entity, Track } from "../data/match.ts";
import { explainAt } from "../data/moment.ts";
import { shown } from "../parts/names.tsx";
import { choose } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";
import { Explanation } from "./explanation.tsx";
import { Holdings } from "./holdings.tsx";
import { Relations } from "./relations.tsx";

function Attribute({ scene, track }: { scene: Scene; track: Track }) {
  const { match, view, change } = scene;
  const explained = explainAt(match, track, view.cursor);
  const shift = explained ? explained.value - explained.base : 0;
  return (
    <li>
      <button
        type="button"
        class="choice"
        aria-pressed={track.name === view.attribute}
        title={shift ? `${shift > 0 ? "Above" : "Below"} its base of ${explained?.base}` : ""}
        onClick={() => change(choose({ attribute: track.name }))}
      >
        <span class="name">{track.name}</span>
        <span class={`value ${shift > 0 ? "raised" : shift < 0 ? "lowered" : ""}`}>
          {shown(explained?.value ?? null)}
        </span>
      </button>
    </li>
  );
}

function absence({ match, view }: Scene, { life }: Entity): string | undefined {
  if (view.cursor < life.from) return `It spawns at ${match.clock.time(life.from)}.`;
  return view.cursor >= life.to ? `It despawned at ${match.clock.time(life.to)}.` : undefined;
}

function Details({ scene, entity }: { scene: Scene; entity: Entity }) {
  const { match, view } = scene;
  const track = entity.attributes.get(view.attribute);
  const explained = track && explainAt(match, track, view.cursor);
  return (
    <div class="details">
      <p class="empty">{absence(scene, entity)}</p>
      <ul class="attributes" aria-label="Attributes">
        {[...entity.attributes.values()].map((it) => (
          <Attribute key={it.name} scene={scene} track={it} />
        ))}
      </ul>
      {explained && (
        <>
          <h3>
            Why {view.attribute} is {explained.value}
          </h3>
          <Explanation scene={scene} explained={explained} />
        </>
      )}
      <Relations scene={scene} entity={entity} />
      <Holdings scene={scene} entity={entity} kind="ability" />
      <Holdings scene={scene} entity={entity} kind="effect" />
      <Holdings scene={scene} entity={entity} kind="cooldown" />
    </div>
  );
}

export function Inspector({ scene }: { scene: Scene }) {
  const { match, view } = scene;
  const entity = match.named.get(view.focus);
  return (
    <section class="panel inspector" aria-label="Entity in focus">
      <div class="heading">
        <h2>{entity?.name ?? "Nobody"}</h2>
        {entity?.archetype && <span class="badge">{entity.archetype}</span>}
        <span class="faint end">at {match.clock.time(view.cursor)}</span>
      </div>
      {entity && <Details scene={scene} entity={entity} />}
    </section>
  );
}
