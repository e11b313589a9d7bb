// The page: the rules on one side, and what they do on the other.

import { hasErrors } from "./editor/marks.ts";
import { Header } from "./panels/header.tsx";
import { RulesPane } from "./panels/rules.tsx";
import { Sandbox } from "./panels/sandbox.tsx";
import { Scenarios } from "./panels/scenarios.tsx";
import { Simulate } from "./panels/simulate.tsx";
import { ViewerPane } from "./panels/viewer.tsx";
import { Button } from "./parts/button.tsx";
import { type Check, change, look, type State, TABS } from "./state/store.ts";

function Score({ check }: { check: Check }) {
  const { scenarios, results } = check;
  if (hasErrors(check) || scenarios.length === 0) return null;
  const passed = results.filter((it) => it === null).length;
  const tone = passed < results.length ? "error" : passed === scenarios.length ? "good" : "faint";
  return (
    <span class={`score ${tone}`}>
      {passed}/{scenarios.length}
    </span>
  );
}

function Tabs({ state: { view, check } }: { state: State }) {
  const isAlone = view.pane === "tab";
  return (
    <nav class="tabs" aria-label="Views">
      <button
        type="button"
        class="tab narrow"
        aria-current={view.pane === "rules"}
        onClick={() => look({ pane: "rules" })}
      >
        Rules
      </button>
      {TABS.map((tab) => (
        <button
          key={tab}
          type="button"
          class="tab"
          aria-current={tab === view.tab}
          onClick={() => look({ tab, pane: isAlone ? "tab" : "both" })}
        >
          {tab[0]?.toUpperCase() + tab.slice(1)} {tab === "scenarios" && <Score check={check} />}
        </button>
      ))}
      <Button
        icon="side"
        label={isAlone ? "Show the rules" : "Hide the rules"}
        class="quiet last wide"
        onClick={() => look({ pane: isAlone ? "both" : "tab" })}
      />
    </nav>
  );
}

function Notice({ notice }: { notice: State["notice"] }) {
  return (
    <div role="alert">
      {notice && (
        <div class="notice bar">
          <p class={notice.isError ? "error" : ""}>{notice.text}</p>
          {notice.link && (
            <input
              aria-label="Link"
              readOnly
              value={notice.link}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
          <Button
            icon="cross"
            label="Dismiss"
            class="quiet last"
            onClick={() => change({ notice: undefined })}
          />
        </div>
      )}
    </div>
  );
}

export function App({ state }: { state: State }) {
  const { tab, pane } = state.view;
  return (
    <>
      <Header state={state} />
      <Notice notice={state.notice} />
      <main class={`shows-${pane}`} key={state.opening}>
        <RulesPane state={state} />
        <Tabs state={state} />
        <section class="doing" aria-label={tab}>
          {tab === "sandbox" && <Sandbox state={state} />}
          {tab === "scenarios" && <Scenarios check={state.check} />}
          {tab === "simulate" && <Simulate state={state} />}
          {tab === "viewer" && <ViewerPane state={state} />}
        </section>
      </main>
    </>
  );
}
