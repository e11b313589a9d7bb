// Lays the panels out, all on one scene.

import { useMemo, useRef } from "preact/hooks";
import { Curves } from "./panels/curves.tsx";
import { Entities } from "./panels/entities.tsx";
import { Inspector } from "./panels/inspector.tsx";
import { Log } from "./panels/log.tsx";
import { Overview } from "./panels/overview.tsx";
import { Timeline } from "./panels/timeline.tsx";
import { Toolbar } from "./panels/toolbar.tsx";
import { isShortcut, RANGE_KEYS } from "./plot/keys.ts";
import { neighbour } from "./search/neighbours.ts";
import { Search } from "./search/search.ts";
import { chooseEvent } from "./state/moves.ts";
import type { Scene } from "./state/store.ts";

const TAKES_TEXT = "input:not([type=checkbox]), select";

export function App({ scene, title }: { scene: Scene; title: string }) {
  const { match, view, change } = scene;
  const { filter, kind } = view;
  const entity = view.onlyFocus ? view.focus : undefined;
  const search = useMemo(() => new Search(match), [match]);
  const found = useMemo(
    () => search.find({ filter, kind, entity }),
    [search, filter, kind, entity],
  );

  /** A key that is held down is one gesture. */
  const stroke = useRef({});

  function press(event: KeyboardEvent) {
    if (isShortcut(event) || (event.target as Element).matches(TAKES_TEXT)) return;
    const way = event.key === "," ? -1 : event.key === "." ? 1 : undefined;
    const move = way ? chooseEvent(neighbour(found, view.cursor, way)) : RANGE_KEYS[event.key];
    if (!move) return;
    event.preventDefault();
    if (!event.repeat) stroke.current = {};
    change(move, way ? "step" : stroke.current);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the controls within
    <div class="viewer" tabIndex={-1} onKeyDown={press}>
      <div class="top">
        <Toolbar scene={scene} title={title} found={found} />
        <Overview scene={scene} found={found} />
      </div>
      <Entities scene={scene} />
      <Curves scene={scene} />
      <Inspector scene={scene} />
      <Timeline scene={scene} />
      <Log scene={scene} found={found} />
    </div>
  );
}
