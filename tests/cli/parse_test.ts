import assert from "node:assert/strict";
import { COMMANDS } from "../../src/cli/usage/commands.ts";
import { helpOn } from "../../src/cli/usage/help.ts";
import { asksForJson, parseCommandLine } from "../../src/cli/usage/parse.ts";
import { LOADERS } from "../../src/cli/commands/load.ts";
import { settingsOf } from "../../src/project/settings/settings.ts";
import { Failure } from "../../src/common/failure.ts";
import { splitCommand } from "../../src/target/command.ts";
import { cli } from "../support/cli.ts";

function parse(line: string) {
  const request = parseCommandLine(splitCommand(line));
  assert.equal(request.kind, "run");
  return { ...request, options: settingsOf(request.given) };
}

function refusal(line: string) {
  try {
    parseCommandLine(splitCommand(line));
  } catch (error) {
    assert.ok(error instanceof Failure && error.kind === "usage", String(error));
    return `${error.message} ${error.hint}`;
  }
  assert.fail(`"${line}" was accepted`);
}

Deno.test("options stand anywhere, in long, short, joined and grouped spellings", () => {
  const { command, options, positionals } = parse(
    "--json tools --url=http://a/?x=1 call -kq add -HA:1 -H B:2 --timeout 0.5 -e=env.json --args -",
  );
  assert.equal(command.name, "tools call");
  assert.deepEqual(positionals, ["add"]);
  const { url, json, insecure, quiet, debug, header, timeout, environment, args, arg } = options;
  assert.deepEqual(
    [url, json, insecure, quiet, debug, header, timeout, environment, args, arg],
    ["http://a/?x=1", true, true, true, false, ["A:1", "B:2"], 0.5, "env.json", "-", []],
  );
});

Deno.test("the words after -- stay as written, even those that are our own options", () => {
  const line = "inspect -- node server.js --json --help -- -k";
  const { options } = parse(line);
  assert.deepEqual(options.trailing, ["node", "server.js", "--json", "--help", "--", "-k"]);
  assert.equal(options.json || options.insecure || asksForJson(line.split(" ")), false);
});

Deno.test("a command that needs no server takes the words after -- as its own", () => {
  assert.deepEqual(parse("completions -- bash").positionals, ["bash"]);
});

Deno.test("a setting that is unset gives way to the layer below, and one at its default does not", () => {
  const below = { concurrency: 9, strict: true };
  const over = (line: string) => settingsOf(below, parse(line).given);
  assert.deepEqual([over("test").concurrency, over("test").strict], [9, true]);
  assert.equal(over("test --concurrency 4").concurrency, 4);
});

Deno.test("every command has its code", () => {
  assert.deepEqual(Object.keys(LOADERS).sort(), COMMANDS.map(({ name }) => name).sort());
});

Deno.test("a tool may be named like a command", () => {
  assert.deepEqual(parse("tools call help").positionals, ["help"]);
  assert.deepEqual(parse("tools call list").positionals, ["list"]);
});

Deno.test("each mistake on a command line is named, with what to type instead", () => {
  const mistakes: [string, RegExp][] = [
    ["genrate", /no command "genrate".*Did you mean "generate"/],
    ["tools cal x", /Did you mean "call"/],
    ["call add", /Did you mean "tools call"/],
    ["resources templates", /needs a subcommand: list/],
    ["inspect --ulr x", /no option --ulr.*Did you mean "--url"/],
    ["inspect --constructor", /no option --constructor/],
    ["tools list --strict", /has no option --strict.*generate, test/],
    ["inspect --url", /--url needs a value/],
    ["inspect --url ''", /--url needs a value/],
    ["inspect --url --json", /--url needs a value/],
    ["inspect --json=false", /takes no value/],
    ["inspect --url a --url b", /given twice/],
    ["inspect --timeout-request 1.5", /whole number/],
    ["inspect --timeout -1", /number from 0/],
    ["inspect --timeout 1e9", /number from 0/],
    ["bridge --port 65536", /0 to 65535/],
    ["test --concurrency 0", /from 1/],
    ["test --drift shema", /Did you mean "schema"/],
    ["inspect --protocol-version 2020-01-01", /one of auto, legacy, 2026-07-28/],
    ["tools call", /needs TOOL/],
    ["tools call add a=1", /takes only TOOL.*--arg a=2/],
    ["completions powershell", /one of bash, zsh, fish/],
  ];
  for (const [line, expected] of mistakes) assert.match(refusal(line), expected, line);
});

Deno.test("the stray half of an unquoted header is not repeated", () => {
  assert.doesNotMatch(refusal("tools list -H X-Key: s3cr3t"), /s3cr3t/);
});

Deno.test("every example in the help parses, and the options fit 100 columns", () => {
  for (const { name, examples } of COMMANDS) {
    for (const example of examples) {
      assert.equal(parse(`${name} ${example.split(" > ")[0]}`).command.name, name);
    }
    const options = helpOn(name.split(" ")).split("\n").filter((line) =>
      !/mcp2postman /.test(line)
    );
    for (const line of options) assert.ok(line.length <= 100, line);
  }
});

Deno.test("help and version go to stdout with exit 0, and no arguments is a usage error", async () => {
  const [all, one, group, version, none] = await Promise.all(
    [["--help"], ["tools", "call", "-h"], ["help", "resources"], ["--version"], []]
      .map((args) => cli(args)),
  );
  assert.deepEqual([all.code, one.code, group.code, version.code, none.code], [0, 0, 0, 0, 2]);
  for (const { name } of COMMANDS) assert.ok(all.stdout.includes(name), name);
  assert.match(one.stdout, /Examples:[^]*--arg KEY=VALUE[^]*--timeout-request/);
  assert.match(group.stdout, /resources templates list/);
  assert.doesNotMatch(group.stdout, /prompts get/);
  assert.match(version.stdout, /^mcp2postman \d+\.\d+\.\d+\n$/);
  assert.equal(none.stdout, "");
  assert.match(none.stderr, /Commands:/);
});
