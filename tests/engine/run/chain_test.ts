import assert from "node:assert/strict";
import { Secrets } from "../../../src/common/secrets.ts";
import { collectionOf } from "../../../src/postman/collection.ts";
import { eraOf } from "../../../src/protocol/era.ts";
import { runSuite } from "../../../src/runner/run.ts";
import { Dialer } from "../../../src/transport/dialer.ts";
import { catalogOf, httpServer } from "../../runner/servers.ts";
import { runNewman } from "../../support/newman.ts";
import { httpTarget } from "../../transport/targets.ts";

// Too large for a double, beside text that Postman would take for a variable.
const [ID, TAG] = ["9007199254740993", "{{baseUrl}}"];
const VERSION = "2025-11-25";

function shop() {
  const catalog = catalogOf("list_orders", "get_order");
  const text = (text, isError) => ({ content: [{ type: "text", text }], isError });
  catalog.tools[0].call = () => text(`{"orders":[{"number":${ID},"tag":"${TAG}"}]}`);
  catalog.tools[1].call = ({ id, tag }) =>
    text("An order", typeof id !== "number" || tag !== `#${TAG}`);
  return httpServer(catalog, undefined, "legacy");
}

const reads = (name) => ({ name, permit: "read-only" });
const capture = ["id", "tag"].map((slot) => ({
  slot,
  path: ["orders", 0, slot === "id" ? "number" : slot],
}));
const list = {
  method: "tools/call",
  params: { name: "list_orders", arguments: {} },
  delivery: { tool: reads("list_orders"), capture },
};
const from = (slot) => ({ kind: "slot", slot, filledBy: list });
const get = {
  method: "tools/call",
  params: { name: "get_order", arguments: { id: "sample" } },
  delivery: {
    tool: reads("get_order"),
    bind: [
      { into: ["arguments", "id"], from: from("id") },
      { into: ["arguments", "tag"], from: { kind: "text", pieces: ["#", from("tag")] } },
    ],
  },
};

function suiteOf(...calls) {
  const items = calls.map(({ method, params, delivery }, index) => ({
    name: params.name,
    body: eraOf(VERSION).request(index, method, params),
    delivery,
    expect: { kind: "success", subject: { kind: "tool", name: params.name }, control: true },
  }));
  const coverage = { switchedOff: [], leftOut: [] };
  return { version: VERSION, folders: [{ name: "orders", items }], coverage };
}

const RUNNERS = {
  async test(url, alone) {
    const { signal } = new AbortController();
    const dialer = new Dialer(httpTarget(url), { signal, debug() {} });
    const { results } = await runSuite(alone ? suiteOf(get) : suiteOf(list, get), {
      open: () => dialer.transport("http"),
      concurrency: 1,
      secrets: new Secrets(),
      signal,
    });
    assert.deepEqual(results.at(-1).origins[0], {
      argument: "id",
      origin: "the answer of list_orders",
    });
    return results.map(({ verdict }) => verdict === "pass");
  },
  async newman(baseUrl, alone) {
    const options = { name: "shop", baseUrl, urlSecrets: {}, headers: [] };
    const { text } = collectionOf(suiteOf(list, get), { protocol_version: VERSION }, options);
    const folder = alone ? "get_order" : undefined;
    const { requests } = await runNewman(JSON.parse([...text].join("")), { folder });
    return requests.map((it) =>
      it.assertions.every(({ status }) => status === "passed") && it.sent
    );
  },
};

for (const [name, run] of Object.entries(RUNNERS)) {
  Deno.test(`under ${name}, a get takes its id from a list, also when it runs alone`, async () => {
    for (const alone of [false, true]) {
      await using server = shop();
      assert.deepEqual(await run(server.url, alone), alone ? [true] : [true, true]);
      assert.deepEqual(server.seen.filter((it) => it.includes("order")), [
        "list_orders",
        "get_order",
      ]);
      assert.match(
        server.bodies.findLast((it) => it.includes("get_order")),
        new RegExp(`"id":${ID}\\b`),
      );
    }
  });
}
