/**
 * Every check, by its stable id, with what it asserts. Baselines store these ids, and
 * docs/checks.md gives the source of each.
 */
export const CHECKS = {
  "collection.script": "the request can be prepared and judged",

  "transport.answer": "the server answers",
  "transport.stdout": "stdout holds only MCP messages, and one reply to each request",
  "http.status": "the HTTP status fits the answer",
  "http.content-type": "the answer is JSON or an event stream",
  "http.sse-data": "every event holds a JSON-RPC message",
  "http.origin": "a foreign Origin is refused",

  "rpc.response": "the answer holds a JSON-RPC response",
  "rpc.version": 'jsonrpc is "2.0"',
  "rpc.id": "the response has the id of the request",
  "rpc.outcome": "the response has exactly one of result and error",
  "rpc.error-shape": "the error has an integer code and a message",
  "rpc.error-code": "the error code is allowed in this revision",
  "rpc.server-request": "the server sends no request of its own",
  "rpc.unknown-method": "an unknown method is -32601",
  "rpc.malformed-json": "malformed JSON is refused",
  "rpc.invalid-request": "an invalid request is refused",

  "result.shape": "the result has the shape of its method",
  "result.type": "the result has a known resultType",
  "result.cache": "the result has ttlMs and cacheScope",
  "result.structured": "structuredContent is present, as outputSchema promises",
  "result.output-schema": "structuredContent matches outputSchema",
  "result.is-error": "a result that only states an error has isError",
  "result.stack-trace": "an error holds no stack trace",
  "result.credential": "no answer holds a credential of the run",
  "result.size": "the result is small enough for a host",
  "result.text-copy": "the text carries the structured content",
  "result.format": "structuredContent keeps to its formats",
  "result.error-structured": "an error's structuredContent matches outputSchema",
  "result.json-text": "JSON in the text holds no NaN",
  "result.large-id": "no id is an integer that JavaScript rounds",
  "result.media-type": "bytes fit their media type",
  "result.input-required": "a request for input is well formed",

  "call.accepted": "a valid call is accepted",
  "call.needs-values": "the server accepts the sample values",
  "call.optional": "an optional attribute is really optional",
  "call.repeatable": "a valid call that succeeded goes on succeeding",
  "call.concurrent": "calls that overlap are answered as they are alone",
  "call.no-arguments": "a call needs no arguments where none is required",
  "call.empty-text": "empty text does not crash the tool",
  "call.rejected": "an invalid call is rejected",
  "call.rejection-code": "the rejection has a fitting error code",
  "call.extra-property": "an undeclared property is rejected",
  "call.unknown": "an unknown tool, resource or prompt is an error",

  "data.fetch": "a listed record can be fetched",
  "data.same-record": "a get gives the record that is asked for",
  "data.limit": "a limit takes effect",
  "data.filter": "a filter takes effect",
  "data.pages": "the next page holds other records",
  "data.found": "a search finds a listed record",
  "data.echo": "an echoed text is our own, and intact",

  "step.succeeds": "the step succeeds",
  "step.expect": "the answer is as expected",
  "step.error": "the step is refused as expected",
  "step.save": "the answer holds what is to be saved",
  "step.within": "the answer comes in time",

  "run.answered": "at least one tool gives a real answer",

  "completion.answer": "a declared completion is answered",

  "listing.complete": "every page of the listing arrives",
  "listing.cursor": "the cursor advances",
  "listing.unique": "no two entries share a name",
  "listing.schema": "every tool has a valid schema",
  "listing.host": "no host refuses the server or loses a tool",
  "listing.tool-name": "tool names use the recommended characters",
  "listing.header-annotation": "every x-mcp-header annotation is valid",
  "listing.declared": "a server that lists something declares its capability",
  "listing.callable": "the run has something to call",

  "drift.capabilities": "the capabilities match the contract",
  "drift.tools": "the tools match the contract",
  "drift.resources": "the resources match the contract",
  "drift.resource_templates": "the resource templates match the contract",
  "drift.prompts": "the prompts match the contract",

  "lifecycle.open": "the opening request succeeds",
  "lifecycle.notification": "a notification is answered 202 with no body",
  "lifecycle.exit": "a stdio server ends when its input closes",
  "lifecycle.ping": "ping is answered with an empty result",

  "session.id": "the session id is visible ASCII",
  "session.missing": "a request without its session is refused with 400",
  "session.delete": "DELETE ends the session, or is 405",
  "session.ended": "an ended session is answered 404",

  "version.negotiation": "the version is negotiated by the rules",
  "version.unknown": "an unknown version is not accepted",
  "version.header": "a bad version header is refused with 400",

  "meta.missing": "a request without _meta is refused with 400 and -32602",
  "header.method": "a wrong Mcp-Method is refused with 400 and -32020",
  "header.name": "a wrong Mcp-Name is refused with 400 and -32020",
  "header.param": "a wrong Mcp-Param header is refused with 400 and -32020",

  "auth.accepted": "the credentials are accepted",
  "auth.no-token": "a request without a token is refused with 401 and a challenge",
  "auth.bad-token": "a bad token is refused with 401 and a challenge",
} as const;

/** The stable id of a check. */
export type CheckId = keyof typeof CHECKS;
