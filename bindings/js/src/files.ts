// Reads a rule set from disk, where there is one. The module itself has no files.

import { text } from "./arguments.js";
import { TickwrightError } from "./error.js";

/** A quoted path of a table or a save. */
const NAMED = /["']([^"'\n]{1,1024}\.(?:csv|tsv|json|xlsx|xlsm|ods|ini|tws))["']/gi;

type File = [name: string, bytes: Uint8Array];

/** One file of rules or every one under a folder, and the tables and saves that they name. */
export function filesAt(path: string): File[] {
  try {
    return gather(path);
  } catch (cause) {
    if (!(cause instanceof Error && "syscall" in cause)) throw cause;
    throw new TickwrightError(
      "bad_rules",
      `cannot read the rules: ${cause.message}`,
      {},
      { cause },
    );
  }
}

function gather(path: string): File[] {
  // Asked for this way, Node's modules do not trouble a bundler.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!fs)
    throw new TickwrightError("bad_rules", "there are no files here: use `RulesBuilder.file`");
  const { basename, dirname, join, posix } = process.getBuiltinModule("node:path");
  const isFolder = fs.statSync(text(path, "path")).isDirectory();
  const root = isFolder ? path : dirname(path);
  const found = (name: string) => fs.statSync(join(root, name), { throwIfNoEntry: false });
  const read = (name: string): File => [name, fs.readFileSync(join(root, name))];

  const under = (folder: string): string[] =>
    fs
      .readdirSync(join(root, folder))
      .filter((entry) => !entry.startsWith("."))
      .map((entry) => posix.join(folder, entry))
      .flatMap((name) => (found(name)?.isDirectory() ? under(name) : [name]));

  /** Every path that differs from this one in letter case at most. */
  const spellings = (name: string): string[] => {
    const [folder, last] = [posix.dirname(name), posix.basename(name).toLowerCase()];
    if (found(name)) return [name];
    return spellings(folder)
      .filter((it) => found(it)?.isDirectory())
      .flatMap((it) => fs.readdirSync(join(root, it)).map((entry) => posix.join(it, entry)))
      .filter((it) => posix.basename(it).toLowerCase() === last);
  };

  const isRules = (name: string) => /\.toml$/i.test(name) && found(name)?.isFile();
  const rules = (isFolder ? under("") : [basename(path)]).filter(isRules).map(read);
  if (rules.length === 0) {
    const message = `${path}: expected a \`.toml\` file, or a folder with one in it`;
    throw new TickwrightError("bad_rules", message);
  }
  const named = rules.flatMap(([name, bytes]) =>
    // Without the zeros of UTF-16.
    [...bytes.toString().replaceAll("\0", "").matchAll(NAMED)].flatMap(([, written = ""]) =>
      spellings(posix.join(posix.dirname(name), written.replaceAll("\\", "/"))),
    ),
  );
  return [...rules, ...[...new Set(named)].filter((name) => found(name)?.isFile()).map(read)];
}
