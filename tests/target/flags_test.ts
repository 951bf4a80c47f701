import assert from "node:assert/strict";
import { shownCommand } from "../../src/target/command.ts";
import { scratch } from "../support/cli.ts";
import { exported, refusal, resolved } from "./helpers.ts";

const URL_FLAGS = ["--url", "http://localhost:3000/mcp"];

Deno.test("a command needs exactly one target", async () => {
  await refusal([], /No server was named/);
  await refusal([...URL_FLAGS, "--stdio", "a"], /there are --url and --stdio/);
  await refusal([...URL_FLAGS, "--", "a"], /--url and a command after --/);
  await refusal([...URL_FLAGS, "--server", "a"], /Add --config/);
  await refusal(["--allow-stdio", "--"], /command is empty/);
});

Deno.test("--command and -- need consent, and --stdio does not", async () => {
  await refusal(["--command", "node a.js"], /--allow-stdio/, "refused");
  await refusal(["--", "node", "a.js"], /--allow-stdio/, "refused");
  for (
    const flags of [
      ["--stdio", "node 'a b.js'"],
      ["--allow-stdio", "--command", 'node "a b.js"'],
      ["--allow-stdio", "--", "node", "a b.js"],
    ]
  ) {
    const { kind, command, args } = await resolved(...flags);
    assert.deepEqual([kind, command, args], ["stdio", "node", ["a b.js"]]);
  }
});

Deno.test("--transport checks the kind of target", async () => {
  assert.equal((await resolved(...URL_FLAGS, "--transport", "http")).kind, "http");
  await refusal([...URL_FLAGS, "--transport", "stdio"], /but the target uses http/);
  await refusal(["--command", "a", "--transport", "http"], /but the target uses stdio/);
});

Deno.test("the two timeouts are one setting, 60 s by default", async () => {
  const limitOf = async (...flags) => (await resolved(...URL_FLAGS, ...flags)).timeoutMs;
  assert.equal(await limitOf(), 60_000);
  assert.equal(await limitOf("--timeout", "1.5"), 1500);
  assert.equal(await limitOf("--timeout", "0.0001"), 1);
  assert.equal(await limitOf("--timeout-request", "0"), 0);
  await refusal([...URL_FLAGS, "--timeout", "1", "--timeout-request", "1"], /the same limit/);
});

Deno.test("the last header of a name wins, whatever its case, also over the URL's credentials", async () => {
  const url = ["--url", "http://user:hunter2@localhost/mcp"];
  assert.deepEqual((await resolved(...url)).headers, { Authorization: "Basic dXNlcjpodW50ZXIy" });
  const { headers } = await resolved(...url, "-H", "authorization:a", "-H", "AUTHORIZATION: b: c ");
  assert.deepEqual(headers, { AUTHORIZATION: "b: c" });
});

Deno.test("bad input is refused without showing the value", async () => {
  for (
    const [flags, pattern] of [
      [[...URL_FLAGS, "-H", "Bearer hunter2"], /has no colon/],
      [[...URL_FLAGS, "-H", "Key hunter2: x"], /name is empty or has a forbidden character/],
      [
        [...URL_FLAGS, "-H", "Key: hunter2\r\nEvil: 1"],
        /Key has a control character at position 8/,
      ],
      [[...URL_FLAGS, "-H", "Key: hunter2…"], /outside Latin-1/],
      [[...URL_FLAGS, "--env-var", "hunter2"], /--env-var NAME=VALUE/],
      [["--url", "localhost:3000/mcp?key=hunter2"], /does not start with http/],
      [["--url", "file:///hunter2"], /does not start with http/],
      [["--url", "http://user:hunter2/x@localhost/"], /malformed/],
      [["--stdio", "KEY=hunter2 node a.js"], /no shell runs it.*--env KEY=VALUE/s],
      [["--stdio", "a", "--env", "hunter2"], /The variable to pass on to the server is not set/],
      [["--stdio", "a", "--env", "=hunter2"], /name of an environment variable is empty/],
    ]
  ) assert.doesNotMatch(await refusal(flags, pattern), /hunter2/);
});

Deno.test("--env sets a variable or passes one on", async () => {
  using _ = exported({ FLAGS_TEST_PASSED: "from outside" });
  const { env, inheritEnv } = await resolved(
    ...["--stdio", "a", "--env", "A=1=2", "--env", "FLAGS_TEST_PASSED", "--command-env", "B="],
  );
  assert.deepEqual(env, { A: "1=2", FLAGS_TEST_PASSED: "from outside", B: "" });
  assert.equal(inheritEnv, false);
  await refusal(["--stdio", "a", "--env", "FLAGS_TEST_UNSET"], /FLAGS_TEST_UNSET .* is not set/);
});

Deno.test("--ca-file must hold a certificate", async () => {
  using dir = scratch();
  const pem = "-----BEGIN CERTIFICATE-----\nAA==\n-----END CERTIFICATE-----\n";
  const target = await resolved(...URL_FLAGS, "-k", "--ca-file", dir.write("ca.pem", pem));
  assert.deepEqual([target.caCertificates, target.insecure], [pem, true]);
  await refusal([...URL_FLAGS, "--ca-file", dir.write("a.txt", "a")], /holds no certificate/);
});

Deno.test("every secret of an HTTP target is redacted", async () => {
  const { redact } = await resolved(
    ...["--url", "http://ada:pass%20word@localhost/mcp?key=q%2Bvalue", "-H", "X: Bearer abcdef"],
  );
  assert.equal(
    redact("pass word, q+value, q%2Bvalue, abcdef at localhost"),
    "[redacted], [redacted], [redacted], [redacted] at localhost",
  );
});

Deno.test("every secret of a stdio target is redacted, and its public words are not", async () => {
  using _ = exported({ FLAGS_TEST_TOKEN: "inherited-token" });
  const { redact } = await resolved(
    "--stdio",
    "npx -y mcp-remote --api-key=first --token second -e DB_PASS=third postgres://u:fourth@h/d " +
      "--header 'Authorization: Bearer fifth' --no-auth --verbose",
    ...["--env", "MY_KEY=sixth", "--inherit-env"],
  );
  for (
    const secret of ["first", "second", "third", "fourth", "fifth", "sixth", "inherited-token"]
  ) {
    assert.equal(redact(secret), "[redacted]");
  }
  const words = "npx mcp-remote --api-key= --header --verbose";
  assert.equal(redact(words), words);
});

Deno.test("a shell's script and a path stay readable in a server's complaint", async () => {
  const { redact } = await resolved("--stdio", "sh -c 'missing /no/where --token s3cret'");
  assert.equal(redact("missing: /no/where: s3cret"), "missing: /no/where: [redacted]");
});

Deno.test("Basic credentials are redacted decoded, and the URL that is shown is not", async () => {
  const { redact } = await resolved(
    ...[...URL_FLAGS, "-H", "Origin: http://localhost:3000"],
    ...["-H", `Authorization: Basic ${btoa("ada:lovelace")}`],
  );
  assert.equal(
    redact("ada:lovelace at http://localhost:3000"),
    "ada:[redacted] at http://localhost:3000",
  );
});

Deno.test("only the plainly public words of a command are shown", async () => {
  using dir = scratch();
  for (
    const [command, shown] of [
      ["npx -y @scope/server@1.2.0 stdio abc", "npx -y @scope/server@1.2.0 stdio _"],
      ["uv tool run --from a==1 server -v abc", "uv tool run --from _ server -v _"],
      ["docker run -i --rm -e A=b ghcr.io/a/b:1 c", "docker run -i --rm -e _ ghcr.io/a/b:1 _"],
      ["python3 -m pkg.server --key=abc -pAbc1", "python3 -m pkg.server --key=_ _"],
      ["npx --unknown abc def", "npx --unknown _ _"],
      ["npx https://u:p@example.com/a.tgz", "npx _"],
      ["npx --offline a-server b", "npx --offline a-server _"],
      ["server mcp abc", "server mcp _"],
      [`server ${dir.path} --key ${dir.path}`, `server ${dir.path} --key _`],
      ["node {{v}} --flag={{v}}", "node _ --flag=_"],
    ]
  ) {
    const target = await resolved("--stdio", command, "--env-var", "v=a.js");
    assert.equal(shownCommand(target).replace(/\{\{argument_\d\}\}/g, "_"), shown);
  }
});

Deno.test("the flags that name a target again hold placeholders for its secrets", async () => {
  const http = await resolved(
    ...["--url", "http://u:p@localhost/mcp?key=1", "-H", "X-Team: core", "-k", "--timeout", "5"],
  );
  assert.equal(
    http.flags,
    "--url 'http://localhost/mcp?key={{query_key}}' -H 'Authorization: {{header_authorization}}' " +
      "-H 'X-Team: {{header_x_team}}' --insecure --timeout 5",
  );
  const stdio = await resolved("--allow-stdio", "--env", "A=b", "--", "node", "a.js", "--key", "k");
  assert.equal(stdio.flags, "--stdio 'node a.js --key {{argument_3}}' --env A");
});
