// The title, and the controls for the cursor and the range.

import { minutesAndSeconds } from "../data/clock.ts";
import type { Match } from "../data/match.ts";
import { Field } from "../parts/field.tsx";
import { IconButton } from "../parts/icon.tsx";
import { panBack, panOn, zoomIn, zoomOut } from "../plot/keys.ts";
import { neighbour } from "../search/neighbours.ts";
import type { Found } from "../search/search.ts";
import { chooseEvent, lastRange, type Move, moveCursor, showWhole } from "../state/moves.ts";
import type { Scene } from "../state/store.ts";
import { Help } from "./help.tsx";

function summary({ clock, whole }: Match): string {
  const length = clock.seconds(whole.to - 1) - clock.seconds(whole.from);
  return `${minutesAndSeconds(length, 2)} at ${clock.rates(whole).join(", then ")} Hz`;
}

export function Toolbar({ scene, title, found }: { scene: Scene; title: string; found: Found }) {
  const { match, view, change } = scene;
  const { clock, whole } = match;

  const does = (move: Move) => {
    const { range, cursor, earlier } = move(view, match);
    const isSameRange = range.from === view.range.from && range.to === view.range.to;
    const isIdle = isSameRange && cursor === view.cursor && earlier === view.earlier;
    return { isIdle, onClick: () => change(move) };
  };
  const toEvent = (way: -1 | 1) => does(chooseEvent(neighbour(found, view.cursor, way)));

  const goTo = (tick: number | undefined, noun: string, write: (tick: number) => string) => {
    if (tick === undefined || tick < whole.from || tick >= whole.to) {
      return `Type a ${noun} from ${write(whole.from)} to ${write(whole.to - 1)}.`;
    }
    change(moveCursor(tick));
    return undefined;
  };

  return (
    <div class="toolbar">
      <div class="title">
        <h1>{title}</h1>
        <span class="faint">{summary(match)}</span>
      </div>
      <div class="group moment">
        <IconButton icon="previous" label="Previous event" shortcut="," {...toEvent(-1)} />
        <Field
          label="Time"
          value={clock.time(view.cursor)}
          onEnter={(text) => goTo(clock.parse(text), "time", (tick) => clock.time(tick))}
        />
        <Field
          label="Tick"
          value={String(view.cursor)}
          onEnter={(text) => goTo(/^\s*\d+\s*$/.test(text) ? +text : undefined, "tick", String)}
        />
        <IconButton icon="next" label="Next event" shortcut="." {...toEvent(1)} />
      </div>
      <div class="group zooming">
        <IconButton icon="left" label="Pan back" shortcut="[" {...does(panBack)} />
        <IconButton icon="minus" label="Zoom out" shortcut="-" {...does(zoomOut)} />
        <IconButton icon="plus" label="Zoom in" shortcut="+" {...does(zoomIn)} />
        <IconButton icon="right" label="Pan on" shortcut="]" {...does(panOn)} />
        <IconButton
          icon="back"
          label="Last range"
          shortcut="Backspace"
          isSpelt
          {...does(lastRange)}
        />
        <IconButton icon="whole" label="Whole match" shortcut="0" isSpelt {...does(showWhole)} />
      </div>
      <Help />
    </div>
  );
}
