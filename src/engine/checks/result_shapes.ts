import { asArray, asObject, isObject } from "../../common/json.ts";
import { META } from "../../protocol/era.ts";
import { MODERN_VERSION, since } from "../../protocol/versions.ts";
import { isMetaKey } from "./conventions.ts";
import {
  arrayOf,
  boolean,
  byType,
  integer,
  mapOf,
  object,
  oneOf,
  type Shape,
  string,
  where,
} from "./shape.ts";

const uri = where(
  "a URI with a scheme",
  (value) => typeof value === "string" && /^[a-z][a-z\d+.-]*:/i.test(value),
);
const uriTemplate = where(
  "a URI template, with its braces in pairs",
  (value) => typeof value === "string" && !/[{}]/.test(value.replace(/\{[^{}]+\}/g, "")),
);
// The specification's schema leaves out true and false, which are schemas all the same.
const schema = where("a schema", (value) => isObject(value) || typeof value === "boolean");
const base64 = where("Base64 text", (value) => {
  if (typeof value !== "string") return false;
  // Encoders for mail break their lines, and decoders forgive that.
  const text = value.replace(/[\r\n]/g, "");
  return text.length % 4 === 0 && !/[^A-Za-z\d+/]/.test(text.replace(/={1,2}$/, ""));
});
const priority = where(
  "a number from 0 to 1",
  (value) => typeof value === "number" && value >= 0 && value <= 1,
);
// The prose lets null mean "no more pages", though the schema does not.
const cursor = where("a string", (value) => value === null || typeof value === "string");
const mimeType = where(
  "a MIME type, such as image/png",
  (value) => typeof value === "string" && /^[\w!#$&^.+-]+\/[\w!#$&^.+-]+\s*(?:;|$)/.test(value),
);
const completions: Shape = (value) =>
  arrayOf(string)(value) ??
    where("at most 100 values", () => asArray(value).length <= 100)(value);
const extensions: Shape = (value) =>
  mapOf(object())(value) ?? where(
    "ids with a prefix, such as com.example/name",
    () => Object.keys(value!).every((id) => id.includes("/") && isMetaKey(id)),
  )(value);
const role = oneOf("user", "assistant");

/** The cache hints that modern listings, reads and `server/discover` must carry. */
export const CACHE_HINTS: Shape = object({
  ttlMs: where("an integer of 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0),
  cacheScope: oneOf("public", "private"),
});

const built = new Map<string, Record<string, Shape>>();

/** The shape of a method's result in one revision, apart from `resultType` and the cache hints. */
export function resultShape(version: string, method: string): Shape {
  if (!built.has(version)) built.set(version, shapesOf(version));
  return built.get(version)![method] ?? object();
}

function shapesOf(version: string): Record<string, Shape> {
  const modern = since(version, MODERN_VERSION);
  const from = (first: string, shape: Shape): Shape | false => since(version, first) && shape;

  const _meta = from("2025-06-18", object());
  const title = from("2025-06-18", string);
  const icons = from(
    "2025-11-25",
    arrayOf(object({ src: uri }, {
      mimeType: string,
      sizes: arrayOf(string),
      theme: oneOf("dark", "light"),
    })),
  );
  const annotations = object({}, {
    audience: arrayOf(role),
    priority,
    lastModified: from("2025-06-18", string),
  });
  const described = { title, description: string, icons, _meta };
  const located = { ...described, mimeType: string, annotations };
  const resource = object({ uri, name: string }, { ...located, size: integer });

  const text = object({ uri, text: string }, { mimeType: string, _meta });
  const blob = object({ uri, blob: base64 }, { mimeType: string, _meta });
  const contents: Shape = (value) =>
    asObject(value).blob === undefined ? text(value) : text(value) && blob(value);
  const media = object({ data: base64, mimeType: string }, { annotations, _meta });
  const block = byType({
    text: object({ text: string }, { annotations, _meta }),
    image: media,
    audio: from("2025-03-26", media),
    resource: object({ resource: contents }, { annotations, _meta }),
    resource_link: from("2025-06-18", resource),
  });

  const typed = object({}, { mimeType, resource: object({}, { mimeType }) });
  const promptBlock: Shape = (value) => block(value) ?? typed(value);

  const objectSchema = object(
    { type: oneOf("object") },
    modern ? {} : { properties: mapOf(schema), required: arrayOf(string) },
  );
  const tool = object({ name: string, inputSchema: objectSchema }, {
    ...described,
    outputSchema: from("2025-06-18", modern ? object() : objectSchema),
    annotations: from(
      "2025-03-26",
      object({}, {
        title: string,
        readOnlyHint: boolean,
        destructiveHint: boolean,
        idempotentHint: boolean,
        openWorldHint: boolean,
      }),
    ),
    execution: !modern &&
      from("2025-11-25", object({}, { taskSupport: oneOf("forbidden", "optional", "required") })),
  });
  const prompt = object({ name: string }, {
    ...described,
    arguments: arrayOf(object({ name: string }, { title, description: string, required: boolean })),
  });

  const serverInfo = object({ name: string, version: string }, {
    title,
    icons,
    description: from("2025-11-25", string),
    websiteUrl: from("2025-11-25", uri),
  });
  const capabilities = object({}, {
    tools: object({}, { listChanged: boolean }),
    prompts: object({}, { listChanged: boolean }),
    resources: object({}, { listChanged: boolean, subscribe: boolean }),
    logging: object(),
    completions: from("2025-03-26", object()),
    experimental: object(),
    extensions: modern && extensions,
  });

  const resultMeta = object({}, { [META.serverInfo]: modern && serverInfo });
  const result = (...[required, optional]: Parameters<typeof object>): Shape =>
    object(required, { ...optional, _meta: resultMeta });
  const page = (field: string, entry: Shape): Shape =>
    result({ [field]: arrayOf(entry) }, { nextCursor: cursor });
  return {
    initialize: result({ protocolVersion: string, capabilities, serverInfo }, {
      instructions: string,
    }),
    "server/discover": result({ supportedVersions: arrayOf(string), capabilities }, {
      instructions: string,
    }),
    "tools/list": page("tools", tool),
    "tools/call": result({ content: arrayOf(block) }, {
      isError: boolean,
      structuredContent: !modern && from("2025-06-18", object()),
    }),
    "resources/list": page("resources", resource),
    "resources/templates/list": page(
      "resourceTemplates",
      object({ uriTemplate, name: string }, located),
    ),
    "resources/read": result({ contents: arrayOf(contents) }),
    "completion/complete": result({
      completion: object({ values: completions }, { total: integer, hasMore: boolean }),
    }),
    "prompts/list": page("prompts", prompt),
    "prompts/get": result({ messages: arrayOf(object({ role, content: promptBlock })) }, {
      description: string,
    }),
  };
}
