import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { everythingStdio } from "../support/servers.ts";
import { privateCertificate } from "../transport/certificate.ts";
import { mock } from "./mock.ts";

Deno.test("-H is sent, with {{variables}} from -e, and --env-var overrides them", async () => {
  await using server = mock({ "tools/list": { tools: [] } });
  using folder = scratch();
  const values = Object.entries({ base: server.url, team: "core", stage: "dev" })
    .map(([key, value]) => ({ key, value }));
  const { code, stderr } = await cli([
    ...["tools", "list", "--url", "{{base}}", "--transport", "http"],
    ...["-H", "X-Team:{{team}}", "--header", "X-Stage: {{stage}}"],
    ...["-e", folder.write("e.json", { values }), "--env-var", "stage=live"],
  ]);
  assert.equal(code, 0, stderr);
  const { headers } = server.seen.at(-1)!;
  assert.deepEqual([headers.get("x-team"), headers.get("x-stage")], ["core", "live"]);
});

Deno.test("a stdio server gets only the variables that it is given", async () => {
  const { target } = await everythingStdio();
  const { stdout } = await cli(
    ["tools", "call", "get-env", ...target, "--command-env", "A=x=1", "--env", "PASSED"],
    { env: { PASSED: "on", KEPT: "back" } },
  );
  const { A, PASSED, KEPT, PATH } = JSON.parse(stdout);
  assert.deepEqual([A, PASSED, KEPT, PATH], ["x=1", "on", undefined, Deno.env.get("PATH")]);
});

Deno.test("a private certificate is refused, unless --ca-file or -k is given", async () => {
  await using plain = mock({ "tools/list": { tools: [{ name: "t" }] } });
  const { ca, cert, key } = await privateCertificate();
  await using secure = Deno.serve(
    { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} },
    async (request) => await fetch(plain.url, { method: "POST", body: await request.text() }),
  );
  using folder = scratch();
  const list = ["tools", "list", "--url", `https://127.0.0.1:${secure.addr.port}/mcp`];
  const [refused, trusted, unverified] = await Promise.all(
    [[], ["--ca-file", folder.write("ca.pem", ca)], ["-k"]].map((more) => cli([...list, ...more])),
  );
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /certificate[^]*--ca-file/);
  assert.deepEqual([trusted.stdout, unverified.stdout], ["t()\n", "t()\n"]);

  // The installed command has no right to system information.
  const env = { NODE_EXTRA_CA_CERTS: folder.file("ca.pem") };
  const installed = await cli([...list, "-k"], { env, flags: ["-RWNE", "--allow-run"] });
  assert.equal(installed.stdout, "t()\n", installed.stderr);
});
