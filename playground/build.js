// Builds the site into `dist`. With `--serve` it then serves that, to this machine alone.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, context } from "esbuild";

process.chdir(import.meta.dirname);

const GAMES = {
  arena: "Arena",
  "action-rpg": "Action RPG",
  deckbuilder: "Deckbuilder",
  strategy: "Strategy game",
};
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

function examples() {
  const games = Object.entries(GAMES).map(([id, title]) => {
    const names = readdirSync(`../examples/${id}`, { recursive: true });
    const files = names
      .filter((name) => /\.(toml|csv)$/.test(name))
      .map((name) => [name.replaceAll("\\", "/"), read(`../examples/${id}/${name}`)]);
    return { id, title, group: "Games", files };
  });
  const recipes = readdirSync("../examples/cookbook").map((name) => {
    const id = name.replace(".toml", "");
    const title = id[0].toUpperCase() + id.slice(1).replaceAll("-", " ");
    return { id, title, group: "Cookbook", files: [[name, read(`../examples/cookbook/${name}`)]] };
  });
  return [...games, ...recipes];
}

/** The licence of each package that a bundle holds. */
function licences(...builds) {
  const inputs = builds.flatMap((it) => Object.keys(it.metafile.inputs));
  const folders = new Set(
    inputs.flatMap((it) => it.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const text = (folder) =>
    read(`${folder}/${readdirSync(folder).find((it) => /^licen[cs]e/i.test(it))}`);
  return [...folders]
    .map((it) => `${it.split("node_modules/").at(-1)}\n\n${text(it)}`)
    .join("\n\n");
}

const shared = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  minify: true,
  target: "es2022",
  metafile: true,
};
// The page holds its workers' code, so that it can start another without the server.
const worker = await build({ ...shared, entryPoints: ["src/kernel/worker.ts"], write: false });
const page = await build({
  ...shared,
  entryPoints: { playground: "src/main.tsx" },
  outdir: "dist",
  define: {
    WORKER: JSON.stringify(worker.outputFiles[0].text),
    EXAMPLES: JSON.stringify(examples()),
  },
});
copyFileSync("index.html", "dist/index.html");
writeFileSync("dist/licences.txt", licences(worker, page));

if (process.argv.includes("--serve")) {
  const { port } = await (await context({})).serve({ servedir: "dist", host: "127.0.0.1" });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
}
