// Opens examples, links, dropped files and what is on the shelf. None of these writes over a work.

import { keepInHistory, pageAddress } from "tickwright-viewer/src/report/history.ts";
import { packed, unpacked } from "../work/archive.ts";
import { read } from "../work/intake.ts";
import { labels, take } from "../work/shelf.ts";
import { kindOf, type Work } from "../work/work.ts";
import { addressOf, viewOf } from "./address.ts";
import { isAtRisk, keepWork } from "./keeping.ts";
import {
  change,
  complain,
  look,
  messageOf,
  NO_CHECK,
  type State,
  state,
  tell,
  watch,
} from "./store.ts";

type Origin = Pick<State, "label" | "example" | "safe">;

/** Whether the next address is a new entry of the browser's history. */
let isNewEntry = false;

/** Gives whether it did. */
async function open(work: Work, origin: Origin, address = new URLSearchParams()): Promise<boolean> {
  await keepWork();
  const warning = "This browser could not keep your work. Leave it all the same?";
  if (state.opening > 0 && isAtRisk() && !confirm(warning)) return false;
  change({
    ...{ label: undefined, example: undefined, safe: undefined, ...origin },
    ...{
      shown: undefined,
      simulating: undefined,
      story: undefined,
      jump: undefined,
      notice: undefined,
    },
    ...{ work, view: viewOf(address, work.files), check: NO_CHECK },
    ...{ opening: state.opening + 1, take: state.take + 1, isPlaying: false, undoable: [] },
  });
  return true;
}

async function openExample(id: string | null, address?: URLSearchParams): Promise<void> {
  const example = EXAMPLES.find((it) => it.id === id) ?? EXAMPLES[0];
  const work = { title: example?.title ?? "", files: new Map(example?.files) };
  await open(work, { example: example?.id, safe: work }, address);
}

async function openAddress(text: string): Promise<void> {
  const address = new URLSearchParams(text);
  const [rules, example, id] = ["rules", "example", "work"].map((key) => address.get(key));
  if ((id && id === state.label?.id) || (example && example === state.example)) {
    return change({ view: viewOf(address, state.work.files) });
  }
  if (example) return openExample(example, address);
  let trouble: string | undefined;
  try {
    if (rules) return void (await open(unpacked(rules), {}, address));
  } catch (error) {
    trouble = `This link cannot be read, and may have been cut short. ${messageOf(error)}`;
  }
  const wanted = id ?? (await labels().catch(() => []))[0]?.id;
  const kept = wanted && (await take(wanted).catch(() => undefined));
  if (kept) await open(kept.work, { label: kept.label, safe: kept.work }, address);
  else await openExample(null);
  if (id && !kept)
    trouble = "That address is of work that this browser does not have. To send rules, use Share.";
  if (trouble) complain(trouble);
}

export function go(to: { example: string } | { work: string }): Promise<void> {
  isNewEntry = true;
  return openAddress(new URLSearchParams(to).toString());
}

export async function openBlank(): Promise<void> {
  isNewEntry = true;
  const text = "attribute.Health = { base = 100, min = 0 }\n";
  await open({ title: "New rules", files: new Map([["rules.toml", text]]) }, {});
}

/** Sheets, saves and replays join the open work: a copy of it, if they would replace anything. */
async function join(given: Work["files"]): Promise<void> {
  const { work, view } = state;
  const last = (path: string) => path.toLowerCase().split("/").at(-1);
  const placed = [...given].map(([name, content]) => {
    const namesakes = [...work.files.keys()].filter((it) => last(it) === last(name));
    return [namesakes.length === 1 ? (namesakes[0] as string) : name, content] as const;
  });
  const [sheet, save, replay] = (["sheet", "save", "replay"] as const).map(
    (kind) => placed.find(([name]) => kindOf(name) === kind)?.[0],
  );
  const play = save ? { start: save, moves: [], tick: 0, end: 0 } : work.play;
  const joined = { ...work, files: new Map([...work.files, ...placed]), play };
  const replaces = placed.some(([name]) => work.files.has(name)) || (save && work.play);
  if (!replaces || !state.label) change({ work: joined, isPlaying: false, take: state.take + 1 });
  else if (!(await open(joined, {}))) return;

  look({ ...view, ...(sheet && { file: sheet }) });
  if (save) look({ tab: "sandbox", pane: "both" });
  if (replay) look({ tab: "viewer", pane: "tab", watched: `replay:${replay}`, moment: "" });
  const names = placed
    .map(([name]) => name)
    .slice(0, 5)
    .join(", ");
  tell(
    `Added ${names}.${replaces && !state.label && !state.example ? " The work as it was is under Open." : ""}`,
  );
}

export async function takeIn(given: Promise<Parameters<typeof read>[0]>): Promise<void> {
  try {
    const work = await read(await given);
    if (![...work.files.keys()].some((name) => kindOf(name) === "rules"))
      return await join(work.files);
    isNewEntry = true;
    await open(work, {});
  } catch (error) {
    complain(error);
  }
}

export function link(): string {
  const { view, work, example } = state;
  return `${location.href.split("#")[0]}#${addressOf(view, example ? { example } : { rules: packed(work) })}`;
}

export function startOpening(): Promise<void> {
  const setAddress = keepInHistory(openAddress);
  watch(
    (it) => [it.view, it.label?.id, it.example],
    () => {
      const { view, label, example } = state;
      // Until a link's rules are on the shelf, the link is all that there is of them.
      if (!label && !example) return;
      setAddress(addressOf(view, { work: label?.id, example }), isNewEntry ? "push" : "replace");
      isNewEntry = false;
    },
  );
  return openAddress(pageAddress());
}
