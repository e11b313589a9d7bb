// What a designer has made: the files of a rule set, and a play in the sandbox.

export type Content = string | Uint8Array<ArrayBuffer>;
export type Files = ReadonlyMap<string, Content>;
export type Numbers = Readonly<Record<string, number>>;

/** Each is also a step of a scenario, in which entities go by name. */
export type Step =
  | { spawn: string; archetype?: string; attributes?: Numbers; links?: Record<string, string> }
  | { find: string; archetype: string; nth: number }
  | { grant: string; on: string }
  | { activate: string; by: string; on: string; targets?: string[]; data?: Numbers }
  | { apply: string; on: string; by: string; data?: Numbers }
  | { despawn: string };

export interface Move {
  readonly tick: number;
  readonly step: Step;
}

export interface Play {
  /** The save that it starts from. */
  readonly start?: string;
  /** In order of time. Those after the present are made again as it reaches them. */
  readonly moves: readonly Move[];
  /** The present, in ticks from its start. */
  readonly tick: number;
  /** The furthest that it has been played. */
  readonly end: number;
}

export interface Work {
  readonly title: string;
  readonly files: Files;
  /** Without one, the sandbox has the cast of the first scenario. */
  readonly play?: Play;
}

/** The most that the kernel loads. */
export const MOST_BYTES = 32 << 20;
export const MOST_FILES = 2000;
export const MOST_TICKS = 200_000;

export function tooLarge(what: string): Error {
  return new Error(`${what} is past the limit of ${MOST_BYTES >> 20} MB and ${MOST_FILES} files.`);
}

const KINDS = {
  rules: /\.toml$/i,
  sheet: /\.(csv|tsv|json|ini|xlsx|xlsm|ods)$/i,
  save: /\.tws$/i,
  replay: /\.twr$/i,
};

export function kindOf(name: string): keyof typeof KINDS | undefined {
  return (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((kind) => KINDS[kind].test(name));
}

/** As on the command line, what is hidden is no part of a rule set. */
export function isWanted(path: string): boolean {
  return kindOf(path) !== undefined && !/(^|\/)(\.|__MACOSX\/)/.test(path);
}

/** Text, if it can be edited. Any other bytes are kept as they are, for the kernel to judge. */
export function contentOf(name: string, bytes: Uint8Array<ArrayBuffer>): Content {
  if (!/\.(toml|csv|tsv|json|ini)$/i.test(name)) return bytes;
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replaceAll("\r\n", "\n");
  } catch {
    return bytes;
  }
}

export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}
