// Errors, warnings and failures, in their places in the text.

import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Problem } from "../kernel/checking.ts";
import type { Check } from "../state/store.ts";

export function rangeOf({ span, line }: Pick<Problem, "span" | "line">, text: Text) {
  if (span) return { from: Math.min(span[0], text.length), to: Math.min(span[1], text.length) };
  const { from, to } = text.line(Math.max(1, Math.min(line ?? 1, text.lines)));
  return { from, to };
}

export function hasErrors(check: Check): boolean {
  return check.problems.some((it) => it.severity === "error");
}

/** Those of loading, and where each scenario failed. */
export function problemsOf(check: Check): Problem[] {
  const failures = (hasErrors(check) ? [] : check.results).flatMap((it) => {
    if (typeof it !== "object" || it === null) return [];
    const values = it.readings.map(({ text, value }) => `; ${text} is ${value}`);
    return [{ ...it.problem, message: it.problem.message + values.join("") }];
  });
  return [...check.problems, ...failures];
}

export function marksOf(check: Check, file: string, text: Text): Diagnostic[] {
  return problemsOf(check)
    .filter((it) => it.file === file)
    .map((it) => ({ ...rangeOf(it, text), severity: it.severity, message: sentenceOf(it) }));
}

export function sentenceOf({ message, suggestion }: Problem): string {
  return suggestion ? `${message}; did you mean \`${suggestion}\`?` : message;
}
