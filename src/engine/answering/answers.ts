/** The one place that decides what a server is told when it asks the client for something. */
import { asObject, isObject, type JsonObject } from "../../common/json.ts";
import { ASK, undeclaredFor } from "../../protocol/capabilities.ts";
import type { Wish } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { fieldsOf, filled, isConfirmation, withDefaults } from "./forms.ts";

/** What a client declares, and what its user has said beforehand. Plain data. */
export type ClientSide = {
  capabilities: JsonObject;
  /** The `file:` URIs of the folders that the server may work in. */
  roots?: string[];
  /** Holds for each call that has no wish of its own. */
  answer?: Wish;
  /** Set when a run also tests how the server asks, and says whether it has tasks to test. */
  probes?: { tasks: boolean };
};

/** No model is called. */
const SAMPLED = {
  role: "assistant",
  content: { type: "text", text: "This is a fixed answer for a test." },
  model: "mcp2postman",
  stopReason: "endTurn",
};

/** The `result` or the `error` that answers a request of the server. */
export function answerTo(request: JsonObject, client: ClientSide, toolWrites = true): JsonObject {
  const { method } = request;
  const lacking = undeclaredFor(request, client.capabilities);
  if (lacking) {
    const code = lacking.includes(".") ? ERROR.invalidParams : ERROR.methodNotFound;
    return { error: { code, message: `This client does not support ${lacking}.` } };
  }
  if (method === "ping") return { result: {} };
  if (method === ASK.sampling) return { result: SAMPLED };
  if (method === ASK.roots) {
    return { result: { roots: (client.roots ?? []).map((uri) => ({ uri })) } };
  }
  if (method === ASK.elicitation) {
    return { result: elicited(asObject(request.params), client.answer, toolWrites) };
  }
  return { error: { code: ERROR.methodNotFound, message: "This client declines the request." } };
}

function elicited(form: JsonObject, wish: Wish | undefined, toolWrites: boolean): JsonObject {
  if (wish === "decline" || wish === "cancel") return { action: wish };
  // To accept a URL is to say that somebody will visit it.
  if (form.mode === "url") return { action: "decline" };
  const content = isObject(wish) && isFor(form, wish)
    ? withDefaults(form, wish)
    : (wish === "accept" || !isConfirmation(form, toolWrites)) && filled(form, toolWrites);
  return content ? { action: "accept", content } : { action: "decline" };
}

/** Whether values were given for this form, and not for another one of the same call. */
export function isFor(form: JsonObject, given: JsonObject): boolean {
  const names = Object.keys(given);
  return names.length === 0 || fieldsOf(form).some(({ name }) => names.includes(name));
}
