// The clear sheet over a plot, which shows the cursor and takes the pointer.

import { useRef, useState } from "preact/hooks";
import { pan, zoom } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";
import { Drag, shareOf, tickAt } from "./pointers.ts";
import { asSlider } from "./slider.ts";

/** How far a wheel turns, in pixels, to double the range. */
const WHEEL_PER_DOUBLING = 200;

export function percent(share: number): string {
  return `${100 * share}%`;
}

interface Props {
  readonly scene: Scene;
  readonly label: string;
  /** Told the share of the width that a mouse is over, and when it has left. */
  readonly onHover?: (share: number | undefined) => void;
}

export function Surface({ scene, label, onHover }: Props) {
  const { view, change } = scene;
  const { range, cursor } = view;
  const drag = useRef<Drag>();
  const [selection, setSelection] = useState<[number, number]>();

  function down(event: PointerEvent) {
    if (event.button !== 0) return;
    const element = event.currentTarget as Element;
    element.setPointerCapture(event.pointerId);
    if (drag.current?.isOver ?? true) drag.current = new Drag(range, element.clientWidth, change);
    drag.current?.down(event);
  }

  function move(event: PointerEvent) {
    drag.current?.move(event);
    setSelection(drag.current?.selection);
    onHover?.(event.buttons === 0 ? shareOf(event) : undefined);
  }

  function up(event: PointerEvent) {
    drag.current?.up(event);
    setSelection(undefined);
  }

  /** A plain turn is left to scroll the page. A trackpad's pinch arrives with Ctrl. */
  function wheel(event: WheelEvent) {
    const { deltaX, deltaY } = event;
    const sideways = Math.abs(deltaX) > Math.abs(deltaY) ? deltaX : event.shiftKey ? deltaY : 0;
    if (event.ctrlKey || event.metaKey) {
      change(zoom(2 ** (deltaY / WHEEL_PER_DOUBLING), tickAt(range, shareOf(event))), "wheel");
    } else if (sideways) {
      change(pan(sideways / (event.currentTarget as Element).clientWidth), "wheel");
    } else return;
    event.preventDefault();
  }

  return (
    <div
      class="surface"
      {...asSlider(scene, label)}
      onPointerDown={down}
      onPointerMove={move}
      onPointerUp={up}
      onPointerCancel={up}
      onPointerLeave={() => onHover?.(undefined)}
      onWheel={wheel}
    >
      {selection && (
        <div
          class="selection"
          style={{ left: percent(selection[0]), right: percent(1 - selection[1]) }}
        />
      )}
      <div
        class="cursor"
        style={{ left: percent((cursor - range.from) / (range.to - range.from)) }}
      />
    </div>
  );
}
