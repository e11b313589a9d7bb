// A worker that answers one question at a time, and is replaced if it takes too long.

import type { Answer, Calls, Question } from "../kernel/worker.ts";
import type { Files } from "../work/work.ts";

const CODE = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));

/** What a question that nobody waits for any more is given, since a new worker costs time too. */
const GRACE_MILLISECONDS = 500;

export class Lane {
  private worker?: Worker;
  /** Those that the worker has. */
  private files?: Files;
  private queue: Promise<unknown> = Promise.resolve();
  private abandon?: (why: string) => void;

  constructor(private readonly seconds: number) {}

  ask<Name extends keyof Calls>(files: Files, name: Name, ...given: Parameters<Calls[Name]>) {
    const answer = this.queue.then(() => this.send(files, name, given));
    this.queue = answer.catch(() => {});
    return answer as Promise<ReturnType<Calls[Name]>>;
  }

  /** Ends the question that is being answered, unless that is over in a moment. */
  hurry(): void {
    const { abandon } = this;
    setTimeout(() => abandon === this.abandon && abandon?.("It was stopped."), GRACE_MILLISECONDS);
  }

  private send(files: Files, name: keyof Calls, given: unknown[]): Promise<unknown> {
    this.worker ??= new Worker(CODE);
    const { worker } = this;
    const { promise, resolve, reject } = Promise.withResolvers();
    const abandon = (why: string) => {
      worker.terminate();
      [this.worker, this.files] = [undefined, undefined];
      reject(new Error(why));
    };
    const timer = setTimeout(
      abandon,
      this.seconds * 1000,
      `It was stopped after ${this.seconds} seconds.`,
    );
    worker.onerror = (event) => abandon(event.message || "The kernel could not start.");
    worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("value" in data) resolve(data.value);
      else if (data.isFatal) abandon(data.error);
      else reject(new Error(data.error));
    };
    worker.postMessage({
      name,
      given,
      files: files === this.files ? undefined : files,
    } satisfies Question);
    [this.files, this.abandon] = [files, abandon];
    return promise.finally(() => {
      clearTimeout(timer);
      this.abandon = undefined;
    });
  }
}
