import type { JsonObject } from "../../src/common/json.ts";
import { type Catalog, Refusal } from "./features.ts";
import {
  checkMeta,
  declaredVersion,
  errorResponse,
  isModern,
  type Message,
  parseMessage,
  serveLegacy,
  serveModern,
} from "./protocol.ts";

/** Answers one message per line until stdin closes. */
export async function serveStdio(catalog: Catalog, versions: string[]): Promise<void> {
  let pending = "";
  for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + chunk).split("\n");
    pending = lines.pop()!;
    for (const line of lines) {
      const response = line.trim() && respond(catalog, versions, line);
      if (response) console.log(JSON.stringify(response));
    }
  }
}

function respond(catalog: Catalog, versions: string[], line: string): JsonObject | undefined {
  let message: Message | undefined;
  try {
    message = parseMessage(line);
    if (message.id === undefined) return undefined;
    const modern = isModern(versions, declaredVersion(message) !== undefined);
    if (modern) checkMeta(message);
    const result = (modern ? serveModern : serveLegacy)(catalog, versions, message);
    return { jsonrpc: "2.0", id: message.id, result };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return errorResponse(error, message?.id);
  }
}
