// The names of a rule set's ids. JavaScript is given names wherever the module gives an id.

import { succeeds, takeList, takeText } from "./border.js";
import { type AnyId, IdKindWords } from "./generated/types.js";
import { memory, readCount, wasm } from "./module.js";
import { mark, release, room } from "./scratch.js";

export interface Names {
  /** Nothing for none. */
  idAt(at: number): AnyId | undefined;
  /** Empty for none. */
  nameAt(at: number): string;
}

interface Entry {
  readonly low: number;
  readonly high: number;
  readonly id: AnyId;
}

/** Runs a part of a call, and takes back the room that it used. */
export function briefly<T>(part: () => T): T {
  const marked = mark();
  const result = part();
  release(marked, false);
  return result;
}

export function wordOf(give: (out: number) => number): bigint {
  const out = room(8);
  succeeds(give(out));
  return memory.getBigUint64(out, true);
}

function idsOf(rules: bigint): AnyId[] {
  return IdKindWords.flatMap((kind, number) => {
    const all = briefly(() =>
      takeList(8, (...out) => wasm.tw_rules_ids(rules, number, ...out), readCount),
    );
    const name = (bits: number) =>
      takeText((...out) => wasm.tw_rules_name(rules, BigInt(bits), ...out));
    return all.map((bits) => Object.freeze({ kind, name: briefly(() => name(bits)), bits }));
  });
}

/** It never changes, so objects share it. */
export class Dictionary implements Names {
  static readonly EMPTY = new Dictionary(-1n, []);

  /** By the low bits of the id, which are a hash; an entry that finds its place taken has the next. */
  readonly #slots: (Entry | undefined)[];
  readonly #byName = new Map(IdKindWords.map((kind) => [kind, new Map<string, bigint>()]));

  private constructor(
    readonly fingerprint: bigint,
    private readonly ids: readonly AnyId[],
  ) {
    this.#slots = new Array(4 << Math.ceil(Math.log2(ids.length + 1))).fill(undefined);
    for (const id of ids) {
      const [low, high] = [id.bits | 0, Math.floor(id.bits / 2 ** 32)];
      this.#slots[this.#place(low, high)] = { low, high, id };
      this.#byName.get(id.kind)?.set(id.name, BigInt(id.bits));
    }
  }

  /** That of some rules. It keeps its own names too, since a reload's events tell of what has gone. */
  after(rules: bigint): Dictionary {
    const fingerprint = wordOf((out) => wasm.tw_rules_fingerprint(rules, out));
    if (fingerprint === this.fingerprint) return this;
    const all = new Map([...this.ids, ...idsOf(rules)].map((id) => [id.bits, id]));
    return new Dictionary(fingerprint, [...all.values()]);
  }

  #place(low: number, high: number): number {
    const mask = this.#slots.length - 1;
    for (let place = low & mask; ; place = (place + 1) & mask) {
      const entry = this.#slots[place];
      if (entry === undefined || (entry.low === low && entry.high === high)) return place;
    }
  }

  idAt(at: number): AnyId | undefined {
    const [low, high] = [memory.getInt32(at, true), memory.getInt32(at + 4, true)];
    return (low | high) === 0 ? undefined : this.#slots[this.#place(low, high)]?.id;
  }

  nameAt(at: number): string {
    return this.idAt(at)?.name ?? "";
  }

  /** Only for a name that is spelt as it was defined. */
  bitsOf(kind: AnyId["kind"], name: string): bigint | undefined {
    return this.#byName.get(kind)?.get(name);
  }
}
