// Gives the viewer the story of a scenario, a replay or the sandbox.

import type { Story } from "tickwright-viewer";
import { kindOf } from "../work/work.ts";
import { Lane } from "./lane.ts";
import { recorded } from "./sandbox.ts";
import { change, inTurn, look, messageOf, type State, state, watch } from "./store.ts";

const lane = new Lane(60);

/** All that can be watched. The first is the default. */
export function watchable({ check, work }: State): { key: string; title: string; group: string }[] {
  const replays = [...work.files.keys()].filter((name) => kindOf(name) === "replay");
  return [
    ...check.scenarios.map(({ name }) => ({
      key: `scenario:${name}`,
      title: name,
      group: "Scenarios",
    })),
    ...replays.map((name) => ({ key: `replay:${name}`, title: name, group: "Replays" })),
    { key: "sandbox", title: "The play so far", group: "Sandbox" },
  ];
}

export function watchedIn(now: State): { key: string; title: string } {
  const all = watchable(now);
  return all.find((it) => it.key === now.view.watched) ?? (all[0] as (typeof all)[0]);
}

export function watchThis(watched: string): void {
  look({ tab: "viewer", watched, moment: "" });
}

const tellStory = inTurn(async () => {
  const { check, work, view, opening } = state;
  if (view.tab !== "viewer" || !check.files) return;
  const { key, title } = watchedIn(state);
  let told: Story | string;
  try {
    const replay =
      key === "sandbox" ? await recorded() : key.startsWith("replay:") && work.files.get(title);
    const of = replay || check.scenarios.findIndex((it) => it.name === title);
    told = JSON.parse(await lane.ask(check.files, "story", of));
  } catch (error) {
    told = messageOf(error);
  }
  if (opening === state.opening) change({ story: { of: key, told } });
});

export function startWatching(): void {
  watch(
    (it) => [it.view.tab, it.view.watched, it.check.files],
    () => {
      lane.hurry();
      if (state.view.tab !== "sandbox") change({ isPlaying: false });
      tellStory();
    },
  );
}
