import assert from "node:assert/strict";
import { snapshotFrom } from "../../src/client/snapshot_shape.ts";
import { type NewmanRun, runNewman } from "../support/newman.ts";
import { CLIENT, protectedServer } from "./protected_server.ts";

type Server = ReturnType<typeof protectedServer>;

const AS_CLIENT = ["--client-id", CLIENT.id];
const REPORTS = ["--report-junit", "junit.xml", "--report-html", "report.html"];
const FILES = ["-o", "c.json", "--environment-out", "e.json", "--snapshot-out", "s.json"];

function newmanOn({ home }: Server, variables: Record<string, string>) {
  return runNewman(home.file("c.json"), { environment: home.file("e.json"), variables });
}

function withStatus({ requests }: NewmanRun, wanted: string) {
  return requests.flatMap(({ assertions }) => assertions).filter(({ status }) => status === wanted);
}

function filesIn(folder: string): string[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(`${folder}/${name}`) : [`${folder}/${name}`]
  );
}

for (const [era, method] of [["modern", "basic"], ["legacy", "post"]] as const) {
  Deno.test(`a protected ${era} server is green under newman and test while tokens expire`, async () => {
    await using server = protectedServer({ era, method, uses: 20 });
    const tokensSinceLastAsked = () => server.seen.grants.splice(0).length;
    const generated = await server.run("generate", ...FILES, ...AS_CLIENT, "--debug");
    assert.equal(generated.code, 0, generated.stderr);
    tokensSinceLastAsked();

    const run = await newmanOn(server, {
      oauthClientId: CLIENT.id,
      oauthClientSecret: CLIENT.secret,
    });
    assert.deepEqual(withStatus(run, "failed"), []);
    assert.ok(run.green);
    assert.ok(tokensSinceLastAsked() > 1);
    const passed = withStatus(run, "passed").map(({ name }) => name).join("\n");
    assert.match(passed, /without a token is refused[^]*bad token is refused/);

    const tested = await server.run("test", ...REPORTS, ...AS_CLIENT, "--json", "--debug");
    assert.equal(tested.code, 0, tested.stdout);
    assert.ok(tokensSinceLastAsked() > 1);

    const files = filesIn(server.home.path);
    assert.ok(files.length >= 5);
    for (const file of files) server.assertNoSecretIn(Deno.readTextFileSync(file), file);
    server.assertNoSecretIn(JSON.stringify([generated, run, tested]));
  });
}

Deno.test("a person's test run refreshes as it goes, and a token echoed back stays hidden", async () => {
  await using server = protectedServer({ uses: 20 });
  await server.signIn();
  assert.equal((await server.run("test")).code, 0);
  assert.ok(server.grantTypes().includes("refresh_token"));

  server.behaviour.atResource = ({ headers }) =>
    headers.get("mcp-name") === "greet"
      ? new Response(`Not for ${headers.get("authorization")}`, { status: 401 })
      : undefined;
  const { code, stdout, stderr } = await server.run("test", ...REPORTS);
  assert.equal(code, 1, "a refusal of one tool is a verdict, not the end of the run");
  assert.match(stdout, /auth\.accepted/);
  const reports = server.home.read("junit.xml") + server.home.read("report.html");
  server.assertNoSecretIn(stdout + stderr + reports);
});

Deno.test("a server that lists openly gets a collection with a token, and no false alarm", async () => {
  await using server = protectedServer({ era: "modern" });
  server.behaviour.atResource = (request) =>
    /\/list|discover/.test(request.headers.get("mcp-method") ?? "")
      ? server.unguarded(request)
      : undefined;
  assert.equal((await server.run("generate", ...FILES, ...AS_CLIENT)).code, 0);
  assert.equal(server.home.json("s.json").protection.open_listing, true);
  const stored = server.home.json("s.json");
  assert.deepEqual(snapshotFrom(stored, "s.json").protection, stored.protection);
  const run = await newmanOn(server, {
    oauthClientId: CLIENT.id,
    oauthClientSecret: CLIENT.secret,
  });
  assert.deepEqual(withStatus(run, "failed"), []);
  assert.ok(run.green);
});

Deno.test("a server that refuses every call does not cost a token for each", async () => {
  await using server = protectedServer({
    atResource: ({ headers }) =>
      headers.get("mcp-method") === "tools/call" ? new Response(null, { status: 401 }) : undefined,
  });
  assert.equal((await server.run("test", ...AS_CLIENT)).code, 3);
  // A token that served a listing is worth replacing, so the protocol's own calls cost a few.
  assert.ok(server.seen.grants.length <= 8, `${server.seen.grants.length} tokens`);
});

Deno.test("a server that takes any token fails the check for it", async () => {
  await using server = protectedServer();
  server.behaviour.atResource = (request) =>
    request.headers.has("authorization") ? server.unguarded(request) : undefined;
  const { code, stdout } = await server.run("test", "-H", "Authorization: Bearer anything");
  assert.equal(code, 1);
  assert.deepEqual([...new Set(stdout.match(/auth\.[\w-]+/g))], ["auth.bad-token"]);
  assert.match(stdout, / 1 failed/);
});

Deno.test("a server that checks the token of everything but a call fails the check for it", async () => {
  await using server = protectedServer();
  server.behaviour.atResource = (request) =>
    request.headers.get("mcp-method") === "tools/call" ? server.unguarded(request) : undefined;
  const { code, stdout } = await server.run("test", ...AS_CLIENT);
  assert.equal(code, 1);
  assert.match(stdout, /tools\/call with a bad token[^]*auth\.bad-token[^]* 1 failed/);
});

Deno.test("a collection with a wrong secret or none is red, and asks for few tokens", async () => {
  await using server = protectedServer();
  await server.run("generate", ...FILES, ...AS_CLIENT);
  server.seen.authority.length = 0;
  const wrong = await newmanOn(server, { oauthClientId: CLIENT.id, oauthClientSecret: "mistyped" });
  assert.match(withStatus(wrong, "failed")[0].message!, /oauthClientSecret/);
  assert.ok(server.seen.authority.length <= 2, `${server.seen.authority.length} token requests`);
  assert.ok(!(await newmanOn(server, {})).green);
});
