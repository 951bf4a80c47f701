import assert from "node:assert/strict";
import { posix } from "node:path";
import { projectPath } from "./support/cli.ts";

const read = (path) => Deno.readTextFileSync(projectPath(path));

function* filesUnder(folder) {
  for (const { name, isDirectory } of Deno.readDirSync(projectPath(folder))) {
    if (isDirectory) yield* filesUnder(`${folder}/${name}`);
    else if (name.endsWith(".ts")) yield `${folder}/${name}`;
  }
}

/** What each source file imports, by type and lazily too. A package keeps its specifier. */
const IMPORTS = new Map([...filesUnder("src")].map((file) => {
  const found = read(file).matchAll(
    /(?:^(?:import|export|\}) [^"\n]*from |^import |\bimport\(\s*)"([^"]+)"/gm,
  );
  return [file, [...found].map(([, it]) => it.startsWith(".") ? posix.join(file, "..", it) : it)];
}));

const LAYERS = [...read("docs/architecture.md").matchAll(/^\| `(src\/\w+)` /gm)].map(([, it]) =>
  it
);
const layerOf = (file) => file.split("/", 2).join("/");

/** Some files, with all that they import in turn. */
function reachableFrom(files) {
  const found = new Set(files);
  for (const file of found) for (const next of IMPORTS.get(file) ?? []) found.add(next);
  return [...found];
}

Deno.test("the architecture page names every folder, and imports run down its table", () => {
  assert.deepEqual([...new Set(IMPORTS.keys().map(layerOf))].sort(), LAYERS.toSorted());
  const upward = [...IMPORTS].flatMap(([file, imports]) =>
    imports.filter((it) =>
      IMPORTS.has(it) && LAYERS.indexOf(layerOf(it)) < LAYERS.indexOf(layerOf(file))
    )
      .map((it) => `${file} imports ${it}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no file lies on a cycle of imports", () => {
  assert.ok(IMPORTS.get("src/cli/commands/load.ts").includes("src/cli/commands/test.ts"));
  const cyclic = [...IMPORTS].filter(([file, imports]) => reachableFrom(imports).includes(file));
  assert.deepEqual(cyclic.map(([file]) => file), []);
});

Deno.test("the engine and the collection's script use only what Postman's sandbox has", () => {
  const roots = [...IMPORTS.keys()].filter((it) => /^src\/(engine|postman\/sandbox)\//.test(it));
  const files = reachableFrom(roots);
  const allowed = /^src\/(engine\/|protocol\/|common\/|postman\/(sandbox\/|names))/;
  assert.deepEqual(files.filter((it) => !allowed.test(it)), []);
  const missing =
    /\b(?:Deno\.|new URL\b|URL\.parse|Text(?:En|De)coder|structuredClone|globalThis|await |Promise\b|(?:Map|Object)\.groupBy)/;
  const code = (file) => read(file).replace(/\/\*[^]*?\*\/|^\s*\/\/.*|"(?:[^"\\\n]|\\.)*"/gm, "");
  assert.deepEqual(
    files.flatMap((it) => missing.test(code(it)) ? `${it}: ${missing.exec(code(it))}` : []),
    [],
  );
});

Deno.test("a judge sends nothing, and knows nothing of a run", () => {
  const judges = [...IMPORTS.keys()].filter((it) => /^src\/engine\/(checks|drift)\//.test(it));
  const impure = /^src\/engine\/(conversation|run|procedures)\//;
  assert.deepEqual(reachableFrom(judges).filter((it) => impure.test(it)), []);
});
