// The rows of the log. Only those in sight are in the document.

import { useLayoutEffect, useRef } from "preact/hooks";
import { clamp, countUpTo } from "../data/ticks.ts";
import { useRows } from "../parts/rows.ts";
import { isShortcut } from "../plot/keys.ts";
import { chosenRow } from "../search/neighbours.ts";
import { CAUSE_MARK } from "../search/query.ts";
import type { Found } from "../search/search.ts";
import { chooseEvent } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";

function Row({ scene, found, row }: { scene: Scene; found: Found; row: number }) {
  const { match, view, change } = scene;
  const { log } = match;
  const [event = 0, tick = 0] = [found.events[row], found.ticks[row]];
  const kind = match.text(log.kinds[event]);
  const [sentence, cause] = [log.texts[event], log.causes[event]].map(match.text);
  const isFirstAhead = tick > view.cursor && (found.ticks[row - 1] ?? -1) < view.cursor;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus
    <div
      id={`event-${event}`}
      class={`row ${tick === view.cursor ? "now" : isFirstAhead ? "ahead" : ""}`}
      title={`tick ${tick}, ${kind}: ${sentence} ${CAUSE_MARK} ${cause}`}
      role="option"
      aria-selected={event === view.event}
      aria-posinset={row + 1}
      aria-setsize={found.events.length}
      onClick={() => change(chooseEvent(event))}
    >
      <span class="time" data-family={kind.split("_")[0]}>
        {match.clock.time(tick)}
      </span>{" "}
      <span class="sentence">{sentence}</span>{" "}
      <span class="cause">
        {CAUSE_MARK} {cause}
      </span>{" "}
      <span class="kind">{kind}</span>
    </div>
  );
}

export function Events({ scene, found }: { scene: Scene; found: Found }) {
  const { view, change } = scene;
  const count = found.events.length;
  const rows = useRows(count);
  const chosen = chosenRow(found, view);
  const [start, end] = [
    countUpTo(found.ticks, view.cursor - 1),
    countUpTo(found.ticks, view.cursor),
  ];

  const inSight = Array.from({ length: rows.end - rows.first }, (_, index) => rows.first + index);
  const isActive = chosen !== undefined && inSight.includes(chosen);

  // The list gives way to the text of the chosen event, which must not push its own row out.
  const last = useRef({ height: 0, isActive, chosen });
  useLayoutEffect(() => {
    const isSqueezed = rows.height < last.current.height && last.current.isActive;
    if (isSqueezed && chosen !== undefined) rows.reveal(chosen);
    last.current = {
      height: rows.height,
      isActive: isActive || chosen !== last.current.chosen,
      chosen,
    };
  });

  // Only another moment or other rows move the list. Whatever else changes, it stays.
  const lastFound = useRef<Found>();
  const isMeasured = rows.page > 0;
  // biome-ignore lint/correctness/useExhaustiveDependencies: as the comment says
  useLayoutEffect(() => {
    if (!isMeasured) return;
    const isNew = lastFound.current !== found;
    lastFound.current = found;
    if (chosen !== undefined && !isNew) rows.reveal(chosen);
    else rows.approach(chosen ?? start, end, isNew);
  }, [found, view.cursor, chosen, isMeasured]);

  function press(event: KeyboardEvent) {
    const [before, after] = chosen === undefined ? [start - 1, start] : [chosen - 1, chosen + 1];
    const targets: Record<string, number> = {
      ArrowUp: before,
      ArrowDown: after,
      PageUp: before + 1 - rows.page,
      PageDown: after - 1 + rows.page,
      Home: 0,
      End: count - 1,
    };
    const target = targets[event.key];
    if (target === undefined || isShortcut(event)) return;
    event.preventDefault();
    change(chooseEvent(found.events[clamp(target, 0, count - 1)]), "row");
  }

  return (
    <div
      class="events"
      ref={rows.scroller}
      role="listbox"
      tabIndex={0}
      aria-label="Events"
      aria-activedescendant={isActive ? `event-${view.event}` : undefined}
      onScroll={rows.onScroll}
      onKeyDown={press}
    >
      <div class="ruler" ref={rows.ruler} />
      <div class="rows" style={{ height: rows.fullHeight }}>
        <div style={{ top: rows.offset }}>
          {inSight.map((row) => (
            <Row key={found.events[row]} scene={scene} found={found} row={row} />
          ))}
        </div>
      </div>
    </div>
  );
}
