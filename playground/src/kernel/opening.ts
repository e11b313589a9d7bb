// The play that the sandbox opens on: the cast of the first scenario.

import { parse } from "smol-toml";
import { kindOf, type Play, type Step } from "../work/work.ts";
import { files } from "./loaded.ts";

type Table = Record<string, unknown>;

/** A step that spawns or grants, if it needs no expression. */
function simple({ spawn, archetype, attributes = {}, links, grant, on, ...rest }: Table): Step[] {
  const areNumbers = Object.values(attributes as Table).every((it) => typeof it === "number");
  if (Object.keys(rest).length > 0 || !areNumbers) return [];
  if (typeof spawn === "string") return [{ spawn, archetype, attributes, links } as Step];
  return typeof grant === "string" && typeof on === "string" ? [{ grant, on }] : [];
}

function scriptIn(text: string): Table[] | undefined {
  try {
    const { scenario } = parse(text) as { scenario?: { script?: Table[] }[] };
    return scenario?.[0]?.script?.filter((it) => typeof it === "object");
  } catch {
    // The editor shows what is wrong with it.
    return undefined;
  }
}

export function opening(): Play {
  const none = { moves: [], tick: 0, end: 0 };
  for (const name of [...files.keys()].sort()) {
    const text = files.get(name);
    if (kindOf(name) !== "rules" || typeof text !== "string" || !text.includes("scenario"))
      continue;
    const script = scriptIn(text);
    if (!script) continue;
    const waits = script.findIndex((it) => "wait" in it || "wait_until" in it);
    const steps = script.slice(0, waits < 0 ? undefined : waits).flatMap(simple);
    return { ...none, moves: steps.map((step) => ({ tick: 0, step })) };
  }
  return none;
}
