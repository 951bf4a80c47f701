import { rounded } from "../common/exact_json.ts";
import { asObject, getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { clip, harmless, oneLine, show } from "../common/text.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { hearInterruption } from "../system/interruption.ts";
import { addCommandSecrets } from "../target/command.ts";
import type { Hook, RequestFields, Row, Script } from "../target/saved_request.ts";
import { addUrlSecrets } from "../target/url.ts";
import type { Variables } from "../target/variables.ts";
import type { ScriptEvent } from "./pm.ts";
import { explain, runSandboxed, type ScriptLimits, type ScriptOutcome } from "./sandbox.ts";

/** One `pm.test`, or a script that did not run to its end. */
export type TestResult = {
  name: string;
  hook: Hook;
  status: "passed" | "failed" | "skipped";
  error?: string;
};

/** What the scripts of one command share. */
export interface ScriptContext {
  variables: Variables;
  secrets: Secrets;
  signal: AbortSignal;
  /** Takes a line of console output, harmless and redacted. */
  log(line: string): void;
}

const SCRIPT_LIMITS: ScriptLimits = { seconds: 5, memoryMiB: 256, outputMiB: 4 };
const LONGEST_MESSAGE = 2_000;

/** Runs a saved request's scripts, and gathers their tests. A script's fault is never thrown. */
export class ScriptRunner {
  /** A `beforeConnect` script called `pm.execution.skipRequest()`. */
  skipped = false;
  /** A script threw, or was stopped. */
  broken = false;
  private readonly results: TestResult[] = [];

  constructor(
    private readonly scripts: Script[],
    /** The request as the scripts have left it. */
    public request: RequestFields,
    private readonly context: ScriptContext,
    private readonly limits: ScriptLimits = SCRIPT_LIMITS,
  ) {}

  /** The results so far, harmless and redacted. */
  get tests(): TestResult[] {
    const shown = (text: string): string =>
      clip(this.context.secrets.redact(text), LONGEST_MESSAGE);
    return this.results.map(({ name, hook, status, error }) => ({
      name: oneLine(shown(name)),
      hook,
      status,
      ...(error === undefined ? {} : { error: harmless(shown(error)) }),
    }));
  }

  /** Whether a test failed, or a script broke. */
  get failed(): boolean {
    return this.results.some((test) => test.status === "failed");
  }

  /** Whether any script waits for one of these hooks. */
  has(...hooks: Hook[]): boolean {
    return this.scripts.some((script) => hooks.includes(script.hook));
  }

  /** Runs the `afterConnect` scripts on what the server published. */
  afterConnect(snapshot: Snapshot): Promise<void> {
    return this.run("afterConnect", {
      server: snapshot.server_info,
      protocolVersion: snapshot.protocol_version,
      capabilities: snapshot.capabilities,
      instructions: snapshot.instructions,
      tools: snapshot.tools,
      resources: snapshot.resources,
      resourceTemplates: snapshot.resource_templates,
      prompts: snapshot.prompts,
    });
  }

  /** Runs a hook's scripts. `afterResponse` takes `{result}` or `{error}`, and the message sent. */
  async run(hook: Hook, answer?: JsonObject, message?: JsonObject): Promise<void> {
    const response = hook === "afterResponse" ? { result: null, error: null, ...answer } : answer;
    for (const script of this.scripts) {
      if (script.hook !== hook || this.skipped) continue;
      const scopes = this.context.variables.current;
      const input = { hook, scopes, request: { ...this.request, message }, response };
      this.record(script, await runSandboxed(script.code, input, this.limits));
      await hearInterruption(this.context.signal);
    }
  }

  private record({ hook, file }: Script, { events, error, changed }: ScriptOutcome): void {
    const { secrets, log } = this.context;
    // The script may have printed the request as it got it, or as it left it.
    this.rememberSecrets();
    const misuse = changed && this.adopt(changed, hook);
    this.rememberSecrets();
    const refused: string[] = [];
    for (const event of events) {
      if (event.type === "skipRequest") this.skipped = true;
      else if (event.type === "refused") refused.push(event.member);
      else if (event.type === "log") log(harmless(secrets.redact(event.text)));
    }
    const tests = this.testsIn(events, hook);
    for (const test of tests) this.results.push(test);
    // A promise that nobody awaits swallows its error, and its tests would go missing unnoticed.
    const swallowed = tests.some((test) => test.status === "failed") ? undefined : refused[0];
    const fault = error ?? misuse ?? (swallowed && `${swallowed} is not available.`);
    if (fault === undefined) return;
    this.broken = true;
    this.results.push({ name: `${hook} script of ${file}`, hook, status: "failed", error: fault });
  }

  private testsIn(events: ScriptEvent[], hook: Hook): TestResult[] {
    const endings = new Map<number, Pick<TestResult, "status" | "error">>();
    for (const event of events) {
      if (event.type !== "finished" || endings.get(event.id)?.status === "failed") continue;
      const error = event.error && explain(event.error, this.limits);
      endings.set(event.id, { status: event.status, error });
    }
    // A test that skipRequest cut short is not at fault.
    const unfinished = this.skipped
      ? { status: "skipped" as const }
      : { status: "failed" as const, error: "The test never finished." };
    return events.filter((event) => event.type === "started")
      .map(({ id, name }) => ({ name, hook, ...(endings.get(id) ?? unfinished) }));
  }

  /** Takes over what a script changed. Returns what is wrong with it. */
  private adopt(changed: JsonObject, hook: Hook): string | undefined {
    const { variables } = this.context;
    variables.replace(Object.fromEntries(
      Object.entries(variables.current).map(([scope, before]) => [
        scope,
        unrounded(asObject(asObject(changed.scopes)[scope]), before),
      ]),
    ));
    if (hook !== "beforeConnect") return undefined;
    const request = asObject(changed.request);
    if (request.message !== undefined) return "pm.request.message cannot be set; use variables.";
    const [headers, env] = [rowsOf(request.headers), rowsOf(request.env)];
    if (!headers || !env) {
      return `pm.request.${headers ? "env" : "headers"} must be an array of { key, value }.`;
    }
    const [own, other] = this.request.url === undefined ? ["command", "url"] : ["url", "command"];
    if (typeof request[own] !== "string") return `pm.request.${own} must be a string.`;
    if (request[other] !== undefined) return `A request with a ${own} cannot be given a ${other}.`;
    this.request = { [own]: request[own], headers, env };
    return undefined;
  }

  /** `beforeConnect` can print the request's secrets before the target has been built from them. */
  private rememberSecrets(): void {
    const { variables, secrets } = this.context;
    const { url = "", command = "", headers, env } = this.request;
    for (const { key, value } of [...headers, ...env]) variables.rememberSecretsOf(value, key);
    variables.rememberSecretsOf(url + command);
    addUrlSecrets(url, secrets);
    addCommandSecrets(command, secrets);
  }
}

/** A script sees large integers rounded, so a variable that it left alone keeps its old value. */
function unrounded(after: JsonObject, before: JsonObject): JsonObject {
  const seen = rounded(before);
  return Object.fromEntries(
    Object.entries(after).map(([name, value]) => [
      name,
      show(value) === show(getOwn(seen, name)) ? getOwn(before, name) : value,
    ]),
  );
}

function rowsOf(list: Json | undefined): Row[] | undefined {
  if (!Array.isArray(list)) return undefined;
  const rows: Row[] = [];
  for (const row of list) {
    if (!isObject(row) || typeof row.key !== "string") return undefined;
    if (row.value === undefined || typeof row.value === "object") return undefined;
    if (row.disabled !== true) rows.push({ key: row.key, value: String(row.value) });
  }
  return rows;
}
