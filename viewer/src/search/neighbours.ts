// Where the reader is among the events that were found.

import { countUpTo } from "../data/ticks.ts";
import type { View } from "../state/view.ts";
import type { Found } from "./search.ts";

/** The row of the chosen event, if the filters let it through. */
export function chosenRow({ events }: Found, { event }: View): number | undefined {
  const row = countUpTo(events, event ?? -1) - 1;
  return events[row] === event ? row : undefined;
}

/** The first event of the nearest tick before or after the cursor that has any. */
export function neighbour(found: Found, cursor: number, way: -1 | 1): number | undefined {
  const row = way > 0 ? countUpTo(found.ticks, cursor) : countUpTo(found.ticks, cursor - 1) - 1;
  const tick = found.ticks[row];
  return tick === undefined ? undefined : found.events[countUpTo(found.ticks, tick - 1)];
}
