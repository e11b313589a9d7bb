// Keeps a viewer's address after the `#` of the page's.

import type { Step } from "../index.tsx";

// Browsers refuse a page that keeps changing its address, the strictest at 100 times in 30 seconds.
// So a burst of changes is written at once, and a longer gesture only every so often.
const BURST = 30;
const MILLISECONDS_PER_CHANGE = 450;

export function pageAddress(): string {
  return location.hash.slice(1);
}

/** Tells `onTravel` when the reader goes Back or edits the address. Returns the way to set it. */
export function keepInHistory(onTravel: (address: string) => void) {
  let waiting: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  /** When the changes so far would be over, had they come at the pace that is allowed. */
  let paidUntil = 0;

  function write(how: "pushState" | "replaceState", address: string) {
    paidUntil = Math.max(paidUntil, performance.now()) + MILLISECONDS_PER_CHANGE;
    history[how](null, "", `#${address}`);
  }

  function flush() {
    if (waiting !== undefined) write("replaceState", waiting);
    clearTimeout(timer);
    [waiting, timer] = [undefined, undefined];
  }

  addEventListener("popstate", () => {
    waiting = undefined;
    onTravel(pageAddress());
  });
  // The end of a drag, or the start of a trip to the address bar.
  for (const name of ["pointerup", "blur"]) addEventListener(name, flush);

  return (address: string, step: Step) => {
    if (step === "push") {
      flush();
      write("pushState", address);
      return;
    }
    waiting = address;
    if (paidUntil - performance.now() < BURST * MILLISECONDS_PER_CHANGE) flush();
    else timer ??= setTimeout(flush, MILLISECONDS_PER_CHANGE);
  };
}
