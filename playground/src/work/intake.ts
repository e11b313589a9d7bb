// Reads what is dropped on the page, or chosen in a dialog.

import { unzipped } from "./archive.ts";
import {
  type Content,
  contentOf,
  isWanted,
  kindOf,
  MOST_BYTES,
  MOST_FILES,
  tooLarge,
} from "./work.ts";

type Given = [path: string, file: File];

/** How many entries of a folder are looked at, wanted or not. */
const MOST_ENTRIES = 20_000;

async function walk(entries: FileSystemEntry[]): Promise<Given[]> {
  const given: Given[] = [];
  // The list grows as its folders are read.
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    if (entries.length > MOST_ENTRIES) throw tooLarge("This folder");
    if (entry.isDirectory && !entry.name.startsWith(".")) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const more = () => new Promise<FileSystemEntry[]>((...then) => reader.readEntries(...then));
      for (let some = await more(); some.length > 0; some = await more()) entries.push(...some);
    } else if (entry.isFile && (isWanted(path) || !path.includes("/"))) {
      given.push([
        path,
        await new Promise((...then) => (entry as FileSystemFileEntry).file(...then)),
      ]);
    }
  }
  return given;
}

export async function chosen(files: Iterable<File>): Promise<Given[]> {
  return [...files].map((file) => [file.webkitRelativePath || file.name, file]);
}

export function dropped({ items, files }: DataTransfer): Promise<Given[]> {
  const entries = [...items].flatMap((it) => it.webkitGetAsEntry() ?? []);
  return entries.some((it) => it.isDirectory) ? walk(entries) : chosen(files);
}

/** The files that the playground can use, without a folder of rules that holds them all. */
export async function read(
  given: Given[],
): Promise<{ title: string; files: Map<string, Content> }> {
  const isArchive = (path: string) => /^[^/]*\.zip$/i.test(path);
  const wanted = given.filter(([path]) => isWanted(path) || isArchive(path));
  const first = (wanted[0] ?? given[0])?.[0].split("/")[0] ?? "This";
  const size = wanted.reduce((sum, [, file]) => sum + file.size, 0);
  if (size > MOST_BYTES || wanted.length > MOST_FILES) throw tooLarge(first);

  const all: [string, Content][] = [];
  for (const [path, file] of wanted) {
    const bytes = new Uint8Array(await file.arrayBuffer());
    if (isArchive(path)) all.push(...unzipped(bytes));
    else all.push([path, contentOf(path, bytes)]);
  }
  if (all.length === 0) throw new Error(`${first} holds no rules, sheet, replay or save.`);
  const folder = `${all[0]?.[0].split("/")[0]}/`;
  const isRoot =
    all.every(([path]) => path.startsWith(folder)) &&
    all.some(([path]) => kindOf(path) === "rules");
  const cut = isRoot ? folder.length : 0;
  const files = new Map(all.map(([path, content]) => [path.slice(cut), content]));
  return { title: first.replace(/\.(zip|toml)$/i, ""), files };
}
