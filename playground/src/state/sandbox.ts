// The sandbox's moves and its clock.

import type { Card } from "../kernel/card.ts";
import { MOST_TICKS, type Play, type Step } from "../work/work.ts";
import { appendTo } from "./editing.ts";
import { Lane } from "./lane.ts";
import { change, complain, inTurn, look, messageOf, state, tell, watch } from "./store.ts";

export const KEPT_IN = "kept.toml";

const MOST_UNDOABLE = 200;

const lane = new Lane(10);

const show = inTurn(async () => {
  const { work, check, take, view, opening } = state;
  // The check waits for a pause in the typing.
  const shown = await lane
    .ask(check.files ?? work.files, "show", work.play, take, view.focus)
    .catch(messageOf);
  if (opening === state.opening)
    change({ shown, ...(typeof shown === "string" && { isPlaying: false }) });
});

function shownPlay(): Play | undefined {
  return typeof state.shown === "object" ? state.shown.play : undefined;
}

function replay(make: (play: Play) => Play | undefined): void {
  const play = state.work.play ?? shownPlay();
  if (play) change({ work: { ...state.work, play: make(play) } });
}

function remember(): void {
  const play = state.work.play ?? shownPlay();
  if (play) change({ undoable: [...state.undoable.slice(-MOST_UNDOABLE), play] });
}

export function seek(to: (tick: number) => number): void {
  replay((play) => {
    const tick = Math.max(0, Math.min(MOST_TICKS, to(play.tick)));
    return { ...play, tick, end: Math.max(play.end, tick) };
  });
}

/** Makes a move in the scene that is on the screen. Whatever was to come after it is dropped. */
export function act(step: Step, ...parties: Card[]): void {
  const tick = shownPlay()?.tick ?? 0;
  remember();
  replay((play) => {
    const before = play.moves.filter((it) => it.tick <= tick);
    const isKnown = (name: string) =>
      before.some((it) => "find" in it.step && it.step.find === name);
    // The later first, since naming one takes it out of the count.
    const finds = [...new Set(parties)]
      .flatMap((it) => it.find ?? [])
      .filter((it) => !isKnown(it.find));
    const steps = [...finds.sort((a, b) => b.nth - a.nth), step];
    return {
      ...play,
      moves: [...before, ...steps.map((it) => ({ tick, step: it }))],
      tick,
      end: tick,
    };
  });
}

export function spawn(archetype: string | undefined): void {
  const moves = (state.work.play ?? shownPlay())?.moves ?? [];
  const cards = typeof state.shown === "object" ? state.shown.cards : [];
  const used = [
    ...moves.map((it) => ("spawn" in it.step ? it.step.spawn : "")),
    ...cards.map((it) => it.name),
  ];
  const taken = new Set(used.map((it) => String(it).toLowerCase()));
  const stem = archetype?.toLowerCase() ?? "entity";
  let number = taken.has(stem) ? 2 : 1;
  while (taken.has(stem + number)) number++;
  act({ spawn: stem + number, archetype });
}

export function undo(): void {
  const [play, undoable] = [state.undoable.at(-1), state.undoable.slice(0, -1)];
  if (play) change({ work: { ...state.work, play }, undoable, isPlaying: false });
}

export function clear(): void {
  remember();
  change({ work: { ...state.work, play: undefined }, isPlaying: false, take: state.take + 1 });
}

export function playAgain(): void {
  change({ take: state.take + 1 });
}

export async function keepAsScenario(): Promise<void> {
  const { check, work, opening, shown } = state;
  if (typeof shown !== "object") return;
  const written = String(work.files.get(KEPT_IN) ?? "");
  let number = 1;
  while (written.includes(`"sandbox ${number}"`)) number++;
  const name = `sandbox ${number}`;
  try {
    const text = await lane.ask(check.files ?? work.files, "keep", shown.play, name);
    if (opening !== state.opening) return;
    appendTo(KEPT_IN, text);
    look({ tab: "scenarios" });
    const how =
      shown.reloadedAt === undefined
        ? ""
        : " It expects what these moves give under the latest rules.";
    tell(`The play is the scenario “${name}”, in ${KEPT_IN}.${how}`);
  } catch (error) {
    complain(error);
  }
}

export async function recorded(): Promise<Uint8Array<ArrayBuffer>> {
  await show();
  const play = shownPlay();
  if (!play) throw new Error(String(state.shown));
  return lane.ask(state.check.files ?? state.work.files, "record", play);
}

/** It waits for each scene, so a fight that is too heavy slows down. */
const runClock = inTurn(async () => {
  let [then, owed] = [performance.now(), 0];
  while (state.isPlaying && typeof state.shown === "object" && state.shown.play.tick < MOST_TICKS) {
    const { tickRate } = state.shown;
    const now = await new Promise(requestAnimationFrame);
    owed += (Math.min(Math.max(now - then, 0), 250) / 1000) * tickRate;
    then = now;
    if (owed < 1 || !state.isPlaying) continue;
    const ticks = Math.floor(owed);
    owed -= ticks;
    seek((tick) => tick + ticks);
    await show();
  }
  if (state.isPlaying) change({ isPlaying: false });
});

export function startSandbox(): void {
  watch(
    (it) => [it.opening],
    () => lane.hurry(),
  );
  watch(
    (it) => [it.check.files, it.work.play, it.take, it.view.focus],
    () => state.check.files && show(),
  );
  watch((it) => [it.isPlaying], runClock);
}
