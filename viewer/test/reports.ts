// Replays and their reports, made by the command line. `.ci/viewer` sets the variables.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import type { Story } from "../src/index.tsx";

const { TICKWRIGHT = "", ARENA_REPLAY = "" } = process.env;
const folder = mkdtempSync(join(tmpdir(), "tickwright-viewer-"));
const made = new Map<string, string>();
after(() => rmSync(folder, { recursive: true }));

export function tickwright(...args: string[]): string {
  return execFileSync(TICKWRIGHT, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
}

function once(key: string, make: () => string): string {
  const result = made.get(key) ?? make();
  made.set(key, result);
  return result;
}

function record(rules: string, name: string): string {
  return once(name, () => {
    tickwright("run", rules, "--record", join(folder, name));
    return join(folder, name);
  });
}

export const replays = {
  crypt: () => record("test/crypt.toml", "crypt.twr"),
  names: () => record("test/names.toml", "<b>names.twr"),
  duel: () => record("../examples/arena", "duel.twr"),
  arena: () => ARENA_REPLAY,
};

/** Returns the page's URL. */
export function report(replay: keyof typeof replays, ...options: string[]): string {
  return once([replay, ...options].join(" "), () => {
    const path = replays[replay]();
    const file = join(folder, `${made.size}.html`);
    tickwright("report", path, "-o", file, ...options);
    return pathToFileURL(file).href;
  });
}

export function storyOf(url: string): Story {
  const [, data = ""] = /application\/json">([^<]*)/.exec(readFileSync(new URL(url), "utf8")) ?? [];
  return JSON.parse(gunzipSync(Buffer.from(JSON.parse(data).story, "base64")).toString());
}
