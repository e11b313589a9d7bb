// Where in the rules a cursor is, by the TOML before it, which need not be whole.

export interface Place {
  /** The keys that lead to the table that it is in, or to the value. */
  readonly path: readonly string[];
  /** The keys that stand before it in its inline table. */
  readonly siblings: readonly string[];
  readonly within: "key" | "value" | "text" | "comment";
}

const TOKEN =
  /#.*|"{3}[\s\S]*?(?:"{3}|$)|'{3}[\s\S]*?(?:'{3}|$)|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?|[\p{L}\p{N}_-]+|\n|\S/gu;

interface Nest {
  readonly path: string[];
  readonly isList: boolean;
  readonly keys: string[];
}

export function placeAfter(text: string): Place {
  const nests: Nest[] = [];
  let table: string[] = [];
  /** The parts of the key so far, before its last dot, and the word after that. */
  let [key, word] = [[] as string[], ""];
  let [isValue, isHeader, last] = [false, false, ""];
  const base = () => nests.at(-1)?.path ?? (isHeader ? [] : table);
  const nextEntry = () => {
    [key, word, isValue] = [[], "", nests.at(-1)?.isList ?? false];
  };

  for (const found of text.matchAll(TOKEN)) {
    const [token] = found;
    last = found.index + token.length === text.length ? token : "";
    if (token === "\n" && nests.length === 0) {
      isHeader = false;
      nextEntry();
    } else if (token === "[" && !isValue && nests.length === 0) {
      isHeader = true;
    } else if (token === "]" && isHeader) {
      table = [...key, word];
    } else if (token === "[" || token === "{") {
      nests.push({ path: [...base(), ...key], isList: token === "[", keys: [] });
      nextEntry();
    } else if (token === "]" || token === "}") {
      nests.pop();
      isValue = true;
    } else if (token === ",") {
      nextEntry();
    } else if (!isValue && (token === "." || token === "=")) {
      key.push(word);
      [word, isValue] = ["", token === "="];
      if (isValue) nests.at(-1)?.keys.push(key[0] ?? "");
    } else if (!isValue && token !== "\n" && !token.startsWith("#")) {
      word = token.replace(/^["']|["']$/g, "");
    }
  }
  const isOpenText =
    /^["']/.test(last) &&
    !/^("{3}[\s\S]*"{3}|'{3}[\s\S]*'{3}|"(?:[^"\\]|\\.)*"|'[^']*')$/.test(last);
  const within = last.startsWith("#")
    ? "comment"
    : !isValue
      ? "key"
      : isOpenText
        ? "text"
        : "value";
  return { path: [...base(), ...key], siblings: nests.at(-1)?.keys ?? [], within };
}
