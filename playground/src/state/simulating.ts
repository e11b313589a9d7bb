// Runs a simulation, and stops it.

import { Lane } from "./lane.ts";
import { change, messageOf, type Simulating, state } from "./store.ts";

const lane = new Lane(60);

export async function simulate(scenario: number, runs: number, sweeps: string[]): Promise<void> {
  const [{ files }, { opening }] = [state.work, state];
  const note = (part: Partial<Simulating>) => {
    const { simulating } = state;
    if (simulating && opening === state.opening) change({ simulating: { ...simulating, ...part } });
  };
  const isWanted = () => opening === state.opening && state.simulating?.status === "running";
  change({ simulating: { files, runs, status: "running" } });
  // One of another work may still be in a run.
  lane.hurry();
  try {
    await lane.ask(files, "begin", scenario, runs, sweeps);
    while (isWanted() && !state.simulating?.report?.complete) {
      note({ report: await lane.ask(files, "proceed") });
    }
    note({ page: await lane.ask(files, "page"), status: "over" });
  } catch (error) {
    note({ error: messageOf(error), report: undefined, status: "over" });
  }
}

export function stopSimulating(): void {
  if (state.simulating?.status !== "running") return;
  change({ simulating: { ...state.simulating, status: "stopping" } });
  lane.hurry();
}
