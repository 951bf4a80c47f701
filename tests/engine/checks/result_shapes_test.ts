import assert from "node:assert/strict";
import { judgeResult } from "../../../src/engine/checks/results.ts";
import { eraOf } from "../../../src/protocol/era.ts";
import { VERSIONS } from "../../../src/protocol/versions.ts";
import { Ajv, Ajv2020 } from "../../support/ajv.ts";
import { dataFiles, noData, readData } from "../../support/data.ts";

const DEFINITIONS = {
  initialize: "InitializeResult",
  "server/discover": "DiscoverResult",
  "tools/list": "ListToolsResult",
  "tools/call": "CallToolResult",
  "resources/list": "ListResourcesResult",
  "resources/templates/list": "ListResourceTemplatesResult",
  "resources/read": "ReadResourceResult",
  "prompts/list": "ListPromptsResult",
  "prompts/get": "GetPromptResult",
};

function examples(definition: string) {
  const folder = ["mcp-schema", "2026-07-28", "examples", definition];
  return dataFiles(...folder).map((file) => readData(...folder, file));
}

/** The official examples of a method's result, and each example of a part inside such a result. */
function resultsOf(method: string, definition: string) {
  const done = { resultType: "complete", ttlMs: 0, cacheScope: "public" };
  const blocks = ["TextContent", "ImageContent", "AudioContent", "ResourceLink", "EmbeddedResource"]
    .flatMap(examples);
  const serverInfo = { name: "s", version: "1", title: "S" };
  if (method === "initialize") {
    return examples("ServerCapabilities").map((capabilities) => ({
      protocolVersion: "x",
      capabilities,
      serverInfo,
    }));
  }
  const parts = {
    "tools/call": blocks.map((block) => ({ content: [block] })),
    "prompts/get": blocks.map((content) => ({ messages: [{ role: "user", content }] })),
    "tools/list": examples("Tool").map((tool) => ({ tools: [tool] })),
    "resources/list": examples("Resource").map((resource) => ({ resources: [resource] })),
    "resources/read": examples("BlobResourceContents").map((blob) => ({ contents: [blob] })),
  }[method] ?? [];
  return [...examples(definition), ...parts.map((part) => ({ ...done, ...part }))];
}

/** Every value that differs from the given one in one place: left out, or of another type. */
function* mutations(value: unknown, path = ""): Generator<[string, unknown]> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    const here = `${path}/${key}`;
    const others = [undefined, -1.5, [], true].map((other): [string, unknown] => [here, other]);
    for (const [where, other] of [...others, ...mutations(member, here)]) {
      const changed = Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
        [key]: other,
      });
      yield [where, JSON.parse(JSON.stringify(changed))];
    }
  }
}

// Here we ask less than the schema: what lies inside a tool's schemas and an extension is not ours
// to judge.
const UNJUDGED = /Schema\/(properties\/|\$schema)|\/(experimental|extensions)\/|\/tasks\b/;

for (const version of VERSIONS) {
  Deno.test(
    `our result shapes agree with the official schema of ${version}`,
    { ignore: noData },
    () => {
      const official = readData("mcp-schema", version, "schema.json");
      const ajv = new (official.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false });
      ajv.addSchema(official, "mcp");
      const disagreements = new Set<string>();
      let compared = 0;
      for (const [method, definition] of Object.entries(DEFINITIONS)) {
        const validate = ajv.getSchema(
          `mcp#/${official.$defs ? "$defs" : "definitions"}/${definition}`,
        );
        if (!validate) continue;
        for (const example of resultsOf(method, definition)) {
          for (const [where, result] of [["", example], ...mutations(example)]) {
            const ours = judgeResult(method, result, eraOf(version)).every((it) =>
              it.verdict === "pass"
            );
            if (ours !== validate(result) && !(ours && UNJUDGED.test(where))) {
              disagreements.add(`${method} ${where}: we say ${ours}`);
            }
            compared++;
          }
        }
      }
      assert.deepEqual([...disagreements], []);
      assert.ok(compared > 1000);
    },
  );
}
