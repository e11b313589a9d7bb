// Completion and help, from the schema and the rules' own names.

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { EditorView, Tooltip } from "@codemirror/view";
import { state } from "../state/store.ts";
import { placeAfter } from "./place.ts";
import { propertyOf, type Schema, schemasAt } from "./schema.ts";

const WORD = /[\p{L}\p{N}_]*$/u;
const DOTTED = /[\p{L}\p{N}_.]*$/u;
const SUBJECTS = ["source", "target", "sender", "targets", "level", "stacks", "data", "global"];

function schema(): Schema {
  return (state.schema as Schema | undefined) ?? {};
}

function names(...kinds: (string | undefined)[]): Completion[] {
  const fitting = state.check.names.filter((it) => kinds.includes(it.kind));
  return fitting.map(({ kind, name, ui }) => ({ label: name, detail: kind, info: ui.text }));
}

function keys(tables: Schema[], siblings: readonly string[]): Completion[] {
  const all = tables.flatMap((it) => Object.entries(it.properties ?? {}));
  const fresh = [...new Map(all.reverse())].filter(([key]) => !siblings.includes(key));
  const named = names(...tables.map((it) => it.propertyNames?.title));
  return [...fresh.map(([label, it]) => ({ label, info: it.description })), ...named];
}

/** What may come next in an expression, after these words with dots. */
function terms(before: string, text: string): Completion[] {
  const owner = before.split(".").at(-2);
  if (owner === "global") return names("global");
  if (["data", "message", "incoming"].includes(owner ?? "")) return names("data");
  if (owner !== undefined) return names("attribute", "link");
  const cast = new Set(
    [...text.matchAll(/\b(?:spawn|find|as) *= *"([^"\n]+)"/g)].map((it) => it[1] ?? ""),
  );
  return [
    ...[...SUBJECTS, ...cast].map((label) => ({ label, boost: 2 })),
    ...(schema().definitions?.function?.enum ?? []).map((label) => ({
      label,
      detail: "function",
      boost: 1,
    })),
    ...names("formula", "function", "curve", "effect", "ability", "tag"),
  ];
}

export function complete({
  state: editor,
  pos,
  explicit,
}: CompletionContext): CompletionResult | null {
  const text = editor.sliceDoc(0, pos);
  const [place, tail] = [placeAfter(text), text.slice(-200)];
  const [word = "", dotted = ""] = [WORD, DOTTED].map((it) => tail.match(it)?.[0]);
  if (place.within === "comment" || /^\d/.test(dotted)) return null;
  if (!dotted && !explicit && !(place.within === "text" && /["']$/.test(tail))) return null;

  const schemas = schemasAt(schema(), place);
  if (place.within === "key")
    return { from: pos - word.length, options: keys(schemas, place.siblings) };
  const words = schemas.flatMap(
    (it) => it.enum ?? (typeof it.const === "string" ? [it.const] : []),
  );
  const options = [
    ...[...new Set(words)].map((label) => ({ label })),
    ...names(...schemas.map((it) => it.title)),
  ];
  if (place.within === "value") {
    const flags = schemas.some((it) => it.type === "boolean" || it.const === true)
      ? ["true", "false"]
      : [];
    const quoted = options.map((it) => ({ ...it, apply: JSON.stringify(it.label) }));
    return {
      from: pos - dotted.length,
      options: [...quoted, ...flags.map((label) => ({ label }))],
    };
  }
  const isProse = place.path.includes("ui")
    ? !/\{[^}"]*$/.test(tail)
    : place.path.at(-1) === "name";
  if (isProse) return null;
  if (schemas.some((it) => it.title || it.enum)) return { from: pos - dotted.length, options };
  const tags = names("tag").filter((it) => dotted.includes(".") && it.label.startsWith(dotted));
  if (tags.length > 0) return { from: pos - dotted.length, options: tags };
  return {
    from: pos - word.length,
    options: [...(dotted === word ? options : []), ...terms(dotted, text)],
  };
}

function helpFor(before: string, word: string): string[] {
  const place = placeAfter(before);
  if (place.within === "comment") return [];
  const tables = place.within === "key" ? schemasAt(schema(), place) : [];
  const help = tables.map((it) => propertyOf(it, word)?.description).find(Boolean);
  if (help) return [help];
  const spellings = [word, before.slice(-200).match(DOTTED)?.[0]].map((it) => it?.toLowerCase());
  const meant = state.check.names.filter((it) => spellings.includes(it.name.toLowerCase()));
  return meant.map(({ kind, name, ui }) => `${kind} ${name}${ui.text ? `: ${ui.text}` : ""}`);
}

export function help(view: EditorView, pos: number): Tooltip | null {
  const word = view.state.wordAt(pos);
  const lines = word
    ? helpFor(view.state.sliceDoc(0, word.to), view.state.sliceDoc(word.from, word.to))
    : [];
  if (!word || lines.length === 0) return null;
  const dom = Object.assign(document.createElement("div"), {
    className: "cm-help",
    textContent: lines.join("\n"),
  });
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
}
