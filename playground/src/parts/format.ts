// Numbers and counts in words.

export function short(value: number | null | undefined, decimals = 1): string {
  return value === null || value === undefined ? "–" : String(Number(value.toFixed(decimals)));
}

export function clock(tick: number, tickRate: number): string {
  const hundredths = Math.floor((100 * tick) / tickRate);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** One of the viewer's colours, always the same for a name. */
export function colourOf(name: string): string {
  const hash = [...name].reduce(
    (sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973,
    0,
  );
  return `var(--curve-${hash % 8})`;
}
