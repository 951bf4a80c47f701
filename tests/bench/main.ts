/**
 * Times every command as a whole process, each beside its floor in the same run, and prints
 * Markdown. `deno task bench [commands|scale|real|newman]…` picks sections. NEWMAN names another
 * newman than the one run under Deno, such as Node's.
 */
import { projectPath, scratch } from "../support/cli.ts";
import { dataFiles, dataPath, noData } from "../support/data.ts";
import { installInto, installPublished } from "../support/install.ts";
import { watch } from "../support/servers.ts";
import { fromSource, medians, peakMegabytes, run } from "./measure.ts";

const PLAIN = ["--no-constraint-tests", "-q"];
const NEWMAN = Deno.env.get("NEWMAN")?.split(" ") ??
  [Deno.execPath(), "run", "-A", "npm:newman@6.2.2"];

using dir = scratch();
const EMPTY = [Deno.execPath(), "run", dir.write("empty.ts", "")];
const INSTALLED = (await installInto(dir.path)).command;
const published = await installPublished(dir.file("jsr"));
Deno.env.set("JSR_URL", published.env.JSR_URL);

async function workload(tools: number) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", projectPath("tests/bench/server.ts"), String(tools)],
    stdout: "piped",
  }).spawn();
  const url = await watch(child.stdout, /url=(\S+);/).found;
  return { target: ["--url", url], [Symbol.dispose]: () => child.kill() };
}

function row(...cells: (string | number)[]) {
  console.log(`| ${cells.join(" | ")} |`);
}

function heading(title: string, ...columns: string[]) {
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
}

const COLUMNS = ["Work", "Installed", "From JSR", "From source", "Peak memory"];

function againstEmpty(name: string, args: string[], rounds: number) {
  const commands = [EMPTY, [INSTALLED, ...args], [published.command, ...args], fromSource(...args)];
  const [floor, ...times] = medians(commands, rounds, dir.path);
  const cells = times.map((time) => `${time.toFixed(0)} ms, ${(time / floor!).toFixed(1)} ×`);
  row(name, ...cells, `${peakMegabytes(args, dir.path).toFixed(0)} MB`);
}

async function commands() {
  heading("Commands", ...COLUMNS);
  for (const tools of [10, 1000]) {
    using server = await workload(tools);
    run([INSTALLED, "generate", ...server.target, "--snapshot-out", "s.json", ...PLAIN], dir.path);
    const args = ["--args", '{"title":"a","rows":1,"scale":1}'];
    for (
      const words of [
        ["inspect"],
        ["tools", "list"],
        ["tools", "call", "get_report_1", ...args],
        ["resources", "list"],
        ["resources", "templates", "list"],
        ["resources", "read", "bench://notes"],
        ["prompts", "list"],
        ["prompts", "get", "hello"],
        ["diff", "s.json"],
      ]
    ) {
      const name = words.filter((word) => /^[a-z]+$/.test(word) && word !== "hello").join(" ");
      againstEmpty(`${name}, ${tools} tools`, [...words, ...server.target], 41);
    }
    Deno.removeSync(dir.file("workload.postman_environment.json"));
  }
  // Last, as it exits before Deno has stored the script's compiled code.
  againstEmpty("--version", ["--version"], 21);
}

async function scale() {
  heading("Generate and test", ...COLUMNS);
  for (const [tools, rounds] of [[10, 101], [100, 41], [1000, 7], [10_000, 3]] as const) {
    using server = await workload(tools);
    const output = ["-o", `${tools}.json`];
    againstEmpty(
      `generate, ${tools} tools`,
      ["generate", ...server.target, ...output, ...PLAIN],
      rounds,
    );
    againstEmpty(`test, ${tools} tools`, ["test", ...server.target, ...PLAIN], rounds >> 1);
  }
}

function real() {
  if (noData) return console.log("\nReal listings are left out: MCP2POSTMAN_DATA is not set.");
  heading("Generate from the largest real listings, default options", ...COLUMNS);
  const size = (path: string) => Deno.statSync(path).size;
  const paths = dataFiles("servers").map((name) => dataPath("servers", name));
  for (const path of paths.sort((a, b) => size(b) - size(a)).slice(0, 5)) {
    const args = ["generate", "--from-snapshot", path, "-o", "real.json", "-q"];
    againstEmpty(/([^/\\]+)\.snapshot/.exec(path)![1]!, args, 5);
  }
}

/** The same requests with no scripts. */
function withoutScripts(collection: string) {
  return JSON.parse(collection, (key, value) => key === "event" ? undefined : value);
}

/** The same with scripts that do nothing: what Postman itself charges for running two. */
function withIdleScripts(collection: string) {
  return JSON.parse(collection, (key, value) => key === "exec" ? ["0;"] : value);
}

async function newman() {
  const columns = [
    "Requests",
    "Size each",
    "newman each",
    "Against no scripts",
    "Idle scripts",
    "`test` is faster by",
  ];
  heading("Running a suite", "Work", ...columns);
  for (
    const [tools, version] of [[10, "auto"], [100, "auto"], [100, "legacy"], [
      1000,
      "auto",
    ]] as const
  ) {
    using server = await workload(tools);
    const options = [...server.target, "--protocol-version", version, ...PLAIN];
    run([INSTALLED, "generate", ...options, "-o", `n${tools}${version}.json`], dir.path);
    const text = dir.read(`n${tools}${version}.json`);
    const requests = text.match(/^ *"request": \{$/gm)!.length;
    const collections = [
      dir.file(`n${tools}${version}.json`),
      dir.write("bare.json", withoutScripts(text)),
      dir.write("idle.json", withIdleScripts(text)),
    ];
    const empty = dir.write("empty.json", { info: { name: "empty" }, item: [] });
    const [scripted, bare, idle, start] = medians(
      [...collections, empty].map((path) => [...NEWMAN, "run", path, "--silent"]),
      tools < 1000 ? 3 : 1,
      dir.path,
    ) as [number, number, number, number];
    const [direct] = medians([[INSTALLED, "test", ...options]], 3, dir.path) as [number];
    row(
      `${tools} tools, ${version === "auto" ? "modern" : "legacy"}`,
      requests,
      `${(new Blob([text]).size / requests / 1000).toFixed(2)} kB`,
      `${((scripted - start) / requests).toFixed(1)} ms`,
      `${(scripted / bare).toFixed(2)} ×`,
      `${(idle / bare).toFixed(2)} ×`,
      `${(bare / direct).toFixed(0)} × (${(scripted / direct).toFixed(0)} × with scripts)`,
    );
  }
}

const SECTIONS: Record<string, () => unknown> = { commands, scale, real, newman };
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(SECTIONS)) {
  await SECTIONS[name]!();
}
