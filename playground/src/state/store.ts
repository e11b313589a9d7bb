// The page's one state. The other modules here each keep a part of it in step with the rest.

import type { Definition, Report, Scenario } from "tickwright/tools";
import type { Story } from "tickwright-viewer";
import type { Problem, test } from "../kernel/checking.ts";
import type { Shown } from "../kernel/sandbox.ts";
import type { Focus } from "../kernel/scene.ts";
import type { Label } from "../work/shelf.ts";
import type { Files, Play, Work } from "../work/work.ts";

export const TABS = ["sandbox", "scenarios", "simulate", "viewer"] as const;

/** What an address says beside which work is open. */
export interface View {
  readonly file: string;
  readonly tab: (typeof TABS)[number];
  /** A narrow window has room for one, and takes `both` as `tab`. A wide one takes `rules` as `both`. */
  readonly pane: "both" | "rules" | "tab";
  /** What the viewer shows: `sandbox`, `scenario:NAME` or `replay:FILE`. */
  readonly watched: string;
  /** The viewer's own address. */
  readonly moment: string;
  readonly focus: Focus;
  /** The options of a simulation, as they are typed. */
  readonly scenario: string;
  readonly runs: string;
  readonly vary: string;
}

/** `null` if it passes, and text if it could not be played to its end. */
export type Result = ReturnType<typeof test> | string;

export interface Check {
  /** Those that it is of. */
  readonly files?: Files;
  readonly problems: readonly Problem[];
  readonly unlisted: number;
  /** These three stay as they were while the files have errors. */
  readonly scenarios: readonly Scenario[];
  readonly results: readonly (Result | undefined)[];
  readonly names: readonly Definition[];
}

export interface Simulating {
  readonly files: Files;
  readonly runs: number;
  readonly status: "running" | "stopping" | "over";
  readonly report?: Report;
  readonly page?: string;
  readonly error?: string;
}

export interface State {
  readonly work: Work;
  /** Rises when another work is opened. */
  readonly opening: number;
  /** The example that the work is, until it is changed. */
  readonly example?: string;
  /** Where the work is kept, once it is. */
  readonly label?: Label;
  /** The work as it was last kept, or as it came if that can be had again. */
  readonly safe?: Work;
  readonly view: View;
  /** A place that the editor is to go to. */
  readonly jump?: Pick<Problem, "line" | "span">;
  readonly schema?: unknown;
  readonly check: Check;
  /** Rises when the sandbox is to play from the start under the latest rules. */
  readonly take: number;
  readonly isPlaying: boolean;
  /** The play as it was before each move, the latest last. */
  readonly undoable: readonly Play[];
  /** Text, if the sandbox cannot be shown. */
  readonly shown?: Shown | string;
  readonly simulating?: Simulating;
  /** Text, if there is none to be had. */
  readonly story?: { readonly of: string; readonly told: Story | string };
  readonly notice?: { readonly text: string; readonly isError?: boolean; readonly link?: string };
}

export const NO_CHECK: Check = { problems: [], unlisted: 0, scenarios: [], results: [], names: [] };

export let state: State = {
  work: { title: "", files: new Map() },
  opening: 0,
  view: {
    file: "",
    tab: "sandbox",
    pane: "both",
    watched: "",
    moment: "",
    focus: { listed: [], sought: "" },
    scenario: "",
    runs: "",
    vary: "",
  },
  check: NO_CHECK,
  take: 0,
  isPlaying: false,
  undoable: [],
};

const watchers: (() => void)[] = [];
let isDue = false;

/** Watchers hear of it once the present task's changes are all made. */
export function change(part: Partial<State>): void {
  state = { ...state, ...part };
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const watcher of watchers) watcher();
  });
}

export function look(part: Partial<View>): void {
  change({ view: { ...state.view, ...part } });
}

export function tell(text: string): void {
  change({ notice: { text } });
}

export function complain(error: unknown): void {
  change({ notice: { text: messageOf(error), isError: true } });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Calls `then` whenever one of some parts of the state has come to differ. */
export function watch(parts: (state: State) => unknown[], then: () => void): void {
  let seen = parts(state);
  watchers.push(() => {
    const [before, now] = [seen, parts(state)];
    seen = now;
    if (now.some((it, at) => it !== before[at])) then();
  });
}

/** Makes a job run one at a time: however often it is asked for meanwhile, it runs once more. */
export function inTurn(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isWanted = false;
  const drain = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= drain();
    return running;
  };
}
