// The log: its filters, its rows, and the chosen event in full.

import { EntityName, grouped } from "../parts/names.tsx";
import type { Found } from "../search/search.ts";
import { choose } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";
import { Events } from "./events.tsx";

const NO_FILTERS = { filter: "", kind: "main", onlyFocus: false };

function Chosen({ scene, event }: { scene: Scene; event: number }) {
  const { match, view, change } = scene;
  const { log } = match;
  const cause = match.text(log.causes[event]);
  const names = new Set([log.entities[event], log.sources[event]].map(match.text));
  const others = [...names].filter((name) => match.named.has(name) && name !== view.focus);
  const filter = `tick ${view.cursor} cause: ${cause}`;
  return (
    <>
      <span class="name">
        <b>{match.text(log.texts[event])}</b> <span class="faint">because of</span> {cause}
      </span>
      <button type="button" class="link" onClick={() => change(choose({ ...NO_FILTERS, filter }))}>
        Same cause
      </button>
      {others.map((name) => (
        <EntityName key={name} scene={scene} name={name} />
      ))}
    </>
  );
}

export function Log({ scene, found }: { scene: Scene; found: Found }) {
  const { match, view, change } = scene;
  const [count, total] = [found.events.length, match.log.ticks.length];
  return (
    <section class="panel log" aria-label="Log">
      <div class="heading">
        <h2>Log</h2>
        <input
          type="search"
          placeholder="Words, a time, or cause: …"
          aria-label="Filter the log"
          spellcheck={false}
          value={view.filter}
          onInput={(event) => change(choose({ filter: event.currentTarget.value }), "filter")}
        />
        <select
          aria-label="Kind of event"
          value={view.kind}
          onChange={(event) => change(choose({ kind: event.currentTarget.value }))}
        >
          <option value="main">Main events</option>
          <option value="all">All events</option>
          {match.kinds.map((kind) => (
            <option key={kind}>{kind}</option>
          ))}
        </select>
        {view.focus && (
          <label class="only">
            <input
              type="checkbox"
              checked={view.onlyFocus}
              onChange={() => change(choose({ onlyFocus: !view.onlyFocus }))}
            />
            <span class="name">Only {view.focus}</span>
          </label>
        )}
        <span class="faint end count" role="status">
          {grouped(count)} of {grouped(total)} events
        </span>
      </div>
      {count > 0 ? (
        <Events scene={scene} found={found} />
      ) : (
        <div class="nothing">
          <p>
            {total > 0 ? "No event matches. Words must come in the line's order." : "No events."}
          </p>
          {total > 0 && (
            <button type="button" class="button" onClick={() => change(choose(NO_FILTERS))}>
              Clear the filters
            </button>
          )}
        </div>
      )}
      <p class="chosen">
        {view.event === null ? (
          <span class="faint">Choose an event to go to its moment.</span>
        ) : (
          <Chosen scene={scene} event={view.event} />
        )}
      </p>
    </section>
  );
}
