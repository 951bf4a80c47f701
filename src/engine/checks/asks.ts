/** Judges what a server asks of the client. */
import { asArray, asObject, type Json, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { ASK, undeclaredFor } from "../../protocol/capabilities.ts";
import type { Era } from "../../protocol/era.ts";
import { type Ask, replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { fieldsOf } from "../answering/forms.ts";
import { asksIn } from "../model/asks.ts";
import type { CheckId } from "../model/catalog.ts";
import { fail, type Finding, warn } from "../model/finding.ts";
import { lastRound, type Round, type Transcript } from "../model/transcript.ts";
import { asksSecret } from "../wording/forms.ts";
import { arrayOf, integer, object, oneOf, type Shape, string, where } from "./shape.ts";

const FORM = object({
  message: string,
  requestedSchema: object({ type: oneOf("object"), properties: object() }),
}, { mode: oneOf("form") });

const VISIT = {
  mode: oneOf("url"),
  message: string,
  url: where("a URL", (url) => /^[a-z][a-z\d+.-]*:(?!\/\/(?:[/?#]|$))\S+$/i.test(String(url))),
};
const LEGACY_VISIT = object({ ...VISIT, elicitationId: string });
const VISITS_REQUIRED = object({
  elicitations: (list) =>
    where("at least one", (it) => asArray(it).length > 0)(list) ?? arrayOf(LEGACY_VISIT)(list),
});

const BLOCKS = where("content blocks", (it) => [it].flat().every((block) => asObject(block).type));
const SAMPLING = object({
  messages: arrayOf(object({ role: oneOf("user", "assistant"), content: BLOCKS })),
  maxTokens: integer,
});

/** Judges each request of the server in a call, for a client that has declared these capabilities. */
export function judgeAsks(transcript: Transcript, declared: () => JsonObject, era: Era): Finding[] {
  // In the modern era a request outside a result is itself the fault.
  const asks = asksIn(transcript).filter(({ key }) => era.serverMayAsk || key !== undefined);
  const findings = asks.flatMap((ask) => [
    ...judgeDeclared(ask, declared(), era),
    ...judgeParams(ask.request, era),
    ...judgeCarriage(ask),
  ]);
  if (!era.serverMayAsk) return [...findings, ...transcript.rounds.flatMap(judgeKeys)];
  const { code, data } = errorOf(transcript);
  if (code === ERROR.legacyUrlElicitation) {
    findings.push(...shaped("input.url", "error.data", VISITS_REQUIRED, data));
  }
  return findings;
}

/** The failure of a request for what the client has not declared. */
export function judgeDeclared({ request }: Ask, declared: JsonObject, era: Era): Finding[] {
  const lacking = undeclaredFor(request, declared);
  if (!lacking) return [];
  // The official SDKs of the legacy era leave it to the author to look.
  const verdict = era.serverMayAsk && !lacking.includes(".") ? warn : fail;
  const message = `the server asks for ${lacking}, which the client has not declared`;
  return [verdict("input.undeclared", message)];
}

/** The ids of the URL elicitations in a legacy call. */
export function elicitationIds(transcript: Transcript): (Json | undefined)[] {
  return [
    ...asksIn(transcript).map(({ request }) => request.params),
    ...asArray(asObject(errorOf(transcript).data).elicitations),
  ].map((params) => asObject(params).elicitationId).filter((id) => id !== undefined);
}

/** Judges each notice of a completed elicitation against the ids that this client was given. */
export function judgeCompletions(notices: JsonObject[], given: Set<Json | undefined>): Finding[] {
  return notices.flatMap(({ method, params }) => {
    const { elicitationId } = asObject(params);
    if (method !== "notifications/elicitation/complete" || given.has(elicitationId)) return [];
    const message = "the server completes an elicitation that it did not send to this client";
    return fail("input.url", message, { actual: show(elicitationId) });
  });
}

/** The failure of a value that is not of a shape. `name` is what to call the value. */
export function shaped(check: CheckId, name: string, shape: Shape, value?: Json): Finding[] {
  const mismatch = shape(value);
  if (!mismatch) return [];
  const { path, expected, actual } = mismatch;
  const state = actual === undefined ? "is missing" : "is malformed";
  return [fail(check, `${name}${path} ${state}`, { expected, actual: show(actual) })];
}

function errorOf(transcript: Transcript): JsonObject {
  const { sent, got } = lastRound(transcript);
  return asObject(replyIn(got, sent.id)?.error);
}

/** Parsing keeps one of two requests that share a key, so the text has a `method` too many. */
function judgeKeys({ sent, got, inputs }: Round): Finding[] {
  if (!inputs || !got.replyText) return [];
  const methodsIn = (text: string): number => text.split(/[{,]\s*"method"\s*:/).length;
  if (methodsIn(got.replyText) <= methodsIn(JSON.stringify(replyIn(got, sent.id)))) return [];
  return [fail("result.input-required", "two of the inputRequests have the same key")];
}

function judgeCarriage({ status = 202, reusesId }: Ask): Finding[] {
  const findings = reusesId ? [fail("input.id", "the server uses a request id twice")] : [];
  if (status === 202) return findings;
  const details = { expected: "HTTP 202", actual: `HTTP ${status}` };
  return [
    ...findings,
    fail("input.response", "the client's response is not taken with 202", details),
  ];
}

function judgeParams({ method, params }: JsonObject, era: Era): Finding[] {
  const name = `${method}: params`;
  const given = asObject(params);
  if (method === ASK.sampling) {
    return [...shaped("input.sampling", name, SAMPLING, params), ...judgeToolUses(given)];
  }
  if (method !== ASK.elicitation) return [];
  if (given.mode === "url") {
    return shaped("input.url", name, era.serverMayAsk ? LEGACY_VISIT : object(VISIT), params);
  }
  return [...shaped("input.form", name, FORM, params), ...judgeFields(given)];
}

function judgeFields(form: JsonObject): Finding[] {
  return fieldsOf(form).flatMap(({ name, schema: { type, items }, members }) => {
    const field = `the form's field ${show(name)}`;
    if (type === "string" && !members && asksSecret(name)) {
      return fail("input.secret", `${field} asks for a secret, which needs a URL elicitation`);
    }
    if (/^(?:string|number|integer|boolean)$/.test(String(type)) || members) return [];
    // The Python SDK writes an optional field as a union, and allows a list of any text.
    const verdict = type === "object" || asObject(items).type === "object" ? fail : warn;
    return verdict("input.form", `${field} is not a string, number, boolean or choice`);
  });
}

/** Each message with tool uses is followed by one with their results, and with nothing else. */
function judgeToolUses({ messages }: JsonObject): Finding[] {
  const turns = [...asArray(messages), {}].map((it) =>
    [asObject(it).content ?? []].flat().map(asObject)
  );
  const idsIn = (blocks: JsonObject[], type: string, key: string): string[] =>
    blocks.flatMap((block) => block.type === type ? show(block[key]) : []).sort();
  const balanced = turns.every((blocks, at) => {
    const uses = idsIn(turns[at - 1] ?? [], "tool_use", "id");
    const results = idsIn(blocks, "tool_result", "toolUseId");
    return uses.join() === results.join() && (uses.length === 0 || uses.length === blocks.length);
  });
  const message = "a tool use is not followed by a message of only the matching results";
  return balanced ? [] : [fail("input.sampling", message)];
}
