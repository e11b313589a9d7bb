// One entity in the sandbox.

import { useRef } from "preact/hooks";
import type { Bar, Card } from "../kernel/scene.ts";
import { Button } from "../parts/button.tsx";
import { colourOf, short } from "../parts/format.ts";
import { Tile } from "../parts/tile.tsx";
import { act } from "../state/sandbox.ts";
import { look } from "../state/store.ts";

function Meter({ bar: { name, value, most } }: { bar: Bar }) {
  /** One without a bound is drawn against the most that it has been seen to have. */
  const peak = useRef(value);
  peak.current = Math.max(peak.current, value);
  const pen = /health|life|hp/i.test(name)
    ? "var(--curve-2)"
    : /mana/i.test(name)
      ? "var(--curve-0)"
      : colourOf(name);
  return (
    <div
      class="meter"
      style={{ "--pen": pen, "--share": Math.max(0, value / (most ?? peak.current)) || 0 }}
    >
      <span class="name">{name}</span>
      <span class="value">
        <b>{short(value, 2)}</b>
        {most !== undefined && <span class="faint"> / {short(most, 2)}</span>}
      </span>
    </div>
  );
}

export function EntityCard({ card, caster, target }: { card: Card; caster?: Card; target?: Card }) {
  const { entity, name, archetype, bars, values, effects, running } = card;
  const roles = { caster: caster?.entity, target: target?.entity };
  const others = values.filter((it) => !bars.some((bar) => bar.name === it.name));
  return (
    <li class="card" aria-label={name}>
      <div class="bar">
        <h2>
          {name}
          <small>
            {[archetype, running.length > 0 && `casting ${running.join(", ")}`]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </h2>
        {(["caster", "target"] as const).map((role) => (
          <button
            key={role}
            type="button"
            class={`role ${role}`}
            aria-pressed={roles[role] === entity}
            onClick={() => look({ focus: { ...roles, [role]: entity } })}
          >
            {role}
          </button>
        ))}
        <Button
          icon="cross"
          label={`Despawn ${name}`}
          class="quiet"
          onClick={() => act({ despawn: name }, card)}
        />
      </div>
      {bars.map((bar) => (
        <Meter key={bar.name} bar={bar} />
      ))}
      <ul class="tiles" aria-label="Effects">
        {effects.map((badge, at) => (
          <Tile
            key={`${badge.name} ${effects.slice(0, at).filter((it) => it.name === badge.name).length}`}
            badge={badge}
          />
        ))}
      </ul>
      {others.length > 0 && (
        <details open={others.length <= 6}>
          <summary>Attributes</summary>
          <dl class="values">
            {others.map((it) => (
              <div key={it.name} class={it.isModified ? "modified" : ""}>
                <dt>{it.name}</dt>
                <dd class="value">{it.value}</dd>
              </div>
            ))}
          </dl>
        </details>
      )}
    </li>
  );
}
