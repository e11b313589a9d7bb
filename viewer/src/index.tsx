// The viewer as a component. It touches neither the page's address nor anything outside its element.

import { render } from "preact";
import { App } from "./app.tsx";
import { readStory } from "./data/match.ts";
import type { Story } from "./data/story.ts";
import { type Change, type Step, Store } from "./state/store.ts";
import { STYLES } from "./style/index.ts";

export type { Step, Story };

export interface Options {
  readonly story: Story;
  readonly title: string;
  /** One that `onAddress` gave. Without it, the viewer opens on its first view. */
  readonly address?: string;
  /** Called when the reader changes the view. */
  readonly onAddress?: (address: string, step: Step) => void;
}

export interface Viewer {
  /** Shows the view at an address, as when the reader goes Back. */
  setAddress(address: string): void;
  /** Shows another story, or more of the same one, and keeps what the reader has chosen. */
  setStory(story: Story): void;
  /** Gives the viewer the keyboard. */
  focus(): void;
  unmount(): void;
}

/** The viewer fills the element, which needs a height, and lays itself out by that one's width. */
export function mount(element: Element, options: Options): Viewer {
  const host = element.appendChild(document.createElement("div"));
  const root = host.attachShadow({ mode: "open" });
  let address = options.address ?? "";
  let store = new Store(readStory(options.story), address);

  const change: Change = (move, gesture) => {
    const step = store.change(move, gesture);
    draw();
    if (!step) return;
    address = store.address;
    options.onAddress?.(address, step);
  };

  function focus() {
    root.querySelector<HTMLElement>(".viewer")?.focus({ preventScroll: true });
  }

  function draw() {
    const hadKeyboard = root.activeElement !== null;
    const scene = { match: store.match, view: store.view, change };
    render(
      [<style key="style">{STYLES}</style>, <App key="app" scene={scene} title={options.title} />],
      root,
    );
    // A control that goes when it is used would take the keyboard's place with it.
    if (hadKeyboard && root.activeElement === null) focus();
  }

  draw();
  return {
    setAddress(next) {
      address = next;
      store.open(address);
      draw();
    },
    setStory(story) {
      store = new Store(readStory(story), address);
      draw();
    },
    focus,
    unmount() {
      render(null, root);
      host.remove();
    },
  };
}
