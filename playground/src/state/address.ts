// The view as the text after the `#`.

import type { Files } from "../work/work.ts";
import { TABS, type View } from "./store.ts";

/** The file that an example opens on, where that is not its first. */
const SHOWCASES = ["heroes/mage.toml", "skills.toml", "cards.toml", "army.toml"];

export function viewOf(address: URLSearchParams, files: Files): View {
  const among = <T extends string>(key: string, words: readonly T[]) =>
    words.find((it) => it === address.get(key));
  const entity = (key: string) => (address.has(key) ? Number(address.get(key)) : undefined);
  const names = [...files.keys()].sort();
  const first = SHOWCASES.find((it) => files.has(it)) ?? names.find((it) => /\.toml$/i.test(it));
  return {
    file: among("file", names) ?? first ?? "",
    tab: among("tab", TABS) ?? "sandbox",
    pane: among("pane", ["rules", "tab"]) ?? "both",
    watched: address.get("watched") ?? "",
    moment: address.get("moment") ?? "",
    focus: { caster: entity("caster"), target: entity("target") },
  };
}

export function addressOf(view: View, work: Record<string, string | undefined>): string {
  const { focus, pane, ...rest } = view;
  const parts = Object.entries({ ...rest, ...focus, pane: pane === "both" ? "" : pane, ...work });
  const given = parts.filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}
