// Prints the library of a collection's script: one minified chunk on each line, in the order in
// which they load. A chunk that only some parts of the engine need starts with their kinds.
// deno-lint-ignore-file no-import-prefix
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type OutputChunk } from "npm:rolldown@1.6.0";
import { PARTS } from "../src/engine/parts.ts";
import { withoutVariables } from "../src/postman/names.ts";

const TABLE = "src/engine/parts.ts";
const CORE = resolve("src/postman/sandbox/entry.ts");
const LOADED = resolve("src/postman/sandbox/parts.ts");
const quote = JSON.stringify;

/** Where each value that the table imports comes from, and each member of such a value. */
const origins = new Map<unknown, { file: string; member: string }>();
for (const [, path] of Deno.readTextFileSync(TABLE).matchAll(/ from "(.+)";$/gm)) {
  const file = resolve(TABLE, "..", path!);
  for (const [name, value] of Object.entries(await import(pathToFileURL(file).href))) {
    for (const [key, inner] of Object.entries(value as object)) {
      if (!origins.has(inner)) origins.set(inner, { file, member: `${name}[${quote(key)}]` });
    }
    origins.set(value, { file, member: name });
  }
}

/** A module that puts one part in its place. All that the core uses then stays in one chunk. */
function installer(place: string, part: unknown): string {
  const origin = origins.get(part);
  if (!origin) throw new Error(`${TABLE} must import ${place}, not define it.`);
  return `import ${quote(CORE)}; import { PARTS } from ${quote(LOADED)};
    import * as part from ${quote(origin.file)}; PARTS.${place} = part.${origin.member};`;
}

/** The bundler's entries by name. A part that has a kind is named `table.kind`. */
const entries = new Map<string, string>();
for (const [name, member] of Object.entries(PARTS)) {
  if (typeof member === "function") entries.set(name, installer(name, member));
  for (const [kind, part] of Object.entries(member)) {
    entries.set(`${name}.${kind}`, installer(`${name}[${quote(kind)}]`, part));
  }
}

const { output } = await build({
  input: { core: CORE, ...Object.fromEntries([...entries.keys()].map((name) => [name, name])) },
  platform: "neutral",
  write: false,
  preserveEntrySignatures: false,
  transform: { target: "node20" },
  treeshake: { moduleSideEffects: (id) => id === CORE },
  plugins: [{
    name: "parts",
    resolveId: (id) => entries.has(id) ? id : null,
    load: (id) => entries.get(id),
  }],
  output: {
    format: "cjs",
    strict: true,
    chunkFileNames: "[name].js",
    minifyInternalExports: true,
    minify: {
      compress: { target: "node20" },
      mangle: { toplevel: true },
      codegen: { asciiOnly: true },
    },
  },
});

const chunks = output.filter((it) => it.type === "chunk");
/** The entries that need each chunk. A chunk comes after those that it imports. */
const users = new Map<OutputChunk, Set<string>>();
function use(chunk: OutputChunk, entry: string): void {
  if (users.get(chunk)?.has(entry)) return;
  for (const name of chunk.imports) use(chunks.find((it) => it.fileName === name)!, entry);
  users.set(chunk, (users.get(chunk) ?? new Set<string>()).add(entry));
  // The engine may itself make an expectation or a source, which no suite then shows.
  for (const [, kind] of chunk.code.matchAll(/\bkind:\W(\w+)/g)) {
    for (const part of chunks) if (part.name.endsWith(`.${kind}`)) use(part, entry);
  }
}
for (const chunk of chunks) if (chunk.isEntry) use(chunk, chunk.name);

for (const [{ fileName, code }, names] of users) {
  const kinds = [...names].map((name) => name.split(".")[1]);
  const label = kinds.every(Boolean) ? `/* ${kinds.join(" ")} */ ` : "";
  console.log(`${label}${withoutVariables(quote([`./${fileName}`, code]))},`);
}
