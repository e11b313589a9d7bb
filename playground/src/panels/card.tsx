// One entity in the sandbox.

import { useRef } from "preact/hooks";
import type { Bar, Card } from "../kernel/card.ts";
import type { Focus, Scene } from "../kernel/scene.ts";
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

export function EntityCard({ card, scene, focus }: { card: Card; scene: Scene; focus: Focus }) {
  const { entity, name, archetype, bars, values, effects, running, links } = card;
  const element = useRef<HTMLLIElement>(null);
  const roles = { ...focus, caster: scene.caster?.entity, target: scene.target?.entity };
  const isListed = focus.listed.includes(entity);
  const listed = isListed ? focus.listed.filter((it) => it !== entity) : [...focus.listed, entity];
  const despawn = () => {
    // Or the keyboard's place would go with the card.
    element.current?.parentElement?.focus({ preventScroll: true });
    act({ despawn: name }, card);
  };
  const others = values.filter((it) => !bars.some((bar) => bar.name === it.name));
  return (
    <li class="card" aria-label={name} ref={element}>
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
        <button
          type="button"
          class="role listed"
          title="Give it to abilities as one of their `targets`"
          aria-pressed={isListed}
          onClick={() => look({ focus: { ...roles, listed } })}
        >
          list
        </button>
        <Button icon="cross" label={`Despawn ${name}`} class="quiet" onClick={despawn} />
      </div>
      {bars.map((bar) => (
        <Meter key={bar.name} bar={bar} />
      ))}
      <ul class={`tiles ${bars.length > 0 ? "roomy" : ""}`} aria-label="Effects">
        {effects.map((badge, at) => (
          <Tile
            key={`${badge.name} ${effects.slice(0, at).filter((it) => it.name === badge.name).length}`}
            badge={badge}
          />
        ))}
      </ul>
      {links.length > 0 && (
        <ul class="links faint">
          {links.map((it) => (
            <li key={it}>{it}</li>
          ))}
        </ul>
      )}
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
