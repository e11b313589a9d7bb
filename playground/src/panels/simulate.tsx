// A simulation's options, its progress and its charts.

import type { Report } from "tickwright/tools";
import { Button } from "../parts/button.tsx";
import { download } from "../parts/download.ts";
import { count, short } from "../parts/format.ts";
import { simulate, stopSimulating } from "../state/simulating.ts";
import { look, type Simulating, type State } from "../state/store.ts";

const MOST_ROWS = 40;

function Means({ report }: { report: Report }) {
  const rows = report.variants.flatMap(({ name: variant, measures }) =>
    Object.entries(measures).map(([name, it]) => ({ variant, name, ...it })),
  );
  return (
    <table class="means">
      <thead>
        <tr>
          <th>Measure</th>
          <th>Variant</th>
          <th>Mean so far</th>
          <th>95% interval</th>
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, MOST_ROWS).map(({ variant, name, mean, low, high }) => (
          <tr key={`${name} ${variant}`}>
            <td>{name}</td>
            <td>{variant}</td>
            <td class="value">{short(mean, 3)}</td>
            <td class="value">
              {short(low, 3)} to {short(high, 3)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Findings({ simulating, isOld }: { simulating: Simulating; isOld: boolean }) {
  const { runs, status, report, page, error } = simulating;
  if (error)
    return (
      <pre class="failure" role="alert">
        {error}
      </pre>
    );
  const played = report?.runs ?? 0;
  return (
    <>
      <div class="progress bar">
        <progress aria-label="Runs played" max={runs} value={played} />
        <span class="value">
          {status === "over" && played < runs && "Stopped at "}
          {played.toLocaleString("en")} of {count(runs, "run")}
        </span>
        {isOld && <span class="warning">The rules have changed since.</span>}
        {page && (
          <Button
            icon="download"
            label="Download this page"
            onClick={() => download("simulation.html", page)}
          />
        )}
      </div>
      {page ? (
        <iframe title="What the simulation found" sandbox="" srcdoc={page} />
      ) : (
        report && <Means report={report} />
      )}
    </>
  );
}

export function Simulate({ state: { check, simulating, work, view } }: { state: State }) {
  const { scenarios } = check;
  if (scenarios.length === 0 && !simulating)
    return <p class="nothing">A simulation plays a scenario, and there is none yet.</p>;
  const isRunning = simulating !== undefined && simulating.status !== "over";
  const measuresFirst = [...scenarios.entries()].sort(
    ([, a], [, b]) => Math.sign(b.measures.length) - Math.sign(a.measures.length),
  );
  const [index = 0, scenario] =
    measuresFirst.find(([, it]) => it.name === view.scenario) ?? measuresFirst[0] ?? [];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const sweeps = view.vary
      .split(";")
      .map((it) => it.trim())
      .filter(Boolean);
    if (isRunning) stopSimulating();
    else simulate(index, Number(view.runs), sweeps);
  };
  return (
    <div class="simulate">
      <form class="options" noValidate={isRunning} onSubmit={submit}>
        <label>
          Scenario
          <select
            value={scenario?.name}
            onChange={(event) => look({ scenario: event.currentTarget.value })}
          >
            {measuresFirst.map(([, it]) => (
              <option key={it.name} value={it.name}>
                {it.name}
              </option>
            ))}
          </select>
        </label>
        <label class="runs">
          Runs
          <input
            type="number"
            min={1}
            max={1e9}
            required
            value={view.runs}
            onInput={(event) => look({ runs: event.currentTarget.value })}
          />
        </label>
        <label class="vary">
          Vary
          <input
            value={view.vary}
            onInput={(event) => look({ vary: event.currentTarget.value })}
            placeholder="ability.Fireball.cost.Mana=40..80:20"
            spellcheck={false}
          />
        </label>
        <Button icon={isRunning ? "pause" : "play"} class="primary">
          {isRunning ? "Stop" : "Run"}
        </Button>
      </form>
      {simulating ? (
        <Findings simulating={simulating} isOld={simulating.files !== work.files} />
      ) : (
        <p class="nothing">
          Plays a scenario under many seeds, and charts what its <code>measure</code> steps note. To
          compare variants, give a number's path and its values. Put a <code>;</code> between
          several.
        </p>
      )}
    </div>
  );
}
