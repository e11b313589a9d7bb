// A worker's own code. The page has one for each job, so that none waits for another.

import { init } from "tickwright/tools";
import type { Files } from "../work/work.ts";
import { load, test } from "./checking.ts";
import { setFiles } from "./loaded.ts";
import { keep, record, show } from "./sandbox.ts";
import { begin, page, proceed } from "./simulating.ts";
import { story } from "./story.ts";

const CALLS = { load, test, show, keep, record, begin, proceed, page, story };

export type Calls = typeof CALLS;

export interface Question {
  readonly name: keyof Calls;
  readonly given: unknown[];
  /** If they have changed. */
  readonly files?: Files;
}

export type Answer = { value: unknown } | { error: string; isFatal: boolean };

addEventListener("message", async ({ data }: MessageEvent<Question>) => {
  let answer: Answer;
  try {
    await init();
    if (data.files) setFiles(data.files);
    answer = { value: (CALLS[data.name] as (...given: unknown[]) => unknown)(...data.given) };
  } catch (error) {
    const { message, status } = error as Error & { status?: string };
    answer = { error: message, isFatal: status === "panic" };
  }
  postMessage(answer);
});
