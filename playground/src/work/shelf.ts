// Keeps works in the browser's own storage.

import { createStore, delMany, get, promisifyRequest } from "idb-keyval";
import type { Work } from "./work.ts";

/** What lists a work, kept apart from it so that a list reads no files. */
export interface Label {
  readonly id: string;
  readonly title: string;
  /** When it was written. It also tells one writing from the next. */
  readonly time: number;
}

const store = createStore("tickwright-playground", "works");
const LABELS = IDBKeyRange.bound("label ", "label!");

export function labels(): Promise<Label[]> {
  const all = store("readonly", (it) => promisifyRequest<Label[]>(it.getAll(LABELS)));
  return all.then((it) => it.sort((a, b) => b.time - a.time));
}

export function take(id: string): Promise<{ label: Label; work: Work } | undefined> {
  return get(`work ${id}`, store);
}

/**
 * Writes a work over the one with this label. If that has been written since, as by another tab, or if there
 * is no label, it is kept as a new one.
 */
export function keep(work: Work, known: Label | undefined): Promise<Label> {
  return store("readwrite", async (it) => {
    const there = known && (await promisifyRequest<Label | undefined>(it.get(`label ${known.id}`)));
    const isOurs = known !== undefined && there?.time === known.time;
    const id = isOurs ? known.id : crypto.getRandomValues(new Uint32Array(2)).join("");
    const label = { id, title: work.title, time: Math.max(Date.now(), (known?.time ?? 0) + 1) };
    it.put(label, `label ${id}`);
    it.put({ label, work }, `work ${id}`);
    await promisifyRequest(it.transaction);
    return label;
  });
}

export function discard(id: string): Promise<void> {
  return delMany([`label ${id}`, `work ${id}`], store);
}
