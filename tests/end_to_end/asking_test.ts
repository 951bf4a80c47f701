/** Servers that ask back or run tasks, on the official SDKs. */
import assert from "node:assert/strict";
import { askingHandler } from "../support/asking_server.ts";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { everythingHttp, serve } from "../support/servers.ts";
import { directly, generate, lines, type Outcome, requestsIn, underNewman } from "./runs.ts";
import { form } from "../support/fault_server/input_faults.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { TASK_VARIATIONS } from "../support/fault_server/task_faults.ts";
import { recordServer } from "../support/record_server/server.ts";

const STDIO = [
  "--stdio",
  `"${Deno.execPath()}" run -A "${projectPath("tests/support/asking_server.ts")}"`,
];

const passed = ({ findings }: Outcome, tool: string) =>
  findings.filter((it) => it.case.startsWith(tool) && it.verdict === "pass").map(({ check }) =>
    check
  );
const verdictOf = ({ cases }: Outcome, tool: string) =>
  cases.find(({ name }) => name.startsWith(tool))!.verdict;

Deno.test("both runners answer a modern server, and confirm a write only when told to", async () => {
  let wipes = 0;
  await using server = serve(askingHandler(() => wipes++));
  const args = [...server.target, "--allow-tool", "flush_cache"];
  const direct = await directly(args);
  const newman = await underNewman(await generate(args), { folder: ["01 Tools"] });
  for (const outcome of [direct, newman]) {
    assert.deepEqual(lines(outcome.problems), []);
    for (const check of ["call.accepted", "input.declined", "input.capability"]) {
      assert.ok(passed(outcome, "get_greeting").includes(check), check);
    }
    assert.equal(verdictOf(outcome, "get_context"), "pass");
    assert.equal(verdictOf(outcome, "flush_cache"), "skipped");
  }
  assert.equal(wipes, 0);

  const only = [...args, "--include-tool", "flush_cache"];
  const declined = await directly(only);
  assert.deepEqual(declined.problems.map(({ check }) => check), ["run.answered"]);
  assert.ok((await directly([...only, "--answer", "accept"])).green);
  assert.equal(wipes, 1);
});

Deno.test("test answers a legacy server on stdio, with its readers side by side", async () => {
  const outcome = await directly([
    ...STDIO,
    "--protocol-version",
    "legacy",
    "--protocol-versions",
    "none",
  ]);
  assert.deepEqual(lines(outcome.problems), []);
  for (const check of ["call.accepted", "input.declined", "input.undeclared"]) {
    assert.ok(passed(outcome, "get_greeting").includes(check), check);
  }
  assert.equal(verdictOf(outcome, "get_context"), "pass");
});

Deno.test("by hand, a form gets what --answer says, and nothing is made up without it", async () => {
  await using server = serve(askingHandler());
  const call = (...args: string[]) => cli(["tools", "call", ...args, ...server.target]);
  assert.equal(
    (await call("get_greeting", "--answer", '{"name":"Ada"}')).stdout,
    "Hello Ada, party of 4.\n",
  );
  assert.equal((await call("flush_cache", "--answer", "accept")).stdout, "Emptied.\n");
  assert.equal((await call("flush_cache", "--answer", '{"name":"Ada"}')).stdout, "Kept.\n");
  const { roots } = JSON.parse((await call("get_context", "--root", "file:///srv/a")).stdout);
  assert.deepEqual(roots, { roots: [{ uri: "file:///srv/a" }] });

  const unanswered = await cli(["tools", "call", "get_greeting", ...server.target]);
  assert.equal(unanswered.stdout, "Nobody to greet.\n");
  assert.match(unanswered.stderr, /Declined .*Who is there\?.*--answer/);
  const mistyped = await call("get_greeting", "--answer", "acept");
  assert.equal(mistyped.code, 2);
  assert.match(mistyped.stderr, /Did you mean .*accept/);
});

Deno.test("tools that depend on the client are no drift, and only test calls them", async () => {
  await using server = await everythingHttp();
  using files = scratch();
  const chosen = ["echo", "get-roots-list", "trigger-*-request"].flatMap((
    it,
  ) => ["--include-tool", it]);
  const args = [
    ...chosen,
    "--allow-writes",
    "--drift",
    "all",
    "--no-protocol-tests",
    "--no-resources",
    "--no-prompts",
  ];
  const generated = await generate([...server.target, ...args]);
  const snapshot = JSON.parse(generated.snapshot);
  const { lacks } = snapshot.without_capabilities.tools;
  assert.equal(snapshot.tools.length - lacks.length, 13);
  assert.match(generated.stderr, /Only "test" covers.*tool get-roots-list/s);
  assert.ok(!requestsIn(generated.collection).some(({ item }) => item.name.startsWith("trigger")));
  assert.deepEqual(lines((await underNewman(generated)).problems), []);

  const stored = files.write("new.json", snapshot);
  const direct = await directly([...server.target, ...args, "--from-snapshot", stored]);
  assert.deepEqual(lines(direct.problems), []);
  for (
    const tool of ["get-roots-list", "trigger-elicitation-request", "trigger-sampling-request"]
  ) {
    assert.equal(verdictOf(direct, tool), "pass");
  }

  // As release 2.0.0 wrote it.
  const older = files.write("old.json", {
    ...snapshot,
    client_capabilities: undefined,
    without_capabilities: undefined,
    tools: snapshot.tools.filter(({ name }: { name: string }) => !lacks.includes(name)),
  });
  const again = await directly([
    ...server.target,
    ...args.slice(0, 2),
    ...args.slice(7),
    "--from-snapshot",
    older,
  ]);
  assert.deepEqual(lines(again.problems), []);
  for (const newer of [[stored], server.target]) {
    const { code, stdout } = await cli(["diff", older, ...newer, "--drift", "all"]);
    assert.deepEqual([code, stdout], [0, "No changes.\n"]);
  }
});

Deno.test("a delete that asks is confirmed for the run's own records, and leaves none behind", async () => {
  await using records = recordServer({ style: "structured" });
  await using server = serve(async (request) => {
    const body = await request.text();
    const { id, params } = body.includes('"delete_') ? JSON.parse(body) : { id: 0, params: {} };
    const pass = () =>
      fetch(records.url, { method: request.method, headers: request.headers, body });
    const action = params.inputResponses?.sure.action;
    if (!params.name?.startsWith("delete_") || action === "accept") return await pass();
    const mayAsk = !action &&
      params._meta["io.modelcontextprotocol/clientCapabilities"].elicitation;
    const result = mayAsk
      ? { resultType: "input_required", inputRequests: { sure: form({}) } }
      : { resultType: "complete", content: [{ type: "text", text: "Deletion cancelled" }] };
    return Response.json({ jsonrpc: "2.0", id, result });
  });
  const flags = ["--allow-writes", "--no-negative-tests", "--protocol-versions", "none"];
  const outcome = await directly([...server.target, ...flags]);
  assert.deepEqual(lines(outcome.problems), []);
  for (const check of ["call.accepted", "input.declined", "input.capability"]) {
    assert.ok(passed(outcome, "delete_ticket").includes(check), check);
  }
  assert.deepEqual(records.store.rows, records.store.seeded);
});

Deno.test("a write that was declined is not tried again by a client that cannot be asked", async () => {
  let unasked = 0;
  const handler = askingHandler();
  await using server = serve(async (request) => {
    const text = await request.clone().text();
    if (text.includes('"flush_cache"') && !text.includes('"elicitation"')) unasked++;
    return await handler(request);
  });
  const outcome = await directly([...server.target, "--allow-tool", "flush_cache"]);
  assert.equal(verdictOf(outcome, "flush_cache"), "skipped");
  assert.equal(unasked, 0);
});

/** The SDK's server, but `reply` gives the outcome of each request that it wants to. */
function overriding(reply) {
  const handler = askingHandler();
  return serve(async (request) => {
    const { id, method, params } = await request.clone().json().catch(() => ({}));
    const own = await handler(request);
    // The SDK's own tool needs a capability that the reply may do without.
    const isSound = own.ok || (await own.clone().text()).includes("requiredCapabilities");
    const outcome = isSound && reply(params ?? {}, method);
    return outcome ? Response.json({ jsonrpc: "2.0", id, ...outcome }) : own;
  });
}
const asks = (inputRequests) => ({ result: { resultType: "input_required", inputRequests } });
const DONE = { result: { resultType: "complete", content: [{ type: "text", text: "Done." }] } };
const declares = (params, name) => params._meta["io.modelcontextprotocol/clientCapabilities"][name];

Deno.test("a write that does without a model is not repeated by a client that has none", async () => {
  let writes = 0;
  const messages = [{ role: "user", content: { type: "text", text: "Hi" } }];
  await using server = overriding((params) => {
    if (params.name !== "flush_cache") return;
    if (declares(params, "sampling") && !params.inputResponses) {
      return asks({ it: { method: "sampling/createMessage", params: { messages, maxTokens: 5 } } });
    }
    writes++;
    return DONE;
  });
  await directly([...server.target, "--allow-tool", "flush_cache"]);
  assert.equal(writes, 1);
});

Deno.test("nor is such a write repeated because the user gave it a variable", async () => {
  const declared = [];
  const messages = [{ role: "user", content: { type: "text", text: "Hi" } }];
  const inputSchema = { type: "object", properties: { zone: { type: "string" } } };
  await using server = overriding((params, method) => {
    if (method === "tools/list") {
      const tools = [{ name: "flush_cache", inputSchema }];
      return { result: { resultType: "complete", tools, ttlMs: 0, cacheScope: "private" } };
    }
    if (params.name !== "flush_cache") return;
    if (declares(params, "sampling") && !params.inputResponses) {
      return asks({ it: { method: "sampling/createMessage", params: { messages, maxTokens: 5 } } });
    }
    if (params.arguments?.zone?.startsWith?.("north")) {
      declared.push(Boolean(declares(params, "sampling")));
    }
    return DONE;
  });
  using dir = scratch();
  const values = dir.write("values.json", { flush_cache: { zone: "{{zone}}-{{$unique}}" } });
  const given = ["--values", values, "--env-var", "zone=north"];
  await directly([...server.target, "--allow-tool", "flush_cache", ...given]);
  assert.deepEqual([...new Set(declared)], [true]);
});

Deno.test("a crash in a later round is one failure, of declining or of the call", async () => {
  for (const [breaksOn, check] of [[/decline/, "input.declined"], [/./, "call.accepted"]]) {
    await using server = overriding((params) => {
      if (params.name !== "get_greeting" || !declares(params, "elicitation")) return;
      const { first, second } = params.inputResponses ?? {};
      const error = { code: -32603, message: "Could not store name" };
      if (second) return breaksOn.test(second.action) ? { error } : DONE;
      if (!first) return asks({ first: form() });
      return first.content ? asks({ second: form(undefined, { message: "Who else?" }) }) : DONE;
    });
    const { problems } = await directly([...server.target, "--include-tool", "get_greeting"]);
    assert.deepEqual(problems.map((it) => it.check), [check]);
  }
});

Deno.test("a task that may write is not started again, to be cancelled or awaited", async () => {
  const [scenario] = TASK_VARIATIONS;
  for (const era of ["modern", "legacy"] as const) {
    const publish = { ...scenario.publish, "tools.get_media.annotations.readOnlyHint": false };
    await using server = faultServer(era, { ...scenario, publish });
    const only = ["--include-tool", "get_media", "--no-resources", "--no-prompts"];
    const outcome = await directly([...server.target, ...only, "--allow-tool", "get_media"]);
    assert.equal(verdictOf(outcome, "get_media"), "pass");
    // The other call is sent wrongly, plainly or with another Mcp-Name, and is refused.
    assert.equal(server.called.filter((it) => it === "get_media").length, 2);
  }
});

Deno.test("a legacy server that dies without its form fails, and one that insists is stopped", async () => {
  const program = `"${Deno.execPath()}" run -A "${
    projectPath("tests/support/insisting_server.ts")
  }"`;
  const flags = ["--protocol-version", "legacy", "--protocol-versions", "none", "--timeout", "20"];
  for (
    const [how, checks] of [["exits", ["input.declined"]], ["needs", ["input.undeclared"]], [
      "insists",
      [],
    ]]
  ) {
    const { problems } = await directly(["--stdio", `${program} ${how}`, ...flags]);
    assert.deepEqual(problems.map(({ check }) => check), checks, lines(problems).join("\n"));
  }
});
