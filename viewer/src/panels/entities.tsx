// The entities, each with its value of the charted attribute at the cursor.

import type { Entity } from "../data/match.ts";
import { exists, valueAt } from "../data/moment.ts";
import { listed, shown } from "../parts/names.tsx";
import { pensOf } from "../plot/pens.ts";
import { choose, toggleCurve } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";
import { MOST_CURVES } from "../state/view.ts";

/** Summons come and go, so it lists those of the range in view. A search looks at all. */
export function Entities({ scene }: { scene: Scene }) {
  const { match, view, change } = scene;
  const pens = pensOf(match, view);
  const part = view.find.trim().toLowerCase();
  const isListed = (entity: Entity) =>
    part
      ? entity.name.toLowerCase().includes(part)
      : pens.has(entity) || (entity.life.from < view.range.to && entity.life.to >= view.range.from);
  const entities = match.entities.filter(isListed);

  function item(entity: Entity) {
    const { name, summoner } = entity;
    const hasCurve = view.curves.includes(name);
    return (
      <li key={name} class={exists(entity, view.cursor) ? "" : "absent"}>
        <label class="tick-box" style={{ "--pen": pens.get(entity)?.colour ?? "" }}>
          <input
            type="checkbox"
            aria-label={`Keep the curve of ${name}`}
            checked={hasCurve}
            disabled={!hasCurve && view.curves.length >= MOST_CURVES}
            onChange={() => change(toggleCurve(name))}
          />
        </label>
        <button
          type="button"
          class="choice"
          aria-pressed={name === view.focus}
          onClick={() => change(choose({ focus: name }))}
        >
          <span class="name">
            <bdi>{name}</bdi>
            {summoner && <small> by {summoner}</small>}
          </span>
          <span class="value">
            {shown(valueAt(entity.attributes.get(view.attribute), view.cursor))}
          </span>
        </button>
      </li>
    );
  }

  return (
    <section class="panel entities" aria-label="Entities">
      <div class="heading">
        <h2>Entities</h2>
        <span class="faint end">{view.attribute}</span>
      </div>
      <input
        type="search"
        placeholder="Find an entity"
        aria-label="Find an entity"
        value={view.find}
        onInput={(event) => change(choose({ find: event.currentTarget.value }), "find")}
      />
      <ul>{listed(entities, item)}</ul>
      <p class="empty" role="status">
        {entities.length === 0 && (part ? "No entity has that in its name." : "No entities here.")}
      </p>
    </section>
  );
}
