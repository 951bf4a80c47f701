import assert from "node:assert/strict";
import { MINIMAL_VARIABLES } from "../../src/transport/environment.ts";
import { cannotStart } from "../../src/transport/process_tree.ts";
import { windowsNamesOf } from "../../src/transport/windows_command.ts";
import { cli, scratch } from "../support/cli.ts";
import {
  clientOf,
  failureOf,
  outgoing,
  quirky,
  stdioTarget,
  transportOf,
  untilGone,
} from "./targets.ts";

const ignore = Deno.build.os === "windows";

Deno.test("a banner, 256 KiB on stderr and an answer to a notification do not disturb a call", async () => {
  await using client = await clientOf(
    stdioTarget(quirky("banner", "noisy", "answers-notifications")),
  );
  assert.equal((await client.request("tools/list")).tools[0].description, "a\u2028b");
  assert.equal(
    client.strayOutput,
    "the server writes text that is not MCP to stdout; logs go to stderr: Starting up…",
  );
  assert.deepEqual((await client.request("ask", { method: "ping" })).result, {});
  assert.equal(
    (await client.request("ask", { method: "no/such-method" })).error.code,
    -32601,
  );
});

Deno.test("a batch is read in 2025-03-26, and is stray output in later revisions", async () => {
  const reply = '{"jsonrpc":"2.0","id":2,"result":{}}';
  const log = '{"jsonrpc":"2.0","method":"notifications/message"}';
  const answerIn = async (protocolVersion, text) => {
    await using transport = transportOf(stdioTarget(quirky()));
    await transport.send(outgoing(1, "initialize", { protocolVersion }));
    const { messages, noise } = await transport.send(outgoing(2, "write", { text }));
    return { messages: messages.map((it) => JSON.stringify(it)), noise };
  };
  assert.deepEqual(await answerIn("2025-03-26", `[${log},${reply}]`), {
    messages: [log, reply],
    noise: [],
  });
  for (const [version, line] of [["2025-06-18", `[${log}]`], ["2025-03-26", '[{"level":30}]']]) {
    assert.deepEqual(await answerIn(version, `${line}\n${reply}`), {
      messages: [reply],
      noise: [line],
    });
  }
});

Deno.test("a formatted body goes on one line", async () => {
  await using transport = transportOf(stdioTarget(quirky()));
  const { messages } = await transport.send({ id: 1, body: '{"id":1,\r\n"method":"echo"}' });
  assert.equal(messages[0].result.line, '{"id":1,  "method":"echo"}');
});

Deno.test("a server that dies is quoted from the end of its stderr", async () => {
  await using transport = transportOf(stdioTarget(quirky("noisy")));
  const { message, reason } = await failureOf(transport.send(outgoing(1, "die")));
  assert.match(message, /^The server exited with status 3\..*\n {2}KeyError: boom$/s);
  assert.ok(message.length < 500);
  assert.equal(reason, "closed");
  assert.equal((await failureOf(transport.send(outgoing(2)))).message, message);
});

Deno.test("the message of a stack trace is quoted, and its frames are not", async () => {
  const python = '  File "a.py", line 1\n    f()\n'.repeat(20);
  const trace = `Error: first\n${"    at f (a.js:1:1)\n".repeat(20)}${python}KeyError: last`;
  const script = `console.error(${JSON.stringify(trace)}); Deno.exit(1)`;
  await using transport = transportOf(stdioTarget([Deno.execPath(), "eval", script]));
  const { message } = await failureOf(transport.send(outgoing(1)));
  assert.match(message, /stderr:\n {2}Error: first\n {2}KeyError: last$/);
});

Deno.test("a program that prints its usage and exits is quoted from its stdout", async () => {
  const target = stdioTarget([Deno.execPath(), "eval", "console.log('usage: tool serve')"]);
  assert.match((await failureOf(clientOf(target))).message, /status 0.*usage: tool serve$/s);
});

Deno.test("an endless line is refused at the limit", async () => {
  await using transport = transportOf(stdioTarget(quirky()));
  assert.match((await failureOf(transport.send(outgoing(1, "endless")))).message, /64 MiB/);
});

Deno.test("a missing program, a missing folder and a plain file each have their message", {
  ignore,
}, async () => {
  using folder = scratch();
  const messageOf = async (...target) =>
    (await failureOf(clientOf(stdioTarget(...target)))).message;
  assert.match(
    await messageOf(["no-such-program", "sesame"]),
    /^Cannot start no-such-program: the program was not found\.$/,
  );
  assert.match(await messageOf(quirky(), { cwd: folder.file("gone") }), /working directory/);
  assert.match(await messageOf([folder.write("server.js", "")]), /not executable/);
});

Deno.test(
  "a server gets the minimal environment and what was added, or all of ours",
  { ignore },
  async () => {
    const namesWith = async (settings) => {
      await using client = await clientOf(
        stdioTarget(quirky(), { env: { ADDED: "1" }, ...settings }),
      );
      return Object.keys((await client.request("state")).env);
    };
    Deno.env.set("MCP2POSTMAN_PRIVATE", "1");
    try {
      const minimal = await namesWith({});
      assert.ok(minimal.includes("PATH") && minimal.includes("ADDED"));
      assert.ok(!minimal.includes("MCP2POSTMAN_PRIVATE"));
      assert.ok((await namesWith({ inheritEnv: true })).includes("MCP2POSTMAN_PRIVATE"));
    } finally {
      Deno.env.delete("MCP2POSTMAN_PRIVATE");
    }
    assert.deepEqual(MINIMAL_VARIABLES, ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"]);
  },
);

Deno.test("closing ends a process that outlives its wrapper", { ignore }, async () => {
  const client = await clientOf(stdioTarget(quirky("wrapper")));
  const { pid, helper } = await client.request("state");
  await client.close();
  await untilGone(pid);
  await untilGone(helper);
});

Deno.test(
  "Ctrl+C cancels the call, and a server that ignores SIGTERM is killed",
  { ignore },
  async () => {
    const interrupt = new AbortController();
    const client = await clientOf(stdioTarget(quirky("stubborn")), { signal: interrupt.signal });
    const { pid } = await client.request("state");
    const call = client.request("hang", {}, { onNotification: () => interrupt.abort() });
    assert.equal((await failureOf(call)).kind, "cancelled");
    await client.close();
    await untilGone(pid);
  },
);

Deno.test("the right to run the one program is enough, also to end it", { ignore }, async () => {
  const flags = [`--allow-run=${Deno.execPath()}`];
  const args = ["tools", "list", "--debug", "--allow-stdio", "--", ...quirky("stubborn")];
  const { code, stderr } = await cli(args, { flags });
  assert.equal(code, 0, stderr);
  await untilGone(Number(/as process (\d+)/.exec(stderr)[1]));
});

Deno.test("on Windows a command may be a batch file, also in the working directory", () => {
  assert.deepEqual(windowsNamesOf("run"), ["run", ".\\run", ".\\run.cmd", ".\\run.bat"]);
  assert.deepEqual(windowsNamesOf("bin/run"), ["bin/run", "bin/run.cmd", "bin/run.bat"]);
});

Deno.test("what Windows says of a program that it cannot start is explained", () => {
  const explained = (words) =>
    cannotStart(stdioTarget(["run"]), new Error(`Failed to spawn 'run': ${words}`)).message;
  assert.match(explained("Bad EXE format for %1. (os error 193)"), /not a Windows program/);
  assert.match(explained("batch file arguments are invalid"), /line break/);
});

Deno.test(
  "a batch file gets its arguments as they are",
  { ignore: Deno.build.os !== "windows" },
  async () => {
    using folder = scratch();
    const script = folder.write("args.js", "Deno.writeTextFileSync('args', Deno.args.join('\\n'))");
    folder.write("my bin/run.cmd", `@"${Deno.execPath()}" run -A "${script}" %*\r\n`);
    const args = ["a&b", 'say "hi" | x', "C:\\my dir\\", "%PATH%", "", "^!"];
    await cli(["inspect", "--allow-stdio", "--", "my bin/run", ...args], { cwd: folder.path });
    assert.deepEqual(folder.read("args").split("\n"), args);
  },
);
