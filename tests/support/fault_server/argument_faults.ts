/** Tools that hold their arguments to another schema than the one they publish. */
import { asObject } from "../../../src/common/json.ts";
import { toolError } from "./catalog.ts";
import { CONSTRAINED_TOOLS, readOnlyTool } from "./contract.ts";
import type { Edits } from "./edits.ts";
import { fails, type Fault, MODERN, ONCE, warns } from "./scenario.ts";
import { badArguments, refuse, status, succeed, success, type When } from "./twists.ts";

type ToolName = keyof typeof CONSTRAINED_TOOLS;

/** Leaves out of a suite all but the tools. */
export const TOOLS_ONLY = [
  "--no-protocol-tests",
  "--no-resources",
  "--no-prompts",
  "--no-teardown",
];

function enforcing(tool: ToolName, edits: Edits, only: RegExp): Partial<Fault> {
  const publish = { tools: [CONSTRAINED_TOOLS[tool]] };
  return { publish, enforce: { [tool]: edits }, flags: TOOLS_ONLY, only };
}

/** The first step of a path is an attribute, unless it is a keyword of the whole schema. */
function at(path: string, value: Edits[string]): [Edits, string] {
  const steps = path.split(".");
  return steps[0] === "$defs"
    ? [{ [path]: value }, "box"]
    : [{ [`properties.${path}`]: value }, steps[0]!];
}

function unenforced(rule: string, tool: ToolName, path: string, looser?: Edits[string]): Fault {
  const [edits, attribute] = at(path, looser);
  const only = new RegExp(`'${attribute}.*-> error$`);
  return fails("call.rejected", `${rule} is not enforced`, enforcing(tool, edits, only));
}

function refused(edge: string, tool: ToolName, path: string, tighter: Edits[string]): Fault {
  const [edits, attribute] = at(path, tighter);
  const only = new RegExp(` - valid, .*'${attribute}`);
  return fails("call.accepted", `${edge} is refused`, enforcing(tool, edits, only));
}

const echo = success("tools/call", "get_echo");
const badEcho: When = (call, reply) => badArguments(call, reply) && call.params.name === "get_echo";
const nonAscii: When = (call, reply) =>
  echo(call, reply) && /[^ -~]/.test(JSON.stringify(call.params));

/** Faults in how arguments are accepted and rejected. */
export const ARGUMENT_FAULTS: Fault[] = [
  fails(
    "call.rejected",
    "a required attribute may be left out",
    enforcing("get_choice", { required: undefined }, /missing required 'colour'/),
  ),
  unenforced("a type", "get_text", "word.type"),
  unenforced("an enum", "get_choice", "colour.enum"),
  unenforced("a const", "get_choice", "format", { type: "string" }),
  unenforced("a union", "get_choice", "size.anyOf.1", { not: { type: "number" } }),
  unenforced("minimum", "get_bounded", "count.minimum"),
  unenforced("maximum", "get_bounded", "count.maximum"),
  unenforced("the last step up to maximum", "get_bounded", "count.maximum", 10),
  unenforced("exclusiveMinimum", "get_bounded", "ratio.exclusiveMinimum", -1e-9),
  unenforced("exclusiveMaximum", "get_bounded", "ratio.exclusiveMaximum", 1 + 1e-9),
  unenforced("being an integer", "get_bounded", "count.type", "number"),
  unenforced("multipleOf", "get_bounded", "step.multipleOf"),
  unenforced("minLength", "get_text", "word.minLength"),
  unenforced("maxLength", "get_text", "word.maxLength"),
  unenforced("a pattern", "get_text", "code.pattern"),
  unenforced("minItems", "get_list", "scores.minItems"),
  unenforced("maxItems", "get_list", "scores.maxItems"),
  unenforced("the type of items", "get_list", "scores.items.type", [
    "integer",
    "string",
    "object",
    "array",
    "boolean",
    "null",
  ]),
  unenforced("uniqueItems", "get_list", "scores.uniqueItems"),
  unenforced("the type of a tuple's member", "get_list", "pair.prefixItems.1.type"),
  unenforced("a nested required", "get_nested", "$defs.box.required"),
  unenforced("a nested type", "get_nested", "$defs.box.properties.width", {
    not: { type: "number", not: { type: "integer" } },
  }),
  unenforced("a nested enum", "get_nested", "$defs.box.properties.unit", { type: "string" }),
  warns(
    "call.extra-property",
    "an extra property is ignored",
    enforcing("get_text", { additionalProperties: undefined }, /-> error$/),
  ),

  refused("the minimum itself", "get_bounded", "count.minimum", 3),
  refused("the maximum itself", "get_bounded", "count.maximum", 8),
  refused("text of minLength", "get_text", "word.minLength", 3),
  refused("text of maxLength", "get_text", "word.maxLength", 23),
  refused("an array of maxItems", "get_list", "scores.maxItems", 2),
  refused("the middle member of an enum", "get_choice", "colour.enum", ["red", "blue"]),
  refused("the last member of an enum", "get_choice", "colour.enum", ["red", "green"]),
  refused("a member of a nested enum", "get_nested", "$defs.box.properties.unit.enum", ["cm"]),
  refused("the second branch of a union", "get_choice", "size.anyOf.1", undefined),
  refused("an allowed null", "get_choice", "depth.type", "integer"),
  refused("text outside ASCII", "get_text", "word.pattern", "^[ -~]*$"),

  fails(
    "call.accepted",
    "null is refused, and so is a value that must name something that exists",
    {
      publish: { tools: [readOnlyTool("get_page", { cursor: { type: ["string", "null"] } })] },
      enforce: { get_page: { "properties.cursor.const": "unguessable" } },
      flags: TOOLS_ONLY,
      only: /'cursor' as null/,
      also: ["call.needs-values"],
    },
  ),
  fails(
    "call.optional",
    "an optional attribute is really required",
    enforcing("get_text", { "required.+": "code" }, / - valid, /),
    { only: undefined, also: ["call.needs-values"] },
  ),
  fails(
    "call.needs-values",
    "a required value must name something that exists",
    enforcing("get_text", { "properties.word.const": "unguessable" }, / - valid, /),
  ),
  fails(
    "call.needs-values",
    "an optional value must name something that exists",
    enforcing("get_text", { "properties.code.const": "QXZ-4711" }, / - valid, /),
    { flags: [...TOOLS_ONLY, "--no-real-data"] },
  ),
  fails(
    "call.accepted",
    "a tool without attributes always fails",
    succeed(success("tools/call", "get_media"), toolError("Out of order")),
    ONCE,
  ),
  fails("http.status", "a valid call is answered 500", refuse(echo, -32603, 500, "Crashed")),
  fails("http.status", "bad arguments are answered 500", refuse(badEcho, -32603, 500)),
  fails("http.status", "a tool error is sent with 502", status(badEcho, 502)),
  fails("call.rejected", "bad arguments are answered 404", refuse(badEcho, -32602, 404), ONCE),
  fails(
    "call.rejection-code",
    "bad arguments are -32603 in a strict run",
    refuse(badEcho, -32603),
    { flags: ["--strict"] },
    ONCE,
  ),
  warns("call.rejection-code", "bad arguments are -32603", refuse(badEcho, -32603)),
  warns(
    "result.is-error",
    "a rejection is not marked isError",
    succeed(
      (call, reply) => badEcho(call, reply) && !("text" in asObject(call.params.arguments)),
      { content: [{ type: "text", text: "Error: text is required" }] },
    ),
    { only: /missing required 'text'/ },
  ),
  fails(
    "http.status",
    "text outside ASCII crashes a tool",
    refuse(nonAscii, -32603, 500, "Crashed"),
    ONCE,
  ),
  fails(
    "call.accepted",
    "a Base64 header is not decoded",
    refuse(nonAscii, -32020, 400, "Header mismatch"),
    MODERN,
    ONCE,
  ),
];
