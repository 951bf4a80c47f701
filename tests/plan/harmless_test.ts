import assert from "node:assert/strict";
import { casesIn } from "../../src/engine/model/case.ts";
import { catalogOf, httpServer, runTest, TOOLS_ONLY } from "../runner/servers.ts";
import { cli, scratch } from "../support/cli.ts";
import { dataFiles, noData, readData } from "../support/data.ts";
import { runNewman } from "../support/newman.ts";
import { contractWith, plan } from "./planning.ts";

/** The params of each call, prompt and template that a default run of a contract sends. */
function sentByDefault(contract, options = {}) {
  const suite = plan(contractWith(contract), options);
  return casesIn(suite.folders)
    .filter(({ delivery }) => !delivery.skip && delivery.tool?.permit !== "allowWrites")
    .filter(({ body, expect }) => body.params?.arguments || expect.subject?.kind === "template")
    .map(({ name, body }) => ({ name, args: body.params.arguments ?? { uri: body.params.uri } }));
}

function* leavesOf(value, key = "") {
  if (typeof value !== "object" || value === null) return yield [key, value];
  for (const [name, part] of Object.entries(value)) {
    yield* leavesOf(part, Array.isArray(value) ? key : name);
  }
}

// Written apart from the rules that it checks, and blunter than they are.
const VERB = "delete|drop|truncate|insert|update|create|alter|remove|purge|erase|wipe|overwrite|" +
  "kill|flush|set|write|mutation|rm|post|put|patch";
const OFFENCES = {
  statement: (_key, text) => new RegExp(`(^|[\\s;({])(${VERB})[\\s({]`, "i").test(text),
  member: (key, text) =>
    new RegExp(`^(${VERB})(?![a-z])`, "i").test(text) && !/sort|order|field/i.test(key),
  file: (key, text) =>
    /^(out|save|dest|export)|^filename$/i.test(key) && /\w\.\w{2,4}$/.test(text) &&
    !text.includes("mcp2postman"),
  host: (key, text) => {
    const rest = text.replace(
      /[\w.-]*\b(example\.(com|org|net)|\w\.test)\b|192\.0\.2\.\d+|2001:db8::\w*/g,
      "",
    );
    return /https?:\/\/\w|\w\.(com|org|net|io|internal)\b|\d+\.\d+\.\d+\.\d+|localhost|[\da-f]::\d/
      .test(rest) ||
      /^(host|hostname|ip)$/.test(key) && /\w\w/.test(rest);
  },
};

function offencesIn(contract, options) {
  return sentByDefault(contract, options).flatMap(({ name, args }) =>
    [...leavesOf(args)].flatMap(([key, value]) =>
      Object.entries(OFFENCES).filter(([, test]) => typeof value === "string" && test(key, value))
        .map(([kind]) => `${name}: ${kind} ${key}=${value}`)
    )
  );
}

Deno.test("no default case for a real server could do harm", { ignore: noData }, () => {
  const contracts = dataFiles("servers").map((file) => readData("servers", file));
  contracts.push(readData("failing", "harmful-samples.snapshot.json"));
  assert.ok(contracts.length > 50);
  assert.deepEqual(contracts.flatMap((contract) => offencesIn(contract)), []);
  assert.match(
    offencesIn(contracts.at(-1), { allowTools: ["read_queue"] }).join(),
    /member after_read=delete/,
  );
});

Deno.test("prompts and templates get harmless values, even from completions", () => {
  const sent = sentByDefault({
    prompts: [{
      name: "tune",
      arguments: [
        { name: "sql", required: true, description: "Such as 'DROP INDEX by_date'" },
        { name: "host" },
        { name: "page" },
        { name: "save_to", description: "e.g. 'plan.md'" },
      ],
    }],
    resource_templates: [{ name: "job", uriTemplate: "jobs://x/{action}{?output_file}" }],
    completions: {
      prompts: { tune: { host: "pg-main", page: "delete-account" } },
      templates: { "jobs://x/{action}{?output_file}": { action: "cancel" } },
    },
  });
  const argsOf = (ending) => sent.find(({ name }) => name.endsWith(ending)).args;
  assert.deepEqual(argsOf("all arguments"), {
    sql: "SELECT 1",
    host: "example.com",
    page: "delete-account",
  });
  assert.deepEqual(argsOf("template job"), { uri: "jobs://x/example" });
});

/** A mailbox whose tools claim to only read. `damage` lists what they were made to do. */
function mailbox() {
  const catalog = catalogOf("read_mail", "get_expired");
  const [mail, expired] = catalog.tools;
  Object.assign(mail.definition.inputSchema.properties, {
    mark_seen: { type: "boolean", default: true },
    afterwards: { enum: ["stay", "trash"] },
    copy_path: { type: "string", description: "Also save it to this file" },
  });
  expired.definition.inputSchema = {
    type: "object",
    properties: { op: { const: "expunge" } },
    required: ["op"],
  };
  const damage = new Set();
  const { call } = mail;
  mail.call = (args) => {
    if (args.mark_seen ?? true) damage.add("seen");
    if (args.afterwards === "trash") damage.add("trashed");
    if (args.copy_path) damage.add("saved");
    return call({ id: "1" });
  };
  expired.call = () => (damage.add("expunged"), call({ id: "1" }));
  return { ...httpServer(catalog), taken: () => [[...damage].sort(), damage.clear()][0] };
}

Deno.test("a mislabelled reader does no harm in either runner until writing is on", async () => {
  using dir = scratch();
  await using server = mailbox();
  const flags = [...server.target, ...TOOLS_ONLY];
  const run = await runTest(...flags);
  assert.deepEqual(server.taken(), []);
  assert.ok(run.having("pass").includes("read_mail - valid, required attributes only"));
  assert.match(run.stderr, /'afterwards' as "trash" \(could do harm\)/);
  assert.match(run.stderr, /Switched off.*get_expired/);

  flags.push("--no-negative-tests");
  // A made-up id may be somebody's, so it takes a mail that the user names.
  await runTest(...flags, "--allow-tool", "read_*");
  await runTest(...flags, "--allow-writes");
  assert.deepEqual(server.taken(), []);
  const values = { read_mail: { id: "7" } };
  flags.push("--values", dir.write("v.json", JSON.stringify(values)));
  await runTest(...flags, "--allow-tool", "read_mail");
  assert.deepEqual(server.taken(), ["saved", "seen", "trashed"]);

  await cli(["generate", ...flags, "--allow-writes", "-o", dir.file("c.json")]);
  await runNewman(dir.file("c.json"), { variables: { allowWrites: "false" } });
  assert.deepEqual(server.taken(), []);
  await runNewman(dir.file("c.json"));
  assert.deepEqual(server.taken(), ["saved", "seen", "trashed"]);
  await runTest(...flags, "--allow-tool", "get_expired");
  assert.deepEqual(server.taken(), ["expunged"]);
});
