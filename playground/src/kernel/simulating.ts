// Plays a simulation a little at a time.

import { type Report, Simulation } from "tickwright/tools";
import { suite } from "./loaded.ts";

const SLICE_MILLISECONDS = 150;

let simulation: Simulation | undefined;

function current(): Simulation {
  if (!simulation) throw new Error("It was stopped in the middle of a run, and has no figures.");
  return simulation;
}

export function begin(index: number, runs: number, sweeps: readonly string[]): void {
  simulation?.free();
  simulation = new Simulation(suite(), index, runs);
  for (const sweep of sweeps) simulation.vary(sweep);
}

export function proceed(): Report {
  const until = performance.now() + SLICE_MILLISECONDS;
  while (current().play(1) && performance.now() < until);
  return current().report();
}

export function page(): string {
  return current().html();
}
