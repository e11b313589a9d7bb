// Makes an element a slider for the cursor, to the keyboard and to a screen reader.

import type { Scene } from "../state/store.ts";
import { cursorKey, isShortcut } from "./keys.ts";

export function asSlider({ match, view, change }: Scene, label: string) {
  return {
    role: "slider",
    tabIndex: 0,
    "aria-label": label,
    "aria-valuemin": match.whole.from,
    "aria-valuemax": match.whole.to - 1,
    "aria-valuenow": view.cursor,
    "aria-valuetext": `${match.clock.time(view.cursor)}, tick ${view.cursor}`,
    onKeyDown(event: KeyboardEvent) {
      const move = isShortcut(event) ? undefined : cursorKey(event);
      if (!move) return;
      event.preventDefault();
      change(move, "step");
    },
  } as const;
}
