// Objects that live in the module's memory.

/// <reference lib="esnext.disposable" preserve="true" />

import { text, wrong } from "./arguments.js";
import { call, STATE, succeeds } from "./border.js";
import { TickwrightError } from "./error.js";
import { type IdKind, IdKindWords, StatusWords } from "./generated/types.js";
import { memory, readCount, wasm } from "./module.js";
import { briefly, Dictionary, type Names, wordOf } from "./names.js";
import { putText } from "./scratch.js";

/** @internal */
export { STATE };

/** @internal */
export interface State {
  /** 0 once it is freed. */
  handle: bigint;
  isPoisoned: boolean;
  readonly holds: "rules" | "world" | "other";
  names: Dictionary;
}

// Some browsers lack it, and `using` is then compiled to look for this one.
(Symbol as { dispose: symbol }).dispose ??= Symbol.for("Symbol.dispose");

const BUSY = StatusWords.indexOf("busy");

const forgotten = new FinalizationRegistry<bigint>((handle) => wasm.tw_free(handle));

/** Something in Tickwright's own memory, which the garbage collector frees in the end. */
export abstract class Native {
  /** @internal */
  declare readonly [STATE]: State;

  /** Only Tickwright makes one this way. */
  protected constructor(state: object) {
    if (!state) throw new TypeError(`a ${new.target.name} is not made with \`new\``);
    this[STATE] = state as State;
  }

  /** Frees it now. Any later use is an error. */
  free(): void {
    const state = this[STATE];
    const status = wasm.tw_free(state.handle);
    // A server may have taken it, and a trap may have left it locked. Only one in use stays.
    if (!state.isPoisoned && status === BUSY) call(undefined, false, () => succeeds(status));
    forgotten.unregister(state);
    state.handle = 0n;
  }

  /** As `free`, for `using`. */
  [Symbol.dispose](): void {
    this.free();
  }
}

/** @internal Takes over the handle that a call has just given. */
export function adopt(at: number, holds: State["holds"], maker: Native | undefined): State {
  const handle = memory.getBigUint64(at, true);
  // An object that a server has just taken can tell no more than it knew.
  const names = maker && (holds === "other" ? namesOf(maker) : maker[STATE].names);
  const state = { handle, isPoisoned: false, holds, names: names ?? Dictionary.EMPTY };
  forgotten.register(state, handle, state);
  update(state);
  return state;
}

/** @internal */
export function wrap<T extends Native>(type: { prototype: T }, state: State): T {
  return Reflect.construct(Native, [state], type.prototype.constructor);
}

/** @internal */
export function handleOf(object: Native, name: string): bigint {
  const state = object?.[STATE];
  if (state === undefined) throw wrong(name, "an object of this copy of Tickwright", object);
  if (state.handle !== 0n && !state.isPoisoned) return state.handle;
  if (state.handle === 0n) throw new TickwrightError("bad_handle", `\`${name}\` has been freed`);
  const why = `\`${name}\` can only be freed: an earlier call stopped half way`;
  throw new TickwrightError("poisoned", why);
}

function update(state: State): void {
  if (state.holds === "other") return;
  briefly(() => {
    const isWorld = state.holds === "world";
    const rules = isWorld ? wordOf((out) => wasm.tw_world_rules(state.handle, out)) : state.handle;
    state.names = state.names.after(rules);
    if (isWorld) wasm.tw_free(rules);
  });
}

/** @internal A world's rules may have changed since it was last asked. */
export function namesOf(object: Native): Dictionary {
  handleOf(object, "this");
  update(object[STATE]);
  return object[STATE].names;
}

/** @internal For a result that seldom has an id. */
export function namesWhenNeeded(object: Native): Names {
  return new LazyNames(object);
}

class LazyNames implements Names {
  constructor(private readonly object: Native) {}

  idAt(at: number) {
    return readCount(at) === 0 ? undefined : namesOf(this.object).idAt(at);
  }

  nameAt(at: number) {
    return this.idAt(at)?.name ?? "";
  }
}

/** @internal After a call that gave an object rules or a world. */
export function learnNames(object: Native, lent: Native): void {
  if (object[STATE].holds === "other") object[STATE].names = namesOf(lent);
  else update(object[STATE]);
}

/** @internal */
export function idOf(owner: Native, kind: IdKind, name: string): bigint {
  const handle = handleOf(owner, "this");
  const { holds, names } = owner[STATE];
  const known = names.bitsOf(kind, name);
  if (known !== undefined) return known;
  const ask = holds === "rules" ? wasm.tw_rules_id : wasm.tw_world_id;
  const at = putText(text(name, kind));
  return wordOf((out) => ask(handle, IdKindWords.indexOf(kind), at, out));
}
