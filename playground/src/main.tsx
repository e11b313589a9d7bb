// Starts the page.

import { render } from "preact";
import "tickwright-viewer/src/style/theme.css";
import "tickwright-viewer/src/style/controls.css";
import "./style/page.css";
import "./style/rules.css";
import "./style/sandbox.css";
import "./style/results.css";
import { App } from "./app.tsx";
import { startChecking } from "./state/checking.ts";
import { startKeeping } from "./state/keeping.ts";
import { startOpening, takeIn } from "./state/opening.ts";
import { startSandbox } from "./state/sandbox.ts";
import { state, watch } from "./state/store.ts";
import { startWatching } from "./state/watching.ts";
import { dropped } from "./work/intake.ts";

// Before the editor sees them, which would paste a file into the open one.
for (const name of ["dragover", "drop"] as const) {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (name === "drop") takeIn(dropped(event.dataTransfer));
  };
  addEventListener(name, take, { capture: true });
}

watch(
  (it) => [it],
  () => render(<App state={state} />, document.body),
);
startKeeping();
startChecking();
startSandbox();
startWatching();
startOpening();
