// The entities that one is tied to at the cursor, by links and by summoning.

import type { Entity } from "../data/match.ts";
import { exists, linkedAt, linksAt } from "../data/moment.ts";
import { EntityName, listed } from "../parts/names.tsx";
import type { Scene } from "../state/store.ts";

type Relation = [label: string, names: string[]];

export function Relations({ scene, entity }: { scene: Scene; entity: Entity }) {
  const { match, view } = scene;
  const summons = match.entities.filter(
    (it) => it.summoner === entity.name && exists(it, view.cursor),
  );
  const all: Relation[] = [
    ["Summoned by", entity.summoner ? [entity.summoner] : []],
    ["Summons", summons.map((it) => it.name)],
    ...linksAt(match, entity, view.cursor).map(([link, name]): Relation => [link, [name]]),
    ...[...linkedAt(match, entity, view.cursor)].map(
      ([link, names]): Relation => [`${link} of`, names],
    ),
  ];
  const relations = all.filter(([, names]) => names.length > 0);
  if (relations.length === 0) return null;

  return (
    <>
      <h3>Links and summons</h3>
      <ul class="facts" aria-label="Links and summons">
        {relations.map(([label, names]) => (
          <li key={label}>
            <span class="faint">{label}</span>
            <ul class="names">
              {listed(names, (name) => (
                <li key={name}>
                  <EntityName scene={scene} name={name} />
                </li>
              ))}
            </ul>
          </li>
        ))}
      </ul>
    </>
  );
}
