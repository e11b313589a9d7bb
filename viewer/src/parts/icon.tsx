// Buttons that show a picture.

const ICONS = {
  previous: "M4 3.5v9M12 3.5 6.5 8l5.5 4.5z",
  next: "M12 3.5v9M4 3.5 9.5 8 4 12.5z",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  plus: "M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0M10.7 10.7 14 14M5 7h4M7 5v4",
  minus: "M12 7A5 5 0 1 1 2 7a5 5 0 0 1 10 0M10.7 10.7 14 14M5 7h4",
  whole: "M1.5 3.5v9M14.5 3.5v9M4 8h8M6 6 4 8l2 2M10 6l2 2-2 2",
  back: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
};

interface Props {
  readonly icon: keyof typeof ICONS;
  readonly label: string;
  /** The key that does the same. */
  readonly shortcut: string;
  /** Whether the label is written out, where there is room. */
  readonly isSpelt?: boolean;
  readonly isIdle: boolean;
  readonly onClick: () => void;
}

/** An idle one is not `disabled`, which would drop the keyboard's focus. */
export function IconButton({ icon, label, shortcut, isSpelt, isIdle, onClick }: Props) {
  return (
    <button
      type="button"
      class="button"
      aria-label={label}
      aria-disabled={isIdle}
      title={`${label} (${shortcut})`}
      onClick={onClick}
    >
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
      {isSpelt && <span class="spelt">{label}</span>}
    </button>
  );
}
