// What the viewer shows.

import { Story } from "tickwright/tools";
import type { Content } from "../work/work.ts";
import { suite } from "./loaded.ts";

/** The story of a replay, or of the scenario at a place, as JSON. */
export function story(of: Content | number): string {
  using told = new Story(typeof of === "number" ? suite().record(of) : of);
  return told.text();
}
