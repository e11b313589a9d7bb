// Buttons, with or without a picture.

import type { ComponentChildren } from "preact";

const ICONS = {
  play: "M4.5 3v10l8.5-5z",
  pause: "M5.5 3v10M10.5 3v10",
  start: "M4 3.5v9M12 3.5 6.5 8l5.5 4.5z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  plus: "M8 3v10M3 8h10",
  cross: "M4 4l8 8M12 4l-8 8",
  bin: "M3 4.5h10M6 4.5V3h4v1.5M4.5 4.5 5 13h6l.5-8.5",
  folder: "M2 4v8.5h12v-7H8L6.5 3.5H2z",
  download: "M8 2.5v8M5 7.5l3 3 3-3M3 13.5h10",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  side: "M2 3h12v10H2zM6.5 3v10",
};

interface Props {
  readonly icon?: keyof typeof ICONS;
  /** For one that has no words. */
  readonly label?: string;
  readonly class?: string;
  /** It is then not `disabled`, which would drop the keyboard's focus. */
  readonly isIdle?: boolean;
  /** Without it, it submits its form. */
  readonly onClick?: () => void;
  readonly children?: ComponentChildren;
}

export function Button({ icon, label, class: more = "", isIdle, onClick, children }: Props) {
  return (
    <button
      type={onClick ? "button" : "submit"}
      class={`button ${more}`}
      aria-label={label}
      title={label}
      aria-disabled={isIdle}
      onClick={(event) => (isIdle ? event.preventDefault() : onClick?.())}
    >
      {icon && (
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
          <path d={ICONS[icon]} />
        </svg>
      )}
      {children}
    </button>
  );
}
