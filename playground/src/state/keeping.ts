// Keeps the work on the shelf as it changes.

import { keep } from "../work/shelf.ts";
import { change, complain, inTurn, messageOf, state, tell, watch } from "./store.ts";

/** Once it is over, the work as it was has been kept, or the page has said that it could not be. */
export const keepWork = inTurn(async () => {
  const { work, label, safe, opening } = state;
  if (work === safe || opening === 0) return;
  try {
    const kept = await keep(work, label);
    if (opening !== state.opening) return;
    change({ label: kept, safe: work, example: undefined });
    if (label && kept.id !== label.id)
      tell("Another tab has changed this work, so yours is now a copy of its own.");
  } catch (error) {
    complain(
      `This browser does not keep your work (${messageOf(error)}). Download it before you leave.`,
    );
  }
});

export function isAtRisk(): boolean {
  return (
    state.work.files !== state.safe?.files || state.work.play?.moves !== state.safe.play?.moves
  );
}

export function startKeeping(): void {
  // While the sandbox plays, only a move is worth a write.
  watch(
    ({ work, isPlaying }) => [work.title, work.files, isPlaying ? work.play?.moves : work.play],
    keepWork,
  );
  addEventListener("beforeunload", (event) => isAtRisk() && event.preventDefault());
}
