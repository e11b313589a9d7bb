// What `build.js` fills in.

/** The bundle of `kernel/worker.ts`. */
declare const WORKER: string;

declare const EXAMPLES: readonly {
  readonly id: string;
  readonly title: string;
  readonly group: string;
  readonly files: readonly [name: string, text: string][];
}[];

declare module "*.css";
