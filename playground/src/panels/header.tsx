// The work's title, and the ways in and out.

import { useState } from "preact/hooks";
import { Button } from "../parts/button.tsx";
import { download } from "../parts/download.ts";
import { isAtRisk } from "../state/keeping.ts";
import { link } from "../state/opening.ts";
import { change, complain, type State } from "../state/store.ts";
import { zipped } from "../work/archive.ts";
import { Opener } from "./opener.tsx";

async function share(): Promise<void> {
  try {
    const address = link();
    const isCopied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    const text = `${isCopied ? "Copied a link" : "Copy this link"} to these rules and this view.`;
    change({ notice: { text, link: address } });
  } catch (error) {
    complain(error);
  }
}

export function Header({ state }: { state: State }) {
  const { work, example } = state;
  const [isOpening, setOpening] = useState(false);
  return (
    <header>
      <h1>
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <rect width="24" height="24" rx="6" />
          <path d="M6 12.5l4 4 8-9" />
        </svg>
        <span class="brand">
          Tickwright <span class="faint">playground</span>
        </span>
      </h1>
      <input
        class="title"
        aria-label="Title of the work"
        maxLength={80}
        value={work.title}
        onInput={(event) => change({ work: { ...work, title: event.currentTarget.value } })}
      />
      <span class="kept faint">
        {isAtRisk() ? "Not kept yet" : example ? "An example" : "Kept in this browser"}
      </span>
      <Button icon="folder" onClick={() => setOpening(true)}>
        Open
      </Button>
      <Button
        icon="download"
        label="Download"
        onClick={() => download(`${work.title || "rules"}.zip`, zipped(work.files))}
      >
        <span class="spelt">Download</span>
      </Button>
      <Button icon="link" label="Share" class="primary" onClick={share}>
        <span class="spelt">Share</span>
      </Button>
      {isOpening && <Opener open={state.label?.id} onClose={() => setOpening(false)} />}
    </header>
  );
}
