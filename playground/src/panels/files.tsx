// The list of the work's files.

import { useState } from "preact/hooks";
import { problemsOf } from "../editor/marks.ts";
import { Button } from "../parts/button.tsx";
import { create, remove } from "../state/editing.ts";
import { complain, look, type State } from "../state/store.ts";

export function Files({ state: { work, view, check } }: { state: State }) {
  const [isNaming, setNaming] = useState(false);
  const problems = problemsOf(check);
  const depth = (name: string) => Number(name.includes("/"));
  const names = [...work.files.keys()].sort().sort((a, b) => depth(a) - depth(b));
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    const trouble = create(String(new FormData(event.target as HTMLFormElement).get("name")));
    if (trouble) complain(trouble);
    else setNaming(false);
  };
  return (
    <nav class="files" aria-label="Files">
      <div class="bar">
        <h2>Files</h2>
        <Button
          icon="plus"
          label="New file"
          class="quiet last"
          onClick={() => setNaming(!isNaming)}
        />
        <Button
          icon="bin"
          label="Delete this file"
          class="quiet"
          isIdle={!work.files.has(view.file)}
          onClick={() => confirm(`Delete ${view.file} for good?`) && remove(view.file)}
        />
      </div>
      {isNaming && (
        <form onSubmit={add}>
          <input
            name="name"
            aria-label="Name of the new file"
            placeholder="items.toml"
            required
            ref={focused}
          />
        </form>
      )}
      <ul>
        {names.map((file) => {
          const own = problems.filter((it) => it.file === file);
          const cut = file.lastIndexOf("/") + 1;
          return (
            <li key={file}>
              <button
                type="button"
                class="entry"
                aria-current={file === view.file}
                onClick={() => look({ file })}
              >
                <span class="name">
                  <span class="faint">{file.slice(0, cut)}</span>
                  {file.slice(cut)}
                </span>
                {own.length > 0 && (
                  <b class={own.some((it) => it.severity === "error") ? "error" : "warning"}>
                    {own.length}
                  </b>
                )}
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}

function focused(input: HTMLInputElement | null): void {
  input?.focus();
}
