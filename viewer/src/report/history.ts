// Keeps a viewer's address after the `#` of the page's.

import type { Step } from "../index.tsx";

/** Browsers refuse a page that changes its address more than a few times a second. */
const MILLISECONDS_BETWEEN_REPLACEMENTS = 350;

export function pageAddress(): string {
  return location.hash.slice(1);
}

/** Tells `onTravel` when the reader goes Back or edits the address. Returns the way to set it. */
export function keepInHistory(onTravel: (address: string) => void) {
  let waiting: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function flush() {
    if (waiting !== undefined) history.replaceState(null, "", `#${waiting}`);
    clearTimeout(timer);
    [waiting, timer] = [undefined, undefined];
  }

  addEventListener("popstate", () => {
    waiting = undefined;
    onTravel(pageAddress());
  });
  // The end of a gesture, or the start of a reload or of a trip to the address bar.
  for (const name of ["pointerup", "blur", "beforeunload"]) addEventListener(name, flush);

  return (address: string, step: Step) => {
    if (step === "push") {
      flush();
      history.pushState(null, "", `#${address}`);
    } else {
      waiting = address;
      timer ??= setTimeout(flush, MILLISECONDS_BETWEEN_REPLACEMENTS);
    }
  };
}
