import { text, wrong } from "./arguments.js";
import { call, succeeds, takeText } from "./border.js";
import { memory, wasm } from "./module.js";
import { putText, room } from "./scratch.js";

/** A `Num`; a number, which stands for its shortest decimal; or a decimal such as `"-1.25"`. */
export type NumLike = Num | number | string;

function computed(work: (out: number) => number): Num {
  return call(undefined, false, () => {
    const out = room(8);
    succeeds(work(out));
    return Num.read(out);
  });
}

/** A fixed-point number with 32 bits of fraction, which gives the same bits on every machine. */
export class Num {
  /** @internal */
  declare readonly high: number;
  /** @internal Signed, as engines keep such numbers unboxed. */
  declare readonly low: number;

  private constructor(high: number, low: number) {
    this.high = high;
    this.low = low;
  }

  /** The number that this is in the rules: `0.1` is exactly their `0.1`. */
  static from(value: NumLike): Num {
    if (value instanceof Num) return value;
    if (typeof value === "string") {
      return computed((out) => wasm.tw_num_parse(putText(text(value, "value")), out));
    }
    if (typeof value !== "number") throw wrong("value", "a Num, a number or a decimal", value);
    if ((value | 0) === value) return new Num(value | 0, 0);
    return computed((out) => wasm.tw_num_from_double(value, out));
  }

  /** The number with these `bits`. */
  static fromBits(bits: bigint): Num {
    if (typeof bits !== "bigint" || BigInt.asIntN(64, bits) !== bits) {
      throw wrong("bits", "a bigint from -2^63 to 2^63 - 1", bits);
    }
    return new Num(Number(bits >> 32n), Number(BigInt.asIntN(32, bits)));
  }

  /** @internal */
  static read(at: number): Num {
    return new Num(memory.getInt32(at + 4, true), memory.getInt32(at, true));
  }

  /** The number, times 2 to the 32nd. */
  get bits(): bigint {
    return (BigInt(this.high) << 32n) | BigInt(this.low >>> 0);
  }

  /** The nearest double, for drawing. Never feed it back into the simulation. */
  toNumber(): number {
    return this.high + (this.low >>> 0) / 2 ** 32;
  }

  /** As `toNumber`, so that `<` and `>` work. */
  valueOf(): number {
    return this.toNumber();
  }

  /** The shortest decimal that parses back to the same bits. */
  toString(): string {
    const fill = (out: number, capacity: number, count: number) =>
      wasm.tw_num_text(this.bits, out, capacity, count);
    return call(undefined, false, () => takeText(fill));
  }

  /** As `toString`. */
  toJSON(): string {
    return this.toString();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Num(${this})`;
  }

  /** Whether the two have the same bits. */
  equals(other: NumLike): boolean {
    return this.compare(other) === 0;
  }

  /** -1, 0 or 1, exactly, as `sort` takes it. */
  compare(other: NumLike): number {
    const { high, low } = Num.from(other);
    return Math.sign(this.high - high || (this.low >>> 0) - (low >>> 0));
  }

  /** The sum, which saturates. */
  add(other: NumLike): Num {
    return computed((out) => wasm.tw_num_add(this.bits, Num.from(other).bits, out));
  }

  /** The difference, which saturates. */
  subtract(other: NumLike): Num {
    return computed((out) => wasm.tw_num_subtract(this.bits, Num.from(other).bits, out));
  }

  /** The product, which floors and saturates. */
  multiply(other: NumLike): Num {
    return computed((out) => wasm.tw_num_multiply(this.bits, Num.from(other).bits, out));
  }

  /** The quotient, which truncates and saturates. Dividing by zero gives zero. */
  divide(other: NumLike): Num {
    return computed((out) => wasm.tw_num_divide(this.bits, Num.from(other).bits, out));
  }

  /** As `pow` in the rules. */
  pow(other: NumLike): Num {
    return computed((out) => wasm.tw_num_pow(this.bits, Num.from(other).bits, out));
  }

  /** The nearest multiple of 0.0001. Attributes are read as these. */
  onGrid(): Num {
    return computed((out) => wasm.tw_num_on_grid(this.bits, out));
  }

  /** As `floor` in the rules. */
  floor(): Num {
    return computed((out) => wasm.tw_num_floor(this.bits, out));
  }

  /** As `ceil` in the rules. */
  ceil(): Num {
    return computed((out) => wasm.tw_num_ceil(this.bits, out));
  }

  /** As `round` in the rules. */
  round(): Num {
    return computed((out) => wasm.tw_num_round(this.bits, out));
  }

  /** As `sqrt` in the rules. */
  sqrt(): Num {
    return computed((out) => wasm.tw_num_sqrt(this.bits, out));
  }

  /** As `exp` in the rules. */
  exp(): Num {
    return computed((out) => wasm.tw_num_exp(this.bits, out));
  }

  /** As `ln` in the rules. */
  ln(): Num {
    return computed((out) => wasm.tw_num_ln(this.bits, out));
  }
}
