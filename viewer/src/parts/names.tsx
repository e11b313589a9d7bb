// Entities and numbers as the panels write them.

import type { ComponentChild } from "preact";
import type { Pen } from "../plot/pens.ts";
import { choose } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";

const MOST_LISTED = 200;

export function shown(value: number | null): string {
  return value === null ? "–" : String(value);
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}

/** The items of a list, up to a limit, and then how many more there are. */
export function listed<T>(items: readonly T[], item: (it: T) => ComponentChild): ComponentChild {
  const more = items.length - MOST_LISTED;
  return (
    <>
      {items.slice(0, MOST_LISTED).map(item)}
      {more > 0 && <li class="faint">and {grouped(more)} more</li>}
    </>
  );
}

/** A name that leads to its entity, if the match has that one and it is not in focus. */
export function EntityName({ scene, name }: { scene: Scene; name: string }) {
  if (name === scene.view.focus || !scene.match.named.has(name)) return <bdi>{name}</bdi>;
  return (
    <button type="button" class="link" onClick={() => scene.change(choose({ focus: name }))}>
      {name}
    </button>
  );
}

export function Swatch({ pen }: { pen: Pen }) {
  return (
    <svg class="swatch" aria-hidden="true">
      <path d="M0 4h16" style={{ stroke: pen.colour, strokeDasharray: pen.dashes }} />
    </svg>
  );
}
