// What is wrong with the files, what they name, and how their scenarios go.

import {
  type Definition,
  type Diagnostic,
  type Failure,
  type IdKind,
  type Scenario,
  Suite,
  TickwrightError,
} from "tickwright/tools";
import { bytesOf } from "../work/work.ts";
import { files, suite } from "./loaded.ts";

const MOST_PROBLEMS = 200;
const KINDS: IdKind[] = [
  "attribute",
  "effect",
  "ability",
  "tag",
  "data",
  "global",
  "archetype",
  "component",
  "feature",
  "link",
];

export interface Problem {
  readonly severity: "error" | "warning";
  readonly file: string;
  readonly line: number | null;
  /** Within the file's text, as the editor counts. */
  readonly span?: readonly [from: number, to: number];
  readonly message: string;
  readonly suggestion: string | null;
}

export interface Loaded {
  readonly problems: readonly Problem[];
  /** How many more there are. */
  readonly unlisted: number;
  /** If there is no error. */
  readonly found?: {
    readonly scenarios: readonly Scenario[];
    readonly names: readonly Definition[];
  };
  readonly schema?: unknown;
}

function problemOf(it: Diagnostic, severity: Problem["severity"]): Problem {
  const { file, line, message, suggestion } = it;
  const bytes = bytesOf(files.get(file) ?? "");
  const offset = (at: number) => new TextDecoder().decode(bytes.subarray(0, at)).length;
  const span = it.span ? ([offset(it.span[0]), offset(it.span[1])] as const) : undefined;
  return { severity, file, line, span, message, suggestion };
}

function listed(all: readonly Diagnostic[], severity: Problem["severity"]): Loaded {
  const problems = all.slice(0, MOST_PROBLEMS).map((it) => problemOf(it, severity));
  return { problems, unlisted: all.length - problems.length };
}

/** Tags and data are named without being defined. */
function names(): Definition[] {
  using rules = suite().rules();
  const mentioned = KINDS.flatMap((kind) => rules.ids(kind)).map(({ kind, name }) => ({
    kind,
    name,
    ui: {},
  }));
  const all = [...mentioned, ...rules.definitions()];
  return [...new Map(all.map((it) => [`${it.kind} ${it.name}`, it])).values()];
}

export function load(needsSchema: boolean): Loaded {
  const schema = needsSchema ? Suite.schema() : undefined;
  try {
    const found = { scenarios: suite().scenarios(), names: names() };
    return { ...listed(suite().warnings(), "warning"), found, schema };
  } catch (error) {
    if (!(error instanceof TickwrightError && error.details.diagnostics)) throw error;
    return { ...listed(error.details.diagnostics, "error"), schema };
  }
}

export function test(index: number): (Failure & { problem: Problem }) | null {
  const failure = suite().test(index);
  return failure && { ...failure, problem: problemOf(failure.diagnostic, "error") };
}
