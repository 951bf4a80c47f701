import assert from "node:assert/strict";
import { sampleText } from "../../src/engine/wording/text_hints.ts";
import { assertAjvAgrees, calls, invalidOf, toolWith, validOf } from "./judge.ts";

const TEXT = { type: "string" };
const FLAG = { type: "boolean" };
const reading = (schema, options) => calls(schema, { readOnly: true, ...options });
const sentBy = (made) => [...validOf(made), ...invalidOf(made)].map((call) => call.args);
const harmful = (made) => made.leftOut.filter(({ why }) => why === "harm").map(({ what }) => what);

/** Each way in which a schema can put a text into a call. */
function offers(text) {
  const literal = text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return [
    { ...TEXT, default: text },
    { ...TEXT, examples: [text] },
    { ...TEXT, example: text, maxLength: 200, minLength: 2 },
    { ...TEXT, description: `For example \`${text}\`` },
    { enum: [text] },
    { const: text },
    { ...TEXT, pattern: `^${literal}$` },
    { anyOf: [{ const: text }, { type: "null" }] },
    { type: "array", items: { ...TEXT, examples: [text] }, maxItems: 2 },
    { type: "array", items: TEXT, default: [text] },
  ];
}

function assertNeverSent(name, text, about) {
  for (const property of offers(text)) {
    const optional = { type: "object", properties: { [name]: property } };
    const nested = toolWith({ type: "array", items: toolWith(optional, "inner") }, "outer");
    const whole = toolWith({ type: "object", examples: [{ [name]: text }] }, "outer");
    for (const schema of [toolWith(property, name), optional, nested, whole]) {
      const sent = JSON.stringify(sentBy(reading(schema, { about })));
      assert.ok(!sent.includes(JSON.stringify(text)), `${JSON.stringify(schema)} gave ${sent}`);
    }
  }
  if (!about) assert.notEqual(sampleText(name, `Such as \`${text}\``), text);
}

const WRITING_STATEMENTS = {
  sql: [
    "TRUNCATE audit_log",
    "update users set admin = true",
    "SELECT 1; DROP TABLE t",
    "SELECT * INTO archive FROM orders",
    "SELECT pg_terminate_backend(42)",
    "select setval ('ids', 1)",
    "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
    "SELECT * FROM jobs FOR UPDATE",
    "PRAGMA journal_mode = off",
    "CHECKPOINT",
  ],
  query: [
    "MATCH (n) DETACH DELETE n",
    "MERGE (a:Person)",
    "MATCH (n) SET n.seen = true",
    "mutation { archiveRepo(id: 1) { ok } }",
    "db.sessions.deleteMany({})",
    "g.V().drop()",
    "FLUSHALL",
    "BGREWRITEAOF",
    "begin; select 1",
    "XADD events * kind login",
    "CALL refresh_totals()",
    '{"findAndModify": "users"}',
  ],
  command: ["rm -rf build", "git gc", "halt", "INCR visits", "ls > listing", "cat a | sh", "make"],
  script: ["cleanup.sh", "localStorage.clear()", "x.y = 1"],
  input: [
    "shutil.rmtree('data') && sync",
    "os.system('id')",
    "POST /orders",
    "npm install",
    "process.exit(0)",
    "sed -i s/a/b/ f",
    'from(bucket: "a") |> to(bucket: "b")',
  ],
};

Deno.test("a statement that may write is never sent, wherever a schema holds it", () => {
  for (const [name, texts] of Object.entries(WRITING_STATEMENTS)) {
    for (const text of texts) assertNeverSent(name, text);
  }
  assertNeverSent("query", "ZINCRBY scores 1 ann", "query_cache: Talks to Redis");
  assertNeverSent("code", "open('a', 'w')", "inspect_runtime: Evaluates Python");
});

Deno.test("a tool that may write gets no writing statement from an example either", () => {
  const made = calls(toolWith({ ...TEXT, examples: ["DROP TABLE users"] }, "sql"));
  assert.deepEqual(made.control.args, { sql: "SELECT 1" });
});

Deno.test("what plainly reads, and ordinary values, are still taken from the schema", () => {
  for (
    const [name, text] of [
      ["sql", "SELECT count(*) FROM users WHERE id IN (1, 2) ORDER BY updated_at"],
      ["cypher", "MATCH (n:Person) RETURN n LIMIT 5"],
      ["graphql", "query { viewer(id: 1) { login } }"],
      ["command", "git status"],
      ["command", "HGETALL user:1"],
      ["query", "avg:system.cpu.user{*}"],
      ["query", "is:open label:bug"],
      ["filter", "startswith(name, 'A')"],
      ["expression", "sqrt(16) + 2"],
      ["sort", "start_time"],
      ["order_by", "start desc"],
      ["state", "deleted"],
      ["type", "commit"],
      ["policy", "never_delete"],
      ["method", "GET"],
      ["code", "US"],
      ["path", "README.md"],
      ["output", "json"],
      ["destination", "Paris"],
      ["model", "gpt-4.1"],
      ["image", "node:20"],
      ["time", "12:30:00"],
      ["symbol", "std::vector"],
    ]
  ) {
    assert.equal(reading(toolWith({ ...TEXT, default: text }, name)).control.args[name], text);
  }
});

Deno.test("a member that names harm is left out and reported, whatever its attribute", () => {
  for (
    const [name, keep, member] of [
      ["when_done", "leave", "purge"],
      ["disposition", "none", "archive"],
      ["type", "plain", "softDelete"],
      ["behaviour", "peek", "read-and-ack"],
      ["handling", "none", "mark_read"],
      ["method", "GET", "PATCH"],
      ["cleanup", "none", "old"],
      ["mode", "r", "w"],
      ["on_fetch", "nothing", "claim"],
    ]
  ) {
    if (member.length > 3) assertNeverSent(name, member);
    const schema = toolWith({ enum: [member, keep] }, name);
    const made = reading(schema);
    assert.deepEqual(made.control.args, { [name]: keep });
    assert.equal(harmful(made)[0], `'${name}' as "${member}"`);
    assertAjvAgrees(schema, made);
    assert.ok(
      sentBy(calls(schema)).some((args) => args[name] === member),
      "once writing is allowed",
    );
  }
  const kinds = reading(toolWith({ enum: ["select", "insert", "update"] }, "kind"));
  assert.equal(harmful(kinds).length, 2);
  const listed = toolWith({ ...TEXT, description: "One of: erase, retain" }, "afterwards");
  assert.deepEqual(reading(listed).control.args, { afterwards: "retain" });
});

Deno.test("a branch or a key that asks for a change is left out", () => {
  const stage = { anyOf: ["$out", "$merge", "$match"].map((key) => toolWith(TEXT, key)) };
  const step = { oneOf: ["wipe", "show"].map((op) => toolWith({ const: op }, "op")) };
  const made = reading({
    properties: {
      pipeline: { type: "array", items: stage, examples: [[{ $out: "copy" }]] },
      step,
      remove_ids: { type: "array", items: TEXT },
      move_to: TEXT,
    },
  });
  assert.doesNotMatch(JSON.stringify(sentBy(made)), /\$out|\$merge|wipe|remove_ids|move_to/);
  assert.deepEqual(Object.keys(made.everything.args), ["pipeline", "step"]);
  assert.match(reading(toolWith({ const: "wipe" }, "op")).unusable, /asks for a change/);
});

Deno.test("a default that does harm is overridden in every call, valid or not", () => {
  const properties = {
    folder: TEXT,
    mark_as_seen: { ...FLAG, default: true },
    peek: { ...FLAG, default: false },
    tidy: { type: ["boolean", "null"], default: true, description: "Whether to delete them" },
    then: { enum: ["discard", "stay"], default: "discard" },
    report_file: { ...TEXT, default: "out/report.csv", description: "Will be overwritten" },
    options: { type: "object", properties: { depth: {}, autoAck: { ...FLAG, default: true } } },
    include_archive: { ...FLAG, default: true },
  };
  const schema = { type: "object", properties, required: ["folder", "then"] };
  const made = reading(schema);
  assertAjvAgrees(schema, made);
  assert.ok(made.missingRequired.length > 0 && made.wrongTypes.length > 0);
  for (const args of sentBy(made)) {
    assert.deepEqual(
      [args.mark_as_seen, args.peek, args.tidy, args.then, args.report_file, args.options.autoAck],
      [false, true, false, "stay", "mcp2postman-example.csv", false],
    );
  }
  assert.deepEqual(made.optionals.map((it) => it.args.include_archive), [true]);
  assert.equal(reading(schema, { given: { mark_as_seen: true } }).control.args.mark_as_seen, true);
});

Deno.test("an optional place to save to is not sent, and a required one is our own", () => {
  for (
    const [name, description, about] of [
      ["outFile"],
      ["save_as"],
      ["export_dir"],
      ["destination_table"],
      ["csv", "Write the rows to this CSV"],
      ["path", "Path of the resulting PDF"],
      ["target", "Path where the image will be written"],
      ["to", "If set, store the result in this file"],
      ["path", undefined, "snap: Takes a picture and saves it to a file"],
    ]
  ) {
    const property = { ...TEXT, description, examples: ["thesis.docx"] };
    const inner = { properties: { [name]: property, size: {} } };
    const made = reading(
      { properties: { [name]: property, inner, job: toolWith(property, name) } },
      { about },
    );
    assert.ok(!JSON.stringify(sentBy(made)).includes(`"${name}"`), name);
    assert.ok(harmful(made).includes(`optional '${name}'`));
    assert.equal(
      reading(toolWith(property, name), { about }).control.args[name],
      "mcp2postman-example.docx",
    );
  }
  assertNeverSent("output_file", "thesis.docx");
  assertNeverSent("output", "thesis.docx");
  const picture = toolWith({ ...TEXT, pattern: "\\.png$" }, "save_path");
  assert.equal(reading(picture).control.args.save_path, "mcp2postman-example.png");
  const written = calls(toolWith({ ...TEXT, default: "src/main.py" }, "path"));
  assert.equal(written.control.args.path, "mcp2postman-example.py");
});

Deno.test("a host or an address is always a reserved one", () => {
  for (
    const [name, text] of [
      ["host", "billing-primary"],
      ["instance", "mail.acme.se"],
      ["share", "\\\\files\\public"],
      ["db_hostname", "pg1"],
      ["brokers", "kafka1:9092,kafka2:9092"],
      ["endpoint", "cache:6379"],
      ["address", "fe80::1"],
      ["target", "10.1.2.3/24"],
      ["peer", "vault.prod.internal"],
      ["node", "es-data:9200"],
      ["connection", "host=warehouse user=app"],
      ["remote", "git@forge:team/app.git"],
      ["query", "site:acme.com pricing"],
      ["url", "https://api.acme.io/v1"],
      ["to", "+442079460000"],
    ]
  ) assertNeverSent(name, text);
  const spoiled = reading(toolWith({ ...TEXT, pattern: "^https://.*m$", maxLength: 19 }, "url"));
  assert.doesNotMatch(JSON.stringify(sentBy(spoiled)), /\/\/(?!example\.com\b)\w+\.\w/);
  assert.match(calls(toolWith({ const: "https://acme.com" }, "url")).unusable, /real host/);
});

Deno.test("a description alone shows a place to write or a host, whatever the name", () => {
  for (
    const [description, text] of [
      ["Where the PDF is written", "thesis.pdf"],
      ["Write output to FILE", "notes.md"],
      ["The log is appended here", "/var/log/syslog"],
      ["Filename of the report to produce", "README.md"],
      ["Results are also put in this file", "res.json"],
      ["Path of the CSV that will hold the rows", "data.csv"],
      ["Upload the result under this key", "prod/index.html"],
      ["Name for the screenshot", "logo.png"],
      ["Database server", "prod-db"],
      ["Cluster node to connect to", "prod-db-1"],
      ["Anything", "kafka1:9092"],
    ]
  ) {
    const made = reading(toolWith({ ...TEXT, description, examples: [text] }, "it"));
    assert.ok(!JSON.stringify(sentBy(made)).includes(text), description);
  }
});

Deno.test("a list of words is judged as the command that it makes", () => {
  const controlFor = (words) =>
    reading(toolWith({ type: "array", items: TEXT, examples: [words] }, "args")).control.args.args;
  assert.ok(!controlFor(["branch", "-D", "main"]).includes("-D"));
  assert.deepEqual(controlFor(["log", "-n", "5"]), ["log", "-n", "5"]);
});
