// Starts the module, and answers when it calls back.

import { flag, text, whole, wrong } from "./arguments.js";
import { call, callBack, notePanic, noteStackFloor, readText, succeeds } from "./border.js";
import { TickwrightError } from "./error.js";
import { readDetail, readRequest, SIZES } from "./generated/records.js";
import type { Detail, Request } from "./generated/types.js";
import { begin, put64, refresh, wasm } from "./module.js";
import { handleOf, type Native, namesOf } from "./native.js";
import { Num, type NumLike } from "./num.js";
import { putText } from "./scratch.js";

/** Takes the addresses and counts that the module passes, and gives 1 for true. */
type Callback = (first: number, second: number, third: number) => number;

const callbacks = new Map<number, Callback>();
let lastNumber = 0;

function numbered(callback: Callback): number {
  callbacks.set(++lastNumber, callback);
  return lastNumber;
}

function answer(number: number, first: number, second: number, third: number): number {
  return callbacks.get(number)?.(first >>> 0, second >>> 0, third >>> 0) ?? 0;
}

const host = {
  answer,
  allows: answer,
  release: (number: number) => callbacks.delete(number),
  panicked(at: number, size: number) {
    refresh();
    notePanic(readText(at >>> 0, size));
  },
};

/** The reader of workbooks links in wasm-bindgen, for random numbers that reading never asks for. */
function importsOf(module: WebAssembly.Module): WebAssembly.Imports {
  const imports: WebAssembly.Imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    const absent = () => {
      throw new Error(`the host has no ${name}`);
    };
    imports[from] = { ...imports[from], [name]: absent };
  }
  return { ...imports, host };
}

/** A `WebAssembly.Module`, or the bytes of one. Its type would need those of a browser. */
export type Source = object;

type Packed = () => Promise<{ default: string }>;

/** It is gzipped, in Base64. */
async function unpack(packed: Packed): Promise<ArrayBuffer> {
  const letters = atob((await packed()).default);
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

let started: Promise<void> | undefined;

/** @internal */
export function start(source: Source | undefined, packed: Packed): Promise<void> {
  const instantiate = async () => {
    const given = source ?? (await unpack(packed));
    const module =
      given instanceof WebAssembly.Module
        ? given
        : await WebAssembly.compile(given as BufferSource);
    begin(await WebAssembly.instantiate(module, importsOf(module)));
    noteStackFloor();
  };
  started ??= instantiate().catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}

function itemsAt<T>(at: number, count: number, size: number, read: (at: number) => T): T[] {
  return Array.from({ length: count }, (_, place) => read(at + place * size));
}

/** @internal */
export function addFunction(
  builder: Native,
  name: string,
  count: number,
  version: number,
  body: (...given: Num[]) => NumLike,
): void {
  if (typeof body !== "function") throw wrong("body", "a function", body);
  const blame = (cause: unknown) => {
    const message = `the game's function \`${name}\` failed: ${cause}`;
    return { error: new TickwrightError("function_failed", message, {}, { cause }), poisons: true };
  };
  const callback: Callback = (given, count, out) => {
    callBack(
      () => put64(out, Num.from(body(...itemsAt(given, count, 8, Num.read))).bits),
      undefined,
      blame,
    );
    return 1;
  };
  call(builder, true, () => {
    const [handle, at] = [handleOf(builder, "this"), putText(text(name, "name"))];
    const numbers = [whole(count, "count", 8), whole(version, "version", 32)] as const;
    succeeds(wasm.tw_host_add_function(handle, at, ...numbers, numbered(callback)));
  });
}

/** @internal If `allows` throws, that request and the step's later ones are not allowed. */
export function stepWith(
  server: Native,
  allows: (it: Request, details: Detail[]) => boolean,
): void {
  call(server, true, () => {
    if (typeof allows !== "function") throw wrong("allows", "a function", allows);
    const names = namesOf(server);
    const detail = (at: number) => readDetail(at, names);
    const number = numbered((request, details, count) => {
      const ask = () =>
        allows(readRequest(request, names), itemsAt(details, count, SIZES.Detail, detail));
      return callBack(
        () => flag(ask(), "the answer"),
        0,
        (error) => ({ error, poisons: false }),
      );
    });
    try {
      succeeds(wasm.tw_host_step_with(handleOf(server, "this"), number));
    } finally {
      callbacks.delete(number);
    }
  });
}
