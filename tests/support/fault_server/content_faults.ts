/** Results that keep to the protocol, and still break a client, mislead a model or leak. */
import { asObject } from "../../../src/common/json.ts";
import { toolError } from "./catalog.ts";
import { fails, type Fault, ONCE, type Scenario, scenario, warns } from "./scenario.ts";
import { badArguments, edit, refuse, succeed, success, type When } from "./twists.ts";

const media = success("tools/call", "get_media");
const says = (text: string) => ({ content: [{ type: "text", text }] });
const structured = (value: object) => ({
  ...says(JSON.stringify(value)),
  structuredContent: { ...value },
});
const badEcho: When = (call, reply) => badArguments(call, reply) && call.params.name === "get_echo";
const emptyText: When = ({ params }) => asObject(params.arguments).text === "";
const only = (tool: string, ...more: string[]) => ({
  flags: ["--no-protocol-tests", "--no-resources", "--no-prompts", "--include-tool", tool, ...more],
});
const [mediaOnly, echoOnly] = [only("get_media"), only("get_echo")];
const NODE_TRACE = "Error: text is bad\n    at check (/app/a.js:3:9)\n    at run (/app/b.js:8:1)\n";
const TIMED = {
  publish: {
    "tools.get_media.outputSchema": {
      type: "object",
      properties: { mails: { type: "array", items: { $ref: "#/$defs/mail" } } },
      $defs: {
        mail: {
          properties: {
            sent: { anyOf: [{ type: "string", format: "date-time" }, { type: "null" }] },
          },
        },
      },
    },
  },
};
const mailSent = (sent: string) =>
  succeed(media, structured({ mails: [{ sent: null }, { sent }] }));

export const CONTENT_FAULTS: Fault[] = [
  warns(
    "result.stack-trace",
    "an error holds a stack trace",
    succeed(badEcho, toolError(NODE_TRACE)),
    echoOnly,
    ONCE,
  ),
  warns(
    "result.size",
    "a plain call gives 60,000 characters",
    succeed(media, says("word ".repeat(12_000))),
    mediaOnly,
    ONCE,
  ),
  fails(
    "result.size",
    "so it does, for a host that was named",
    succeed(media, says("word ".repeat(12_000))),
    only("get_media", "--host", "claude-code"),
    ONCE,
  ),
  warns(
    "result.text-copy",
    "structured content comes with no text",
    succeed(media, { content: [], structuredContent: { city: "Oslo" } }),
    mediaOnly,
    ONCE,
  ),
  warns(
    "result.format",
    "a date-time has no zone",
    TIMED,
    mailSent("2026-03-01T09:30:00"),
    mediaOnly,
    ONCE,
  ),
  warns(
    "result.error-structured",
    "an error's structured content breaks the schema",
    edit(badEcho, { "result.structuredContent": { error: "bad" } }),
    echoOnly,
    ONCE,
  ),
  warns(
    "result.json-text",
    "JSON in text holds NaN",
    succeed(media, says('{"mean": NaN, "n": [-Infinity]}')),
    mediaOnly,
    ONCE,
  ),
  warns(
    "result.large-id",
    "an id is beyond 2^53",
    succeed(media, says('[{"userId": 9007199254740993}]')),
    mediaOnly,
    ONCE,
  ),
  warns(
    "result.media-type",
    "a PNG is labelled JPEG",
    edit(media, { "result.content.image.mimeType": "image/jpeg" }),
    mediaOnly,
    ONCE,
  ),
  warns(
    "call.no-arguments",
    "a call without arguments is refused",
    refuse(
      (call, reply) => media(call, reply) && !call.params.arguments,
      -32602,
      200,
      "expected object",
    ),
    mediaOnly,
    ONCE,
  ),
  fails(
    "call.empty-text",
    "empty text crashes a tool",
    succeed(emptyText, toolError("IndexError: string index out of range")),
    echoOnly,
    ONCE,
  ),
];

export const CONTENT_VARIATIONS: Scenario[] = [
  scenario(
    "a tool's data is a stack trace",
    succeed(media, says(`Issue 7, seen twice:\n${NODE_TRACE}`)),
    mediaOnly,
  ),
  scenario(
    "a tool declares that its results are large",
    { publish: { "tools.get_media._meta": { "anthropic/maxResultSizeChars": 99_000 } } },
    succeed(media, says("word ".repeat(12_000))),
    mediaOnly,
  ),
  scenario(
    "the text tells the structured content in its own words",
    succeed(media, {
      ...says("Oslo: 4.5 °C"),
      structuredContent: { city: "Oslo", celsius: 4.5, dry: true },
    }),
    mediaOnly,
  ),
  scenario("a date-time has a zone", TIMED, mailSent("2026-03-01T09:30:00.5+01:00"), mediaOnly),
  scenario(
    "NaN and large numbers stand where they do no harm",
    succeed(
      media,
      says('{"note": "is: NaN, or so", "id": "9007199254740993", "nanos": 1767225600000000001}'),
    ),
    mediaOnly,
  ),
  scenario(
    "empty text is refused politely",
    succeed(emptyText, toolError("Give some text")),
    echoOnly,
  ),
];
