import { isLargeInteger, parseExactJson } from "../../common/exact_json.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { readAllText, readText } from "../../common/files.ts";
import { isObject, type Json, type JsonObject } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import type { Invocation } from "../invocation.ts";
import { pairsOf } from "../target_overrides.ts";

/** The arguments of a command line: text that has yet to take a type, or a JSON object. */
export type Given =
  | { flag: "--arg"; values: Record<string, string> }
  | { flag: "--args"; values: JsonObject };

const ARGS_HINT = `Write an object, as in --args '{"a": 1}', or use --args @FILE or --arg a=1.`;

/** Reads `--arg` or `--args`. Undefined when there is neither. */
export async function readGiven({ options, signal }: Invocation): Promise<Given | undefined> {
  if (options.args === undefined) {
    return options.arg.length > 0 ? { flag: "--arg", values: pairsOf(options, "arg") } : undefined;
  }
  if (options.arg.length > 0) {
    throw new Failure("usage", "--arg and --args cannot be combined.", "Keep one of them.");
  }
  const [source, text] = options.args === "-"
    ? ["--args from standard input", await readStandardInput(signal)]
    : options.args.startsWith("@")
    ? [options.args.slice(1), readText(options.args.slice(1), "arguments file")]
    : ["--args", options.args];
  const values = await parse(text, source);
  if (!isObject(values) || isLargeInteger(values)) {
    throw new Failure("usage", `${source} is not a JSON object.`, ARGS_HINT);
  }
  if (overflows(values)) throw new Failure("usage", `${source} has a number too large to send.`);
  return { flag: "--args", values };
}

/** The arguments with each `{{variable}}` in their text resolved. */
export function resolveGiven(given: Given, substitute: (text: string) => string): Given {
  const text = JSON.stringify(
    given.values,
    (_key, value) => typeof value === "string" ? substitute(value) : value,
  );
  return { ...given, values: parseExactJson(text) } as Given;
}

/** Whether a value holds a number, such as 1e999, that would be written back as null. */
export function overflows(value: Json | undefined): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(overflows);
}

async function parse(text: string, source: string): Promise<Json> {
  try {
    return parseExactJson(text);
  } catch {
    // The slower parser allows comments, and can say where a mistake is.
    const { parseJsonc } = await import("../../common/jsonc.ts");
    return await parseJsonc(text, source).catch((error) => {
      throw new Failure("usage", messageOf(error), ARGS_HINT);
    });
  }
}

/** Waits without blocking, so that Ctrl+C is heard while nothing arrives. */
async function readStandardInput(signal: AbortSignal): Promise<string> {
  const cancelled = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
  });
  const gather = async (): Promise<Uint8Array[]> => {
    const chunks: Uint8Array[] = [];
    let total = 0;
    for await (const chunk of Deno.stdin.readable) {
      chunks.push(chunk);
      if ((total += chunk.length) > LIMITS.messageBytes) break;
    }
    return chunks;
  };
  const chunks = (await Promise.race([gather(), cancelled])).values();
  return readAllText({
    readSync(buffer) {
      const { value: chunk } = chunks.next();
      if (chunk) buffer.set(chunk);
      return chunk?.length ?? null;
    },
  }, "Standard input");
}
