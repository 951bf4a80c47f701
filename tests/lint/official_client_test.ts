import assert from "node:assert/strict";
import { LISTING_FAULTS } from "../support/fault_server/listing_faults.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { warmCli } from "../end_to_end/warm_cli.ts";
import { fc } from "../support/fast_check.ts";
import {
  AjvJsonSchemaValidator,
  Client,
  StreamableHTTPClientTransport,
} from "../support/sdk_client.ts";
import { lintOf, toolWith } from "./listings.ts";
import { anySchema } from "./schemas.ts";

const MOST_PAGES = 5;

/** Lists all that the server declares, as a host does. Gives what the client threw. */
async function thrownBy(url) {
  const client = new Client({ name: "test", version: "1" });
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(url)));
    const { tools, resources, prompts } = client.getServerCapabilities();
    const methods = [
      tools && "listTools",
      resources && "listResources",
      resources && "listResourceTemplates",
      prompts && "listPrompts",
    ];
    for (const method of methods.filter(Boolean)) {
      for (let page = 0, cursor; page === 0 || (cursor && page < MOST_PAGES); page++) {
        cursor = (await client[method](cursor ? { cursor } : undefined)).nextCursor;
      }
    }
  } catch (error) {
    return error;
  } finally {
    await client.close();
  }
}

Deno.test("each listing fault that makes the official client throw is found by lint", async () => {
  assert.equal(await thrownIn({}), undefined);
  let thrown = 0;
  for (const fault of LISTING_FAULTS.filter(({ era }) => era !== "modern")) {
    await thrownIn(fault, async (server) => {
      thrown++;
      const { code, stdout } = await warmCli([
        "lint",
        ...server.target,
        "--host",
        "typescript-sdk",
      ]);
      assert.notEqual(code, 0, `${fault.name}\n${stdout}`);
    });
  }
  assert.ok(thrown >= 15, `the client threw ${thrown} times`);

  async function thrownIn(twist, then) {
    await using server = faultServer("legacy", twist);
    const error = await thrownBy(server.url);
    if (error) await then?.(server);
    assert.deepEqual(server.called, []);
    return error;
  }
});

Deno.test("any output schema that the official client cannot compile is a failure", async () => {
  const { warn } = console;
  console.warn = () => {};
  const count = { thrown: 0, compiled: 0 };
  try {
    const validator = new AjvJsonSchemaValidator();
    await fc.assert(
      fc.property(anySchema, (a) => {
        const outputSchema = { type: "object", properties: { a } };
        // One validator serves all, and it remembers each $id.
        fc.pre(!JSON.stringify(a).includes("$id"));
        const { ok, findings } = lintOf([toolWith({ outputSchema })], {
          hosts: ["typescript-sdk"],
        });
        try {
          validator.getValidator(outputSchema);
        } catch (error) {
          count.thrown++;
          return assert.ok(!ok, error.message);
        }
        count.compiled++;
        // Ajv skips a keyword that has no effect, such as "then" without "if".
        if (/"(?:then|else|if|additionalItems)"|"\(":\{\}/.test(JSON.stringify(a))) return;
        assert.deepEqual(findings.filter(({ rule }) => rule === "output-compile"), []);
      }),
      { seed: 19, numRuns: 1000 },
    );
  } finally {
    console.warn = warn;
  }
  assert.ok(count.thrown > 100 && count.compiled > 100, JSON.stringify(count));
});
