// Chooses an example, a work from the shelf, or files.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "../parts/button.tsx";
import { go, openBlank, takeIn } from "../state/opening.ts";
import { complain } from "../state/store.ts";
import { chosen } from "../work/intake.ts";
import { discard, type Label, labels } from "../work/shelf.ts";

function choose(webkitdirectory: boolean): void {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    multiple: true,
    webkitdirectory,
  });
  input.addEventListener("change", () => takeIn(chosen(input.files ?? [])));
  input.click();
}

export function Opener({ open, onClose }: { open?: string; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [works, setWorks] = useState<Label[]>([]);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => void labels().then(setWorks, () => {}), []);

  const then = (act: () => void) => () => {
    dialog.current?.close();
    act();
  };
  const remove = ({ id, title }: Label) => {
    if (confirm(`Delete “${title}” for good?`)) discard(id).then(labels).then(setWorks, complain);
  };
  return (
    <dialog ref={dialog} class="opener" aria-label="Open" onClose={onClose}>
      <div class="bar">
        <Button icon="plus" onClick={then(openBlank)}>
          New rules
        </Button>
        <Button icon="folder" onClick={then(() => choose(true))}>
          A folder
        </Button>
        <Button onClick={then(() => choose(false))}>Files</Button>
        <Button icon="cross" label="Close" class="last" onClick={then(() => {})} />
      </div>
      <p class="faint">
        You can also drop a rules folder, a sheet, a replay or a save on the page.
      </p>
      {works.length > 0 && <h2>Your work</h2>}
      <ul class="works">
        {works.map((it) => (
          <li key={it.id}>
            <button
              type="button"
              class="entry"
              aria-current={it.id === open}
              onClick={then(() => go({ work: it.id }))}
            >
              <span class="name">{it.title || "Untitled"}</span>
              <small>{new Date(it.time).toLocaleString()}</small>
            </button>
            {it.id !== open && (
              <Button icon="bin" label={`Delete ${it.title}`} onClick={() => remove(it)} />
            )}
          </li>
        ))}
      </ul>
      {[...new Set(EXAMPLES.map((it) => it.group))].map((group) => (
        <section key={group}>
          <h2>{group}</h2>
          <div class="examples">
            {EXAMPLES.filter((it) => it.group === group).map(({ id, title }) => (
              <Button key={id} onClick={then(() => go({ example: id }))}>
                {title}
              </Button>
            ))}
          </div>
        </section>
      ))}
    </dialog>
  );
}
