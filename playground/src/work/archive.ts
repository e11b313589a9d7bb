// A rule set as a zip file, to download, and in a link.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import {
  bytesOf,
  contentOf,
  type Files,
  isWanted,
  MOST_BYTES,
  MOST_FILES,
  MOST_TICKS,
  type Play,
  tooLarge,
  type Work,
} from "./work.ts";

/** In a link's archive, the work's title and play. */
const ABOUT = ".playground.json";

/** Browsers take links of 2 MB, and most other programs far less. */
const LONGEST_LINK = 1_000_000;

export function zipped(files: Files): Uint8Array<ArrayBuffer> {
  const entries = [...files].map(([name, content]) => [name, bytesOf(content)]);
  return zipSync(Object.fromEntries(entries), { mtime: "2000-01-01" }) as Uint8Array<ArrayBuffer>;
}

/** No entry is unpacked to more than the size that it declares. */
export function unzipped(archive: Uint8Array): Files {
  let [bytes, count] = [0, 0];
  const entries = unzipSync(archive, {
    filter({ name, size, originalSize }) {
      if (name !== ABOUT && !isWanted(name)) return false;
      bytes += Math.max(size, originalSize);
      if (bytes > MOST_BYTES || ++count > MOST_FILES) throw tooLarge("What it holds");
      return true;
    },
  });
  return new Map(
    Object.entries(entries).map(([name, it]) => [
      name,
      contentOf(name, it as Uint8Array<ArrayBuffer>),
    ]),
  );
}

export function packed({ title, files, play }: Work): string {
  const archive = zipped(new Map(files).set(ABOUT, JSON.stringify({ title, play })));
  if (archive.length > (LONGEST_LINK * 3) / 4) {
    throw new Error("These files are too large for a link. Download them instead.");
  }
  return btoa(strFromU8(archive, true))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

/** The kernel checks each step, and so only the times are checked here. */
function isPlay(play: Play | undefined): play is Play {
  const isTick = (it: number) => Number.isInteger(it) && it >= 0 && it <= MOST_TICKS;
  return (
    Array.isArray(play?.moves) &&
    [play.tick, play.end, ...play.moves.map((it) => it?.tick)].every(isTick) &&
    play.moves.every((it) => typeof it.step === "object" && it.step !== null)
  );
}

export function unpacked(text: string): Work {
  const letters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const files = new Map(unzipped(strToU8(letters, true)));
  const { title, play } = JSON.parse(String(files.get(ABOUT)));
  files.delete(ABOUT);
  return { title: String(title).slice(0, 80), files, play: isPlay(play) ? play : undefined };
}
