// The files that this worker was last given, and what they load as.

import { RulesBuilder, Suite } from "tickwright/tools";
import { type Files, kindOf } from "../work/work.ts";

export let files: Files = new Map();
let loaded: Suite | undefined;

export function setFiles(given: Files): void {
  loaded?.free();
  [files, loaded] = [given, undefined];
}

export function builder(): RulesBuilder {
  const it = new RulesBuilder();
  it.standIns();
  for (const [name, content] of files) {
    if (kindOf(name) === "replay") continue;
    it.file(name, typeof content === "string" ? content.toWellFormed() : content);
  }
  return it;
}

export function suite(): Suite {
  if (loaded) return loaded;
  using gathered = builder();
  loaded = new Suite(gathered);
  return loaded;
}
