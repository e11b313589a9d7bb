// The page that `tickwright report` writes: one viewer, on the story that the page carries.

import { mount, type Story } from "../index.tsx";
import { keepInHistory, pageAddress } from "./history.ts";

/** It is JSON, gzipped, in Base64. */
function unpack(packed: string): Promise<Story> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

async function open(main: HTMLElement) {
  const { title, story: packed } = JSON.parse(document.getElementById("match")?.textContent ?? "");
  const story = await unpack(packed);
  document.title = title;
  main.replaceChildren();
  const onAddress = keepInHistory((address) => viewer.setAddress(address));
  const viewer = mount(main, { story, title, address: pageAddress(), onAddress });
  viewer.focus();
}

const main = document.querySelector("main");
if (main) open(main).catch((error) => main.replaceChildren(`Cannot read this match: ${error}`));
