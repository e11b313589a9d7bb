// The match viewer of `tickwright report`, on a scenario, a replay or the sandbox.

import { useLayoutEffect, useRef } from "preact/hooks";
import { mount, type Story, type Viewer } from "tickwright-viewer";
import { look, type State } from "../state/store.ts";
import { watchable, watchedIn, watchThis } from "../state/watching.ts";

function Mounted({ story, title, moment }: { story: Story; title: string; moment: string }) {
  const element = useRef<HTMLDivElement>(null);
  const shown = useRef<{ viewer: Viewer; story: Story; moment: string }>();
  useLayoutEffect(() => {
    if (!element.current) return;
    const onAddress = (moment: string) => {
      if (shown.current) shown.current.moment = moment;
      look({ moment });
    };
    shown.current ??= {
      viewer: mount(element.current, { story, title, address: moment, onAddress }),
      story,
      moment,
    };
    const { viewer, ...before } = shown.current;
    if (before.story !== story) viewer.setStory(story);
    if (before.moment !== moment) viewer.setAddress(moment);
    shown.current = { viewer, story, moment };
  }, [story, title, moment]);
  useLayoutEffect(() => () => shown.current?.viewer.unmount(), []);
  return <div class="mounted" ref={element} />;
}

export function ViewerPane({ state }: { state: State }) {
  const [all, { key, title }] = [watchable(state), watchedIn(state)];
  const told = state.story?.of === key ? state.story.told : "Playing it…";
  return (
    <div class="watching">
      <select
        aria-label="What to watch"
        value={key}
        onChange={(event) => watchThis(event.currentTarget.value)}
      >
        {[...new Set(all.map((it) => it.group))].map((group) => (
          <optgroup key={group} label={group}>
            {all
              .filter((it) => it.group === group)
              .map((it) => (
                <option key={it.key} value={it.key}>
                  {it.title}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
      {typeof told === "string" ? (
        <p class="nothing">{told}</p>
      ) : (
        <Mounted key={key} story={told} title={title} moment={state.view.moment} />
      )}
    </div>
  );
}
