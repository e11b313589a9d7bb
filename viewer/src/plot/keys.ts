// The keys that move through time.

import {
  lastRange,
  type Move,
  moveCursor,
  pan,
  showWhole,
  stepSeconds,
  stepTicks,
  zoom,
} from "../state/moves.ts";

export const zoomIn = zoom(1 / 2);
export const zoomOut = zoom(2);
export const panBack = pan(-1 / 2);
export const panOn = pan(1 / 2);

/** For a time line that has the keyboard's focus. */
export function cursorKey({ key, shiftKey }: KeyboardEvent): Move | undefined {
  const step = shiftKey ? stepSeconds : stepTicks;
  const moves: Record<string, Move> = {
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    PageDown: stepSeconds(-10),
    PageUp: stepSeconds(10),
    Home: moveCursor(0),
    End: moveCursor(Infinity),
  };
  return moves[key];
}

/** For anywhere in the viewer, but for a field that is typed in. */
export const RANGE_KEYS: Readonly<Record<string, Move>> = {
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  "[": panBack,
  "]": panOn,
  "0": showWhole,
  Backspace: lastRange,
};

/** Whether it is the browser's, as Alt+Left is. AltGr, which some layouts need for `[`, is not. */
export function isShortcut(event: KeyboardEvent): boolean {
  return (event.ctrlKey || event.altKey || event.metaKey) && !event.getModifierState("AltGraph");
}
