// The view as the text after the `#`.

import type { Files } from "../work/work.ts";
import { TABS, type View } from "./store.ts";

/** The file that an example opens on, where that is not its first. */
const SHOWCASES = ["heroes/mage.toml", "skills.toml", "cards.toml", "army.toml"];

const RUNS = "1000";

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
    focus: {
      caster: entity("caster"),
      target: entity("target"),
      listed: address.get("listed")?.split(",").slice(0, 100).map(Number) ?? [],
      sought: address.get("sought") ?? "",
    },
    scenario: address.get("scenario") ?? "",
    runs: address.get("runs") ?? RUNS,
    vary: address.get("vary") ?? "",
  };
}

export function addressOf(view: View, work: Record<string, string | undefined>): string {
  const { focus, pane, runs, ...rest } = view;
  const unusual = { pane: pane === "both" ? "" : pane, runs: runs === RUNS ? "" : runs };
  const parts = Object.entries({ ...rest, ...focus, ...unusual, ...work });
  return new URLSearchParams(
    parts.map(([key, it]) => [key, String(it ?? "")]).filter(([, it]) => it),
  ).toString();
}
