// Builds dist/script/, the form of the command that `install`, `compile` and `publish` use.
// deno-lint-ignore-file no-import-prefix
import { fileURLToPath } from "node:url";
import { build, type Plugin } from "npm:rolldown@1.6.0";

const FOLDER = "dist/script";
const PROGRAM = "./src/cli/program.ts";
/** The bundler goes by the ending of a name, not by import attributes. */
const AS_TEXT = ".text.txt";

// Each file that is loaded costs about a millisecond, so the common commands need few.
// A chunk takes what its modules import, unless one of a higher priority has.
const CHUNKS = [
  {
    name: "core",
    priority: 4,
    test:
      /cli.program|authorizer|client.completions|commands.(?:list|inspect|\w+_(?:call|read|get))\.ts/,
  },
  { name: "lint", priority: 3, test: /commands.lint|snapshot_shape/ },
  {
    name: "suite",
    priority: 2,
    test: /project.planning\.ts|output.coverage|interruption|validate.given/,
  },
  { name: "test", priority: 1, test: /commands.test\.ts/ },
];

const libraries: Plugin = {
  name: "libraries",
  async resolveId(id) {
    if (!/^[a-z@]/.test(id)) return null;
    // The validator is on the main path, and chai is used as text. Deno loads the others on demand.
    if (id !== "@cfworker/json-schema" && id !== "chai") {
      return { id: import.meta.resolve(id), external: true };
    }
    // Only a package that Deno has loaded resolves to a file.
    await import(id);
    const path = fileURLToPath(import.meta.resolve(id));
    return id === "chai" ? path + AS_TEXT : path;
  },
  load(id) {
    return id.endsWith(AS_TEXT) ? Deno.readTextFileSync(id.slice(0, -AS_TEXT.length)) : null;
  },
};

await build({
  input: PROGRAM,
  platform: "neutral",
  preserveEntrySignatures: "allow-extension",
  plugins: [libraries],
  // An import that is lazy for the source's sake may well stay in its chunk.
  checks: { ineffectiveDynamicImport: false },
  output: {
    dir: FOLDER,
    cleanDir: true,
    chunkFileNames: "[name].js",
    // Names stay, for --debug. V8 reads ASCII without converting it.
    minify: { compress: false, mangle: false, codegen: { asciiOnly: true } },
    codeSplitting: { groups: CHUNKS },
  },
});

// Kept apart: its top-level await would stop the bundler from joining chunks.
Deno.writeTextFileSync(
  `${FOLDER}/main.ts`,
  Deno.readTextFileSync("main.ts").replace(PROGRAM, "./program.js"),
);
