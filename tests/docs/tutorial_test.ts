import assert from "node:assert/strict";
import { projectPath, scratch } from "../support/cli.ts";

const END = "--- exit code ";
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The commands in a page's `console` blocks, each with the lines that it is shown to print. */
function stepsOf(page) {
  return [...page.matchAll(/^```console\n([^]*?)^```/gm)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => {
      const [command, ...shown] = step.trimEnd().split("\n");
      return { command, shown, code: /# exits with (\d)/.exec(command)?.[1] ?? "0" };
    });
}

/** Matches just those lines, where `…` is any text in a line, or alone any lines. */
function patternOf(shown) {
  const lines = shown.map((line) =>
    line === "…" ? "(?:.*\n)*" : `${line.split("…").map(RegExp.escape).join(".*")}\n`
  );
  return new RegExp(`^${lines.join("")}$`);
}

/** A stand-in for a checkout, with `deno` and `mcp2postman` in its `bin`. */
function checkout() {
  const folder = scratch();
  for (const name of ["deno.json", "examples", "src"]) {
    Deno.symlinkSync(projectPath(name), folder.file(name));
  }
  // A stdio server gets a minimal environment, and must still find Deno's cache.
  const cache = Object.entries(Deno.env.toObject())
    .filter(([name]) => /^(DENO_DIR|XDG_CACHE_HOME|NPM_CONFIG_REGISTRY)$/.test(name))
    .map(([name, value]) => `${name}=${quote(value)}`).join(" ");
  const programs = {
    deno: `${cache} exec ${quote(Deno.execPath())}`,
    mcp2postman: `exec deno run --quiet -A ${quote(projectPath("main.ts"))}`,
  };
  for (const [name, line] of Object.entries(programs)) {
    Deno.chmodSync(folder.write(`bin/${name}`, `#!/bin/sh\n${line} "$@"\n`), 0o755);
  }
  return folder;
}

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

for (const name of ["README.md", "docs/tutorial.md"]) {
  Deno.test(`the commands of ${name} print what it shows`, {
    ignore: Deno.build.os === "windows",
  }, async () => {
    using folder = checkout();
    const port = freePort();
    const steps = stepsOf(Deno.readTextFileSync(projectPath(name)).replaceAll("3000", port));
    assert.ok(steps.length > 0);

    // A reader types the next command only when the one in the background is ready.
    const ready =
      `until (: </dev/tcp/127.0.0.1/${port}) 2>&-; do kill -0 $! || break; sleep .05; done`;
    const script = steps.map(({ command }) =>
      `${command}\n${command.endsWith("&") ? ready : ""}\necho "${END}$?"`
    );
    const { stdout } = await new Deno.Command("bash", {
      args: ["-c", ["exec 2>&1", "trap 'kill $(jobs -p)' EXIT", ...script].join("\n")],
      cwd: folder.path,
      env: { PATH: `${folder.file("bin")}:${Deno.env.get("PATH")}`, NO_COLOR: "1" },
    }).output();

    const parts = new TextDecoder().decode(stdout).split(new RegExp(`${END}(\\d+)\n`));
    for (const { command, shown, code } of steps) {
      const [printed, exit] = parts.splice(0, 2);
      const story = `$ ${command}\n${printed}`;
      assert.equal(exit, code, story);
      if (shown.length > 0) assert.match(printed, patternOf(shown), story);
    }
  });
}
