// A view as text, such as `tick=733&entity=RedMage`. It says only what differs from the first view.

import type { Match } from "../data/match.ts";
import { moveCursor, showRange } from "./moves.ts";
import { MOST_CURVES, type View } from "./view.ts";

function fields(view: View): Record<string, readonly (string | number)[]> {
  return {
    tick: [view.cursor],
    range: [`${view.range.from}-${view.range.to - 1}`],
    entity: [view.focus],
    attribute: [view.attribute],
    curve: view.curves.length > 0 ? view.curves : [""],
    find: [view.find],
    filter: [view.filter],
    kind: [view.kind],
    only: [view.onlyFocus ? "entity" : ""],
    event: [view.event ?? ""],
  };
}

export function writeAddress(view: View, first: View): string {
  const [address, usual] = [new URLSearchParams(), fields(first)];
  for (const [key, values] of Object.entries(fields(view))) {
    if (JSON.stringify(values) === JSON.stringify(usual[key])) continue;
    for (const value of values) address.append(key, String(value));
  }
  return address.toString();
}

/** What makes no sense in this match is as in the first view. */
export function readAddress(text: string, match: Match, first: View): View {
  const address = new URLSearchParams(text);
  const read = (key: string, isValid: (value: string) => boolean) =>
    address.getAll(key).find(isValid);
  const number = (key: string) => read(key, (value) => /^\d{1,15}$/.test(value));
  const isEntity = (name: string) => match.named.has(name);
  const isAttribute = (name: string) => match.entities.some((it) => it.attributes.has(name));
  const curves = [...new Set(address.getAll("curve"))].filter(isEntity).slice(0, MOST_CURVES);

  let view: View = {
    ...first,
    focus: read("entity", isEntity) ?? first.focus,
    attribute: read("attribute", isAttribute) ?? first.attribute,
    curves: address.has("curve") ? curves : first.curves,
    find: address.get("find") ?? first.find,
    filter: address.get("filter") ?? first.filter,
    kind: read("kind", (kind) => kind === "all" || match.kinds.includes(kind)) ?? first.kind,
    onlyFocus: address.get("only") === "entity",
  };
  const [, from, last] = /^(\d{1,15})-(\d{1,15})$/.exec(address.get("range") ?? "") ?? [];
  if (from && last) view = showRange({ from: Number(from), to: Number(last) + 1 })(view, match);
  const tick = number("tick");
  if (tick) view = moveCursor(Number(tick))(view, match);
  const event = Number(number("event"));
  return match.log.ticks[event] === view.cursor ? { ...view, event } : view;
}
