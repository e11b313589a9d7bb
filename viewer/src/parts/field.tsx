// A reading that can be typed over.

import { useState } from "preact/hooks";

interface Props {
  readonly label: string;
  readonly value: string;
  /** Takes what was typed, or returns what is wrong with it. */
  readonly onEnter: (text: string) => string | undefined;
}

export function Field({ label, value, onEnter }: Props) {
  const [draft, setDraft] = useState<{ text: string; fault?: string }>();

  function enter() {
    const fault = draft && onEnter(draft.text);
    setDraft(draft && fault ? { text: draft.text, fault } : undefined);
  }

  function leave() {
    enter();
    setDraft(undefined);
  }

  return (
    <div class="field">
      <label>
        <span>{label}</span>
        <input
          value={draft?.text ?? value}
          aria-invalid={draft?.fault !== undefined}
          autocomplete="off"
          spellcheck={false}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setDraft({ text: event.currentTarget.value })}
          onBlur={leave}
          onKeyDown={({ key }) => {
            if (key === "Enter") enter();
            if (key === "Escape") setDraft(undefined);
          }}
        />
      </label>
      {draft?.fault && (
        <p class="popup" role="alert">
          {draft.fault}
        </p>
      )}
    </div>
  );
}
