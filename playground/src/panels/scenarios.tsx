// Each scenario, and how it went.

import type { Scenario } from "tickwright/tools";
import { hasErrors } from "../editor/marks.ts";
import { Button } from "../parts/button.tsx";
import { goTo } from "../state/editing.ts";
import { KEPT_IN } from "../state/sandbox.ts";
import type { Check, Result } from "../state/store.ts";
import { watchThis } from "../state/watching.ts";

const MOST_LISTED = 500;

function Failure({ result }: { result: Exclude<Result, null> }) {
  if (typeof result === "string") return <p class="failure">{result}</p>;
  const { problem, tick, readings, text } = result;
  return (
    <div class="failure">
      <button type="button" class="link" onClick={() => goTo(problem)}>
        {problem.file}:{problem.line}, at tick {tick}
      </button>
      <p>{problem.message}</p>
      <ul class="readings">
        {readings.map((it) => (
          <li key={it.text}>
            <code>{it.text}</code> is <b>{it.value}</b>
          </li>
        ))}
      </ul>
      {text.includes("\n    ") && (
        <details>
          <summary>How these came about</summary>
          <pre>{text.split("\n").slice(2).join("\n")}</pre>
        </details>
      )}
    </div>
  );
}

function Row({ scenario, result }: { scenario: Scenario; result: Result | undefined }) {
  const [word, tone] =
    result === undefined
      ? ["…", "faint"]
      : result === null
        ? ["Passes", "good"]
        : ["Fails", "error"];
  return (
    <li class="scenario">
      <b class={`verdict ${tone}`}>{word}</b>
      <button type="button" class="entry" onClick={() => goTo(scenario)}>
        <span class="name">
          {scenario.name}
          <small>
            {scenario.file}:{scenario.line}
          </small>
        </span>
      </button>
      <Button
        label={`Watch ${scenario.name}`}
        onClick={() => watchThis(`scenario:${scenario.name}`)}
      >
        Watch
      </Button>
      {result && <Failure result={result} />}
    </li>
  );
}

export function Scenarios({ check }: { check: Check }) {
  if (hasErrors(check))
    return <p class="nothing">The scenarios run once the rules have no error.</p>;
  if (check.scenarios.length === 0) {
    return (
      <p class="nothing">There is no scenario yet. Play in the sandbox, and keep that as one.</p>
    );
  }
  const rows = check.scenarios.map((scenario, at) => ({ scenario, at, result: check.results[at] }));
  // Failures first, and then those that came from the sandbox.
  const rank = ({ result, scenario }: (typeof rows)[0]) =>
    result ? 0 : scenario.file === KEPT_IN ? 1 : 2;
  rows.sort((a, b) => rank(a) - rank(b));
  return (
    <ul class="scenarios">
      {rows.slice(0, MOST_LISTED).map(({ at, ...row }) => (
        <Row key={at} {...row} />
      ))}
      {rows.length > MOST_LISTED && <li class="nothing">And {rows.length - MOST_LISTED} more.</li>}
    </ul>
  );
}
