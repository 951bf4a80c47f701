import assert from "node:assert/strict";
import { cli, scratch, spawnCli } from "../support/cli.ts";
import { event, eventStream } from "../transport/targets.ts";
import { answerLegacy } from "./catalog.ts";
import { catalogOf, httpServer, runTest, stdioTarget, TOOLS_ONLY } from "./servers.ts";

const limited = (wait) =>
  new Response("slow down", { status: 429, headers: { "Retry-After": wait } });
const checksFailed = (run) =>
  run.cases.flatMap((it) => it.findings).filter((it) => it.verdict === "fail").map((it) =>
    it.check
  );

/** An answer whose connection breaks after the headers. */
function cutOff() {
  const body = new ReadableStream({ pull: (controller) => controller.close() });
  return new Response(body, {
    headers: { "Content-Type": "application/json", "Content-Length": "9" },
  });
}

Deno.test("a call that kills a stdio server fails alone, and quotes its last words", async () => {
  using dir = scratch();
  const run = await runTest(...TOOLS_ONLY, ...stdioTarget(dir.path, "a", "b_crash", "c", "d", "e"));
  assert.equal(run.code, 1);
  assert.deepEqual(run.having("fail"), ["b_crash - valid, all attributes"]);
  assert.deepEqual(run.having("warning"), []);
  assert.equal(run.having("pass").filter((name) => /^[acde] - /.test(name)).length, 12);
  assert.match(run.stdout, /out of cheese/);
});

Deno.test("a call that may write is not sent again when it kills the server", async () => {
  using dir = scratch();
  const run = await runTest(
    ...TOOLS_ONLY,
    "--allow-writes",
    ...stdioTarget(dir.path, "a", "write_crash", "c"),
  );
  assert.deepEqual(run.having("fail"), ["write_crash - valid, all attributes"]);
  assert.equal(dir.read("log").match(/call write_crash/g).length, 1);
});

Deno.test("a call that may write is not sent again when its stream cannot be resumed", async () => {
  await using server = httpServer(catalogOf("write"), ({ name, params, headers }, answer) => {
    if (headers.has("last-event-id")) {
      return new Response(null, { status: 307, headers: { location: "http://[" } });
    }
    const valid = name === "write" && typeof params.arguments.id === "string";
    return valid ? eventStream("id: 1\nretry: 0\ndata:\n\n").end() : answer();
  });
  const only = ["--allow-writes", "--case", "write - valid, all attributes"];
  const run = await runTest(...server.target, ...only);
  assert.deepEqual(checksFailed(run), ["transport.answer"]);
  assert.equal(server.seen.filter((name) => name === "write").length, 1);
});

Deno.test("a call that hangs fails alone, and the run goes on", async () => {
  const over = Promise.withResolvers();
  await using server = httpServer(catalogOf("a", "b"), async ({ name, params }, answer) => {
    if (name === "a" && typeof params.arguments.id === "string") await over.promise;
    return answer();
  }, "modern");
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--timeout=2", "--concurrency=1")
    .finally(over.resolve);
  assert.deepEqual(run.having("fail"), ["a - valid, all attributes"]);
  assert.deepEqual(checksFailed(run), ["transport.answer"]);
  assert.ok(run.having("pass").includes("b - valid, all attributes"));
});

Deno.test("a call that is dropped only in company is a warning", async () => {
  const company = Promise.withResolvers();
  let dropped = false;
  await using server = httpServer(catalogOf("a", "b"), async ({ name }, answer) => {
    if (name === "b") company.resolve();
    if (name !== "a" || dropped) return answer();
    dropped = true;
    await company.promise;
    return cutOff();
  });
  const run = await runTest(...server.target, ...TOOLS_ONLY);
  assert.equal(run.code, 0);
  assert.deepEqual(run.having("warning"), ["a - valid, all attributes"]);
});

Deno.test("a server that is gone for good stops the run, and no baseline makes that green", async () => {
  using dir = scratch();
  let gone = false;
  const names = Array.from({ length: 20 }, (_, n) => `t${n}`);
  await using server = httpServer(catalogOf(...names), ({ name }, answer) => {
    gone ||= name === "t1";
    return gone ? cutOff() : answer();
  });
  const baseline = ["--baseline", dir.file("known.json"), "--update-baseline"];
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--concurrency=1", ...baseline);
  assert.equal(run.code, 1);
  assert.deepEqual(run.having("fail"), ["t1 - valid, all attributes"]);
  assert.equal(run.summary.skipped, 19 * 3);
  assert.match(run.problems[0], /did not come back/);
  assert.ok(!server.seen.includes("t2"));
  assert.throws(() => dir.read("known.json"), Deno.errors.NotFound);
});

Deno.test("a 429 is waited out before anything is sent again", async () => {
  let reopensAt;
  let early = 0;
  await using server = httpServer(catalogOf("a", "b"), ({ method }, answer) => {
    if (method !== "tools/call") return answer();
    if (reopensAt === undefined) {
      reopensAt = Date.now() + 1000;
      return limited("1");
    }
    if (Date.now() < reopensAt) early++;
    return answer();
  });
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--concurrency=1");
  assert.deepEqual([run.code, run.summary.skipped, early], [0, 0, 0]);
});

Deno.test("a 429 is waited out on connecting and listing too, if that fits the timeout", async () => {
  for (const [wait, code] of [["0", 0], ["50", 1]]) {
    let requests = 0;
    const everyOther = (_, answer) => requests++ % 2 === 0 ? limited(wait) : answer();
    await using server = httpServer(catalogOf("a"), everyOther, "modern");
    const flags = ["--no-protocol-tests", "--timeout=40", "--protocol-version=2026-07-28"];
    assert.equal((await cli(["test", ...server.target, ...flags])).code, code);
  }
});

Deno.test("on HTTP+SSE a 429 is waited out, and a 403 is shown as one", async () => {
  const catalog = catalogOf("a", "b");
  let [stream, calls] = [undefined, 0];
  const sse = (message) => {
    const { name, id } = message;
    if (name === "GET") return (stream = eventStream("event: endpoint\ndata: /mcp\n\n")).response;
    if (!stream) return new Response(null, { status: 405 });
    if (name === "a" && calls++ === 0) return limited("0");
    if (name === "b") return new Response("scope b is missing", { status: 403 });
    if (id !== undefined) stream.write(event(answerLegacy(catalog, message)));
    return new Response(null, { status: 202 });
  };
  await using server = httpServer(catalog, sse);
  const run = await runTest(...server.target, ...TOOLS_ONLY);
  assert.deepEqual(run.having("fail"), ["b - valid, all attributes"]);
  assert.match(run.stdout, /"actual":"HTTP 403","server":"scope b is missing"/);
});

Deno.test("endless 429s cost a bounded number of retries, and pass nothing", async () => {
  await using server = httpServer(
    catalogOf("a", "b"),
    ({ method }, answer) => method === "tools/call" ? limited("0") : answer(),
  );
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--concurrency=1");
  assert.equal(run.code, 1);
  assert.deepEqual(run.having("pass").filter((name) => name.includes(" - ")), []);
  assert.equal(server.seen.filter((name) => name.length === 1).length, 6 + 5);
});

Deno.test("a Retry-After past the limit stops the run", async () => {
  await using server = httpServer(
    catalogOf("a", "b"),
    ({ method }, answer) => method === "tools/call" ? limited("3600") : answer(),
  );
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--concurrency=1");
  assert.equal(run.code, 1);
  assert.match(run.problems[0], /Retry-After: 3600/);
  assert.deepEqual(server.seen.filter((name) => name.length === 1), ["a"]);
});

Deno.test("credentials refused for every call are exit 3, and for one tool exit 1", async () => {
  for (const [refused, code] of [["ab", 3], ["a", 1]]) {
    await using server = httpServer(
      catalogOf("a", "b"),
      ({ name }, answer) => refused.includes(name) ? new Response(null, { status: 403 }) : answer(),
    );
    const run = await runTest(...server.target, ...TOOLS_ONLY);
    assert.deepEqual([run.code, /Pass a token/.test(run.problems)], [code, code === 3]);
  }
});

Deno.test("a run whose cases are all skipped is not green", async () => {
  await using server = httpServer(catalogOf("a", "write"));
  const run = await runTest(...server.target, "--case", "write - valid, all attributes");
  assert.deepEqual([run.code, run.ok, run.summary.failed], [1, false, 0]);
  assert.match(run.problems[0], /Nothing was tested/);
});

Deno.test("stray stdout is one failure, which a baseline knows in whichever case meets it", async () => {
  using dir = scratch();
  const target = stdioTarget(dir.path, "a_chatter", "b_chatter");
  const baseline = ["--baseline", dir.file("known.json"), ...TOOLS_ONLY];
  const first = await runTest(...baseline, "--update-baseline", "--concurrency=1", ...target);
  assert.deepEqual(checksFailed(first), ["transport.stdout"]);
  assert.match(first.stdout, /working on it/);
  dir.write("known.json", dir.read("known.json").replace("a_chatter", "b_chatter"));
  const second = await runTest(...baseline, "--concurrency=1", ...target);
  assert.deepEqual([second.code, second.baseline.passing], [0, []]);
});

Deno.test("a server that answers twice is one failure, and no other case is blamed", async () => {
  using dir = scratch();
  for (const concurrency of ["--concurrency=1", "--concurrency=4"]) {
    const run = await runTest(
      ...TOOLS_ONLY,
      concurrency,
      ...stdioTarget(dir.path, "a_stutter", "b_stutter", "c"),
    );
    assert.deepEqual(checksFailed(run), ["transport.stdout"]);
    assert.match(run.stdout, /a request twice/);
    assert.deepEqual(run.having("skipped"), []);
  }
});

Deno.test("replies without ids on stdio are one fault, and no call waits for its timeout", async () => {
  using dir = scratch();
  const run = await runTest(...TOOLS_ONLY, ...stdioTarget(dir.path, "a", "b", "forgetful"));
  assert.deepEqual(checksFailed(run), ["rpc.id"]);
  assert.doesNotMatch(run.stdout, /transport\.answer/);
});

Deno.test(
  "Ctrl+C is exit 5 and leaves no process",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using dir = scratch();
    dir.write("log", "");
    const child = spawnCli(["test", ...stdioTarget(dir.path, "a_hang", "b_hang")]);
    while (!dir.read("log").includes("call b_hang")) {
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    child.kill("SIGINT");
    await child.stdin.close();
    assert.equal((await child.output()).code, 5);
    for (const [, pid] of dir.read("log").matchAll(/start (\d+)/g)) {
      assert.throws(() => Deno.kill(Number(pid), 0), Deno.errors.NotFound);
    }
  },
);

Deno.test("a stdio server that dies just after a reply is red, though every call is then answered", async () => {
  using dir = scratch();
  const run = await runTest(...TOOLS_ONLY, ...stdioTarget(dir.path, "a", "b_afterwards", "c", "d"));
  assert.equal(run.code, 1);
  assert.deepEqual(checksFailed(run), ["transport.answer"]);
  assert.match(run.stdout, /exited with status 7/);
});

Deno.test("a listing that changes within a run only warns, unless it breaks or was stored", async () => {
  using dir = scratch();
  const catalog = catalogOf("a");
  const { inputSchema } = catalog.tools[0].definition;
  let listings = 0;
  let change = () => inputSchema.properties.id.default = `at ${listings}`;
  await using server = httpServer(catalog, ({ method }, answer) => {
    if (method === "tools/list") change(++listings);
    return answer();
  });
  const run = (...flags) => runTest(...server.target, ...TOOLS_ONLY, ...flags);
  const live = await run("--snapshot-out", dir.file("s.json"));
  assert.deepEqual([live.code, live.having("warning")], [0, ["tools/list"]]);
  assert.deepEqual(checksFailed(await run("--from-snapshot", dir.file("s.json"))), ["drift.tools"]);
  change = () => inputSchema.properties.id.maxLength = 100 - listings;
  assert.deepEqual(checksFailed(await run("--no-constraint-tests")), ["drift.tools"]);
});

Deno.test("a refused enum member fails, though it reads like a rate limit", async () => {
  const catalog = catalogOf("a");
  const [tool] = catalog.tools;
  tool.definition.inputSchema.properties.state = { enum: ["open", "throttled"] };
  tool.call = ({ state }) => ({
    content: [{ type: "text", text: `State: "${state}"` }],
    isError: state === "throttled",
  });
  await using server = httpServer(catalog);
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--no-negative-tests");
  assert.deepEqual(checksFailed(run), ["call.accepted"]);
});
