// An effect or an ability: its icon, the time that it has left, and its tooltip.

import { useId, useState } from "preact/hooks";
import type { Badge } from "../kernel/card.ts";
import { colourOf, short } from "./format.ts";

const TIP_WIDTH = 260;

function initials(title: string): string {
  const capitals = title.match(/\p{Lu}/gu) ?? [];
  return (capitals.length > 1 ? capitals : [...title]).slice(0, 2).join("");
}

/** With `onClick` it is an ability. */
export function Tile({ badge, onClick }: { badge: Badge; onClick?: () => void }) {
  const { name, title, text, notes, stacks = 1, secondsLeft, share = 0, isIdle } = badge;
  const [anchor, setAnchor] = useState<DOMRect>();
  const id = useId();
  const show = (event: Event) =>
    setAnchor((event.currentTarget as Element).getBoundingClientRect());
  const hide = () => setAnchor(undefined);
  const time = Number.isFinite(secondsLeft) && short(secondsLeft, Number(secondsLeft) < 10 ? 1 : 0);
  const facts = [stacks > 1 && `${stacks} stacks`, time && `${time} s left`].filter(Boolean);
  const side =
    anchor && anchor.top > innerHeight / 2
      ? { bottom: innerHeight - anchor.top + 6 }
      : { top: (anchor?.bottom ?? 0) + 6 };
  return (
    <li>
      <button
        type="button"
        class={`tile ${onClick ? "ability" : time ? "effect" : "effect passive"} ${isIdle ? "idle" : ""}`}
        style={{ "--pen": colourOf(name), "--share": share }}
        aria-label={[title, ...facts].join(", ")}
        aria-describedby={anchor && id}
        onClick={onClick ?? show}
        onPointerEnter={show}
        onFocus={show}
        onPointerLeave={(event) => event.pointerType === "mouse" && hide()}
        onBlur={hide}
        onKeyDown={(event) => event.key === "Escape" && hide()}
      >
        <span
          class="face"
          data-initials={initials(title)}
          data-stacks={stacks > 1 ? stacks : undefined}
        />
        <span class="name">{title}</span>
        {time && <span class="left" data-time={time} />}
      </button>
      {anchor && (
        <div
          id={id}
          role="tooltip"
          class="tip"
          style={{
            ...side,
            width: TIP_WIDTH,
            left: Math.max(8, Math.min(anchor.left, innerWidth - TIP_WIDTH - 8)),
          }}
        >
          <b>{title}</b>
          {text && <p>{text}</p>}
          <small>{[...facts, ...notes].join(" · ")}</small>
        </div>
      )}
    </li>
  );
}
