// Loads the files and plays their scenarios, as they are edited.

import { Lane } from "./lane.ts";
import { type Check, change, inTurn, messageOf, state, watch } from "./store.ts";

const TYPING_MILLISECONDS = 200;

const lane = new Lane(10);

const check = inTurn(async () => {
  const { files } = state.work;
  const isCurrent = () => state.work.files === files;
  const note = (part: Partial<Check>) =>
    isCurrent() && change({ check: { ...state.check, ...part } });
  try {
    const { schema, found, ...problems } = await lane.ask(files, "load", !state.schema);
    if (schema) change({ schema });
    note({ files, ...problems, ...(found && { ...found, results: [] }) });
    for (const index of found?.scenarios.keys() ?? []) {
      if (!isCurrent()) return;
      const result = await lane.ask(files, "test", index).catch(messageOf);
      note({ results: [...state.check.results, result] });
    }
  } catch (error) {
    const message = `The rules did not load. ${messageOf(error)}`;
    note({
      files,
      unlisted: 0,
      problems: [{ severity: "error", file: "", line: null, message, suggestion: null }],
    });
  }
});

export function startChecking(): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  watch(
    (it) => [it.work.files],
    () => {
      lane.hurry();
      clearTimeout(timer);
      timer = setTimeout(check, state.check.files ? TYPING_MILLISECONDS : 0);
    },
  );
}
