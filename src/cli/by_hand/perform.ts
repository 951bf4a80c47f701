import type { Client } from "../../client/client.ts";
import { RpcError } from "../../client/replies.ts";
import { parseExactJson } from "../../common/exact_json.ts";
import { asObject, asString, type JsonObject } from "../../common/json.ts";
import { oneLine, show } from "../../common/text.ts";
import { withClient } from "../../project/server/connection.ts";
import { type PendingTarget, readTarget } from "../../project/server/target.ts";
import { type Mirror, readMirrors } from "../../protocol/mirrored_headers.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import type { ScriptRunner, TestResult } from "../../scripts/runner.ts";
import type { Target } from "../../target/target.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { reportError } from "../output/errors.ts";
import type { Terminal } from "../output/terminal.ts";
import { formAnswerer } from "./asking.ts";

const MARKS = {
  passed: ["green", "✓"],
  failed: ["red", "✗"],
  skipped: ["yellow", "-"],
} as const;

/** What a command came to. */
export interface Outcome {
  /** What `--json` prints. */
  document: JsonObject;
  /** Prints the same for a person. */
  show(): void;
  code: ExitCode;
}

/** An open connection, as the commands that call a server by hand use it. */
export interface Connection {
  client: Client;
  /** Everything that the server publishes. It is asked for once. */
  snapshot(): Promise<Snapshot>;
  /** Sends the command's one request, shows its progress, and hands the reply to the scripts. */
  send(method: string, params: JsonObject, mirrors?: Mirror[]): Promise<JsonObject>;
}

/** Checks what can be checked before anything starts, and gives the work to do once connected. */
type Plan = (
  target: Target,
  substitute: PendingTarget["substitute"],
) => (connection: Connection) => Promise<Outcome>;

/** Runs one command against its target, between the scripts of a saved request, and prints it. */
export async function perform(invocation: Invocation, plan: Plan): Promise<ExitCode> {
  const { settings, terminal, secrets } = invocation;
  const pending = await readTarget(invocation);
  const { scripts } = pending;
  if (!scripts) return conclude(invocation, await operate(invocation, pending, plan));

  await scripts.run("beforeConnect");
  if (scripts.skipped || scripts.broken) {
    terminal.warn(
      `A beforeConnect script ${
        scripts.broken ? "failed" : "skipped the request"
      }; nothing was sent.`,
    );
    const document = { skipped: true };
    return conclude(invocation, { document, show: () => {}, code: EXIT.ok }, scripts);
  }
  try {
    return conclude(invocation, await operate(invocation, pending, plan), scripts);
  } catch (error) {
    if (invocation.signal.aborted) throw error;
    if (!settings.json) showTests(terminal, scripts.tests);
    return reportError(error, { terminal, secrets, json: settings.json }, testsOf(scripts));
  }
}

/** Prints an outcome with the tests that ran, and gives the exit code of both. */
export function conclude(
  { settings, terminal }: Invocation,
  outcome: Outcome,
  scripts?: ScriptRunner,
): ExitCode {
  if (settings.json) terminal.printJson({ ...outcome.document, ...scripts && testsOf(scripts) });
  else {
    outcome.show();
    showTests(terminal, scripts?.tests ?? []);
  }
  return scripts?.failed ? EXIT.failed : outcome.code;
}

async function operate(
  invocation: Invocation,
  { resolve, substitute, scripts }: PendingTarget,
  plan: Plan,
): Promise<Outcome> {
  const target = resolve();
  const work = plan(target, substitute);
  let connected = false;
  try {
    return await withClient(invocation, target, async (client) => {
      connected = true;
      const connection = connectionOn(client, invocation, scripts);
      if (!scripts?.has("afterConnect")) return await work(connection);
      await scripts.afterConnect(await connection.snapshot());
      // They may have changed the variables of the message.
      return await plan(target, substitute)(connection);
    });
  } finally {
    if (connected && !invocation.signal.aborted) await scripts?.run("afterDisconnect");
  }
}

function connectionOn(client: Client, invocation: Invocation, scripts?: ScriptRunner): Connection {
  const { command, settings, secrets, terminal } = invocation;
  let discovery: Promise<Snapshot> | undefined;
  // Only a snapshot that is kept is worth the extra requests.
  const completions = command.name === "inspect" && settings.json;
  return {
    client,
    snapshot: () =>
      discovery ??= import("../../client/discover.ts")
        .then(({ discover }) => discover(client, { completions, plain: completions, secrets })),
    async send(method, params, mirrors): Promise<JsonObject> {
      try {
        const result = await client.request(method, params, {
          mirrors,
          askUser: await formAnswerer(
            invocation,
            asString(client.greeting.serverInfo.name) ?? "The server",
          ),
          parse: parseExactJson,
          onNotification: (notification) => showNotification(terminal, notification),
        });
        await scripts?.run("afterResponse", { result }, { method, params });
        return result;
      } catch (error) {
        if (error instanceof RpcError) {
          await scripts?.run("afterResponse", { error: error.error }, { method, params });
        }
        throw error;
      }
    },
  };
}

function testsOf({ tests }: ScriptRunner): JsonObject {
  return { tests: tests.map((test) => ({ ...test })) };
}

/** A tool's `x-mcp-header` annotations, which count only on modern Streamable HTTP. */
export function mirrorsOf(client: Client, tool?: JsonObject): ReturnType<typeof readMirrors> {
  const mirrored = client.era.mirrorsHeaders && client.transportKind === "http";
  return readMirrors(mirrored ? tool?.inputSchema : undefined);
}

/** Shows on stderr the progress and the log messages that come while a request runs. */
function showNotification(terminal: Terminal, { method, params }: JsonObject): void {
  const { progress, total, message, level, data } = asObject(params);
  if (method === "notifications/progress") {
    const amount = total === undefined ? show(progress) : `${show(progress)}/${show(total)}`;
    terminal.progress(`progress: ${amount} ${asString(message) ?? ""}`.trimEnd());
  } else if (method === "notifications/message") {
    terminal.relay(`server ${asString(level) ?? "log"}: ${asString(data) ?? show(data)}`);
  }
}

/** Prints the results of a saved request's scripts, when there are any. */
function showTests(terminal: Terminal, tests: readonly TestResult[]): void {
  if (tests.length === 0) return;
  if (terminal.hasPrinted) terminal.print();
  terminal.print(terminal.paint("bold", "Tests"));
  for (const { name, status, error } of tests) {
    const [style, mark] = MARKS[status];
    terminal.print(`  ${terminal.paint(style, mark)} ${oneLine(name)}`);
    if (error) terminal.print(`    ${oneLine(error)}`);
  }
  const counts = Object.keys(MARKS).flatMap((status) => {
    const count = tests.filter((test) => test.status === status).length;
    return count > 0 ? `${count} ${status}` : [];
  });
  terminal.print(`  ${counts.join(", ")}`);
}
