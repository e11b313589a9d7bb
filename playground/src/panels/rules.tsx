// The open file, and what is wrong with them all.

import { Editor } from "../editor/editor.tsx";
import { problemsOf, sentenceOf } from "../editor/marks.ts";
import { count } from "../parts/format.ts";
import { goTo } from "../state/editing.ts";
import type { Check, State } from "../state/store.ts";
import { type Content, kindOf } from "../work/work.ts";
import { Files } from "./files.tsx";

/** Typing in a longer text would lag. */
const LONGEST_EDITED = 1 << 20;

function whyNotShown(file: string, content: Content | undefined): string {
  if (content === undefined) return "There is no file yet. Make one, or drop some here.";
  if (typeof content === "string") return `${file} is in use, but is too long to edit here.`;
  const use = {
    rules: "is not UTF-8 or UTF-16 text",
    sheet: `is a sheet. A curve or an import reads it with file = "${file}"`,
    save: `is a save. A scenario begins from it with start = "${file}"`,
    replay: "is a replay. The viewer shows it",
  };
  return `${file} ${use[kindOf(file) ?? "rules"]}.`;
}

function Problems({ check }: { check: Check }) {
  const problems = problemsOf(check);
  const errors = problems.filter((it) => it.severity === "error").length;
  const counts = [
    [errors, "error"],
    [problems.length - errors, "warning"],
  ] as const;
  const summary = counts
    .filter(([number]) => number > 0)
    .map(([number, noun]) => count(number, noun));
  return (
    <section class="problems" aria-label="Problems">
      <p role="status" class={errors > 0 ? "error" : problems.length > 0 ? "warning" : "good"}>
        {check.files ? summary.join(", ") || "No problems" : "Loading…"}
        {check.unlisted > 0 && `, and ${check.unlisted} more`}
      </p>
      <ul>
        {problems.map((it, at) => (
          <li key={at}>
            <button type="button" class="entry" onClick={() => goTo(it)}>
              <b class={it.severity}>{it.severity}</b>
              <span class="name">{sentenceOf(it)}</span>
              <span class="faint">{[it.file, it.line].filter(Boolean).join(":")}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function RulesPane({ state }: { state: State }) {
  const { file } = state.view;
  const content = state.work.files.get(file);
  return (
    <section class="rules" aria-label="Rules">
      <Files state={state} />
      {typeof content === "string" && content.length <= LONGEST_EDITED ? (
        <Editor file={file} text={content} check={state.check} jump={state.jump} />
      ) : (
        <p class="editor nothing">{whyNotShown(file, content)}</p>
      )}
      <Problems check={state.check} />
    </section>
  );
}
