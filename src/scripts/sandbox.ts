import { runInNewContext } from "node:vm";
import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import chaiSource from "chai" with { type: "text" };
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { messageOf } from "../common/failure.ts";
import { asObject, asString, type Json, type JsonObject, parseJson } from "../common/json.ts";
import { dynamicValue } from "../target/variables.ts";
import { installPm, type ScriptEvent, type ScriptInput } from "./pm.ts";

/** What one script may use. */
export interface ScriptLimits {
  seconds: number;
  memoryMiB: number;
  /** Console output and test results together. */
  outputMiB: number;
}

/** All that came of one script. */
export interface ScriptOutcome {
  events: ScriptEvent[];
  /** Why the script did not run to its end. */
  error?: string;
  /** Its scopes and request as it left them. They are a script's word, so check their shape. */
  changed?: JsonObject;
}

const MIB = 1024 * 1024;
const WASM_PAGE_BYTES = 64 * 1024;
const INITIAL_MIB = 16;
const STACK_BYTES = 256 * 1024;
const NO_OUTSIDE = "A script has no files, processes, network, timers or modules.";
const OUTSIDE = /\b(?:require|fetch|Deno|process|std|os|setTimeout|setInterval)'? is not defined/;

// chai announces its plug-ins with DOM events, which QuickJS lacks.
const EVENT_STAND_INS = "class Event {} class EventTarget { dispatchEvent() {} }";

/**
 * Runs a script in a QuickJS of its own. The engine is WebAssembly with a fixed ceiling on its
 * memory, and the only ways out of it are two functions that take text. It is dropped whole
 * afterwards, so no handle needs disposing.
 */
export async function runSandboxed(
  code: string,
  input: ScriptInput,
  limits: ScriptLimits,
): Promise<ScriptOutcome> {
  const pages = (mib: number): number => mib * MIB / WASM_PAGE_BYTES;
  const wasmMemory = new WebAssembly.Memory({
    initial: pages(INITIAL_MIB),
    maximum: pages(limits.memoryMiB),
  });
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  const context = runtime.newContext();
  const events: ScriptEvent[] = [];
  let stopped: string | undefined;
  let skipped = false;
  let outputBytes = 0;

  const send = context.newFunction("send", (handle) => {
    if (stopped || skipped) return;
    const text = context.getString(handle);
    outputBytes += text.length;
    if (outputBytes > limits.outputMiB * MIB) {
      stopped = `The script was stopped at the limit of ${limits.outputMiB} MiB of output.`;
    } else {
      events.push(JSON.parse(text));
      skipped = events.at(-1)!.type === "skipRequest";
    }
  });
  runtime.setModuleLoader((name) => {
    stopped ??= `The script tried to import "${name}". ${NO_OUTSIDE}`;
    return { error: new Error(stopped) };
  });

  runtime.setInterruptHandler(() => stopped !== undefined);
  const readChanges = install(context, input, send);

  function run(): ScriptOutcome {
    const thrown = evaluate(context, code);
    if (stopped) return { events, error: stopped };
    const changes = context.callFunction(readChanges, context.undefined);
    const error = skipped ? undefined : thrown && explain(thrown, limits);
    if (changes.error) {
      return { events, error: error ?? explain(describe(context.dump(changes.error)), limits) };
    }
    return { events, error, changed: asObject(parseJson(context.getString(changes.value))) };
  }
  try {
    // V8 keeps the time: QuickJS's own interrupt is an exception, which a promise can swallow.
    return runInNewContext("run()", { run }, { timeout: limits.seconds * 1000 });
  } catch (error) {
    if (asObject(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
      stopped ??= `The script was stopped at the time limit of ${limits.seconds} s.`;
    }
    // The engine itself can also give way, when the host's stack or its own memory runs out.
    return { events, error: stopped ?? explain(messageOf(error), limits) };
  }
}

/** Adds to an error what a script's author needs to know about the sandbox. */
export function explain(error: string, limits: ScriptLimits): string {
  if (/^(?:Line \d+: )?(?:InternalError: )?out of memory$/.test(error)) {
    return `The script was stopped at the memory limit of ${limits.memoryMiB} MiB.`;
  }
  return OUTSIDE.test(error) ? `${error}. ${NO_OUTSIDE}` : error;
}

function install(context: QuickJSContext, input: ScriptInput, send: QuickJSHandle): QuickJSHandle {
  const chai = context.evalCode(EVENT_STAND_INS + chaiSource, "chai", { type: "module" }).unwrap();
  const installer = context.evalCode(`"use strict"; (${installPm})`, "pm").unwrap();
  const inputText = context.newString(JSON.stringify(input));
  const dynamic = context.newFunction("dynamic", (name) => {
    const value = dynamicValue(context.getString(name));
    return value === undefined ? undefined : context.newString(value);
  });
  return context.callFunction(installer, context.undefined, chai, inputText, send, dynamic)
    .unwrap();
}

/** Runs the script and all the promises it makes. Returns what it threw. */
function evaluate(context: QuickJSContext, code: string): string | undefined {
  // Postman allows `await` and `return` at the top. No line is added, so line numbers stay true.
  const source = `(async function () {${code}\n})()`;
  const started = context.evalCode(source, "script", { type: "global" });
  if (started.error) {
    const problem = describe(context.dump(started.error));
    return /^[ \t]*import\b/m.test(code) ? `${problem}. ${NO_OUTSIDE}` : problem;
  }
  const jobs = context.runtime.executePendingJobs();
  if (jobs.error) return describe(context.dump(jobs.error));
  const state = context.getPromiseState(started.value);
  if (state.type === "pending") return "The script waits for a promise that never settles.";
  return state.type === "rejected" ? describe(context.dump(state.error)) : undefined;
}

function describe(thrown: Json): string {
  // With no memory left to make an error in, QuickJS throws null, or nothing that can be read.
  if (thrown === null || thrown === "") return "out of memory";
  const { name, message, stack } = asObject(thrown);
  if (typeof message !== "string") return `The script threw ${JSON.stringify(thrown)}`;
  const line = /\bscript:(\d+)/.exec(asString(stack) ?? "")?.[1];
  return `${line ? `Line ${line}: ` : ""}${asString(name) ?? "Error"}: ${message}`;
}
