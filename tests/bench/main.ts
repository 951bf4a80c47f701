/**
 * Times the installed command as a whole process, beside its floor in the same run, and prints
 * Markdown. `deno task bench [test|generate|newman|memory|growth|commands]…` picks sections. NEWMAN
 * names another newman than the one run under Deno, such as Node's.
 */
import { projectPath, scratch } from "../support/cli.ts";
import { dataPath, noData } from "../support/data.ts";
import { installInto } from "../support/install.ts";
import { watch } from "../support/servers.ts";
import { type Command, medians, peakMegabytes, run } from "./measure.ts";
import { linkedTools, oneNounTools, scenarioText, workloadTools } from "./workload.ts";

const PLAIN = ["--no-constraint-tests", "-q"];
const DENO = [Deno.execPath(), "run"];
const NEWMAN = Deno.env.get("NEWMAN")?.split(" ") ?? [...DENO, "-A", "npm:newman@6.2.2"];

using dir = scratch();
const EMPTY = [...DENO, dir.write("empty.ts", "")];
const { command: INSTALLED, script } = await installInto(dir.path);

async function workload(tools: number, delayMs = 0) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", projectPath("tests/bench/server.ts"), String(tools), String(delayMs)],
    stdout: "piped",
  }).spawn();
  const url = await watch(child.stdout, /url=(\S+);/).found;
  return { url, target: ["--url", url], [Symbol.dispose]: () => child.kill() };
}

function snapshotOf(tools: object[]): string[] {
  const snapshot = { protocol_version: "2026-07-28", capabilities: { tools: {} }, tools };
  return ["--from-snapshot", dir.write(`${tools.length}.snapshot.json`, snapshot)];
}

function row(...cells: string[]) {
  console.log(`| ${cells.join(" | ")} |`);
}

function compare(work: string, command: Command, floor: Command, rounds: number) {
  const [least, time] = medians([floor, command], rounds, dir.path) as [number, number];
  row(work, `${time.toFixed(0)} ms`, `${(time / least).toFixed(2)} ×`);
}

function generating(...args: string[]): Command {
  return [INSTALLED, "generate", "-o", `${crypto.randomUUID()}.json`, ...args];
}

async function test() {
  for (const [tools, delayMs, rounds] of [[300, 0, 9], [3, 20, 15]] as const) {
    using server = await workload(tools, delayMs);
    const command = [INSTALLED, "test", ...server.target, ...PLAIN];
    await fetch(new URL("/record", server.url));
    run(command, dir.path);
    const calls = dir.write(
      "calls.json",
      await (await fetch(new URL("/recorded", server.url))).text(),
    );
    const loop = dir.write(
      "loop.js",
      Deno.readTextFileSync(projectPath("tests/bench/bare_loop.js")),
    );
    const work = `\`test\`, ${tools} tools${delayMs ? `, ${delayMs} ms for each answer` : ""}`;
    compare(work, command, [...DENO, "-A", loop, server.url, calls], rounds);
  }
}

function generate() {
  for (const [tools, rounds] of [[10, 61], [100, 31], [1000, 11]] as const) {
    const command = generating(...snapshotOf(workloadTools(tools)), ...PLAIN);
    compare(`\`generate\`, ${tools} tools`, command, EMPTY, rounds);
  }
}

async function newman() {
  using server = await workload(30);
  run([INSTALLED, "generate", ...server.target, ...PLAIN, "-o", "ours.json"], dir.path);
  // What Postman itself charges for running two scripts.
  dir.write(
    "idle.json",
    JSON.parse(dir.read("ours.json"), (key, it) => key === "exec" ? ["0;"] : it),
  );
  const running = (file: string) => [...NEWMAN, "run", file, "--silent"];
  compare("newman, 30 tools", running("ours.json"), running("idle.json"), 5);
}

async function memory() {
  using server = await workload(10_000);
  const started = performance.now();
  const peak = peakMegabytes(script, ["test", ...server.target, ...PLAIN], dir.path);
  row(
    "`test`, 10,000 tools",
    `${(performance.now() - started).toFixed(0)} ms`,
    `${peak.toFixed(0)} MB`,
  );
}

/** Ten times the input, against the input. */
function growth() {
  const works: Record<string, (size: number) => Command> = {
    "`generate`, linked tools": (size) => generating(...snapshotOf(linkedTools(size)), "-q"),
    "`generate`, writers of one noun": (size) =>
      generating(...snapshotOf(oneNounTools(size)), "--allow-writes", "-q"),
    "`generate`, scenario steps": (size) =>
      generating(
        ...snapshotOf(workloadTools(10)),
        ...[
          "--only-scenarios",
          "-q",
          "--scenarios",
          dir.write(`${size}.mcp.yaml`, scenarioText(size)),
        ],
      ),
    "`lint`, tools": (size) => [INSTALLED, "lint", ...snapshotOf(workloadTools(size + 1).slice(1))],
  };
  for (const [work, sized] of Object.entries(works)) {
    compare(`${work}, 10,000 against 1,000`, sized(10_000), sized(1_000), 3);
  }
}

async function commands() {
  using server = await workload(10);
  const call = ["tools", "call", "get_report_1", "--args", '{"title":"a","rows":1,"scale":1}'];
  compare("`tools call`", [INSTALLED, ...call, ...server.target], EMPTY, 41);
  if (noData) return;
  const largest = ["--from-snapshot", dataPath("servers", "jmrplens-gitlab.snapshot.json")];
  compare("`generate`, the largest real listing", generating(...largest, "-q"), EMPTY, 5);
  compare("`lint`, the same", [INSTALLED, "lint", ...largest], EMPTY, 5);
}

const SECTIONS: Record<string, () => unknown> = {
  test,
  generate,
  newman,
  memory,
  growth,
  commands,
};
row("Work", "Time", "Against its floor");
row("---", "---", "---");
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(SECTIONS)) {
  await SECTIONS[name]!();
}
