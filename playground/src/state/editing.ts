// Changes to the work's files.

import type { Problem } from "../kernel/checking.ts";
import { type Content, isWanted } from "../work/work.ts";
import { change, look, state } from "./store.ts";

function setFiles(files: Map<string, Content>): void {
  change({ work: { ...state.work, files } });
}

export function write(name: string, text: string): void {
  setFiles(new Map(state.work.files).set(name, text));
}

export function appendTo(name: string, text: string): void {
  const before = state.work.files.get(name) ?? "";
  if (typeof before !== "string") throw new Error(`${name} is not text.`);
  write(name, before ? `${before}\n${text}` : text);
  goTo({ file: name, line: before ? before.split("\n").length + 1 : 1 }, state.view.pane);
}

export function goTo(
  { file, line, span }: Pick<Problem, "file" | "line" | "span">,
  pane: "both" | "rules" | "tab" = "rules",
): void {
  if (!state.work.files.has(file)) return;
  look({ file, pane });
  change({ jump: { line, span } });
}

/** Gives what is wrong with the name, if anything. */
export function create(typed: string): string | undefined {
  const path = typed.trim().replaceAll("\\", "/");
  const name = /\.\w+$/.test(path) ? path : `${path}.toml`;
  if (!isWanted(name) || !/^[^/:].*\.(toml|csv|tsv|json|ini)$/i.test(name)) {
    return "Give a name such as items.toml or levels.csv.";
  }
  const same = [...state.work.files.keys()].find((it) => it.toLowerCase() === name.toLowerCase());
  if (same === undefined) write(name, "");
  goTo({ file: same ?? name, line: 1 });
  return undefined;
}

export function remove(name: string): void {
  const files = new Map(state.work.files);
  files.delete(name);
  setFiles(files);
  look({ file: [...files.keys()].sort()[0] ?? "" });
}
