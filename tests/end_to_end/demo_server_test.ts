/** The demo is also the fault server's core, so it is held to the official schemas. */
import assert from "node:assert/strict";
import { demoCatalog } from "../../examples/demo_server/catalog.ts";
import { CONTENT_HEADERS, eraOf } from "../../src/protocol/era.ts";
import { VERSIONS } from "../../src/protocol/versions.ts";
import { Ajv2020 } from "../support/ajv.ts";
import { noData, readData } from "../support/data.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { demoHttp } from "../support/servers.ts";

const LISTINGS = [
  ["ListToolsResult", "tools/list", {}],
  ["ListResourcesResult", "resources/list", {}],
  ["ListResourceTemplatesResult", "resources/templates/list", {}],
  ["ListPromptsResult", "prompts/list", {}],
] as const;

const DEMO_CALLS = [
  ["CallToolResult", "tools/call", { name: "add", arguments: { a: 1, b: 2 } }],
  ["CallToolResult", "tools/call", { name: "greet", arguments: {} }],
  ["ReadResourceResult", "resources/read", { uri: "demo://items/1" }],
  ["GetPromptResult", "prompts/get", { name: "summarize", arguments: { text: "Hi" } }],
  ["CompleteResult", "completion/complete", {
    ref: { type: "ref/prompt", name: "summarize" },
    argument: { name: "style", value: "" },
  }],
] as const;

const FAULT_SERVER_CALLS = [
  ["CallToolResult", "tools/call", { name: "get_media" }],
  ["ReadResourceResult", "resources/read", { uri: "test://logo" }],
] as const;

for (const version of VERSIONS) {
  Deno.test(`the correct servers' results fit the official schema of ${version}`, {
    ignore: noData,
  }, async () => {
    const official = readData("mcp-schema", version, "schema.json");
    const ajv = new Ajv2020({ strict: false, validateSchema: false, validateFormats: false });
    ajv.addSchema(official, "mcp");
    const era = eraOf(version);
    await using demo = demoHttp();
    await using correct = faultServer(era.name, { versions: [version] });

    for (const [{ url }, calls] of [[demo, DEMO_CALLS], [correct, FAULT_SERVER_CALLS]] as const) {
      let sessionId: string | undefined;
      const opening = era.name === "modern" ? "DiscoverResult" : "InitializeResult";
      const exchanges = [...LISTINGS, ...calls]
        .map(([type, method, params]) => [type, era.request(1, method, params)] as const);
      for (const [type, message] of [[opening, era.opening(1)] as const, ...exchanges]) {
        const headers = { ...CONTENT_HEADERS, ...era.headers(message, { sessionId }) };
        const response = await fetch(url, {
          method: "POST",
          headers,
          body: JSON.stringify(message),
        });
        sessionId ??= response.headers.get("Mcp-Session-Id") ?? undefined;
        const { result } = await response.json();
        const place = `mcp#/${official.$defs ? "$defs" : "definitions"}/${type}`;
        assert.ok(ajv.validate(place, result), `${type}: ${ajv.errorsText()}`);
      }
    }
  });
}

Deno.test(
  "the demo has the original's three tools, with the same schemas",
  { ignore: noData },
  () => {
    const meaning = (tool: unknown) =>
      JSON.stringify(
        tool,
        (key, value) => ["description", "annotations"].includes(key) ? undefined : value,
      );
    assert.deepEqual(
      demoCatalog().tools.slice(0, 3).map(({ definition }) => meaning(definition)),
      readData("original-demo.snapshot.json").tools.map(meaning),
    );
  },
);
