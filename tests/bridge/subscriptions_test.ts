import assert from "node:assert/strict";
import { startBridge } from "../../src/bridge/bridge.ts";
import { CONTENT_HEADERS, modernEra } from "../../src/protocol/era.ts";
import { SseParser } from "../../src/protocol/sse.ts";
import { projectPath } from "../support/cli.ts";
import { context, stdioTarget } from "../transport/targets.ts";

const MODERN = modernEra("2026-07-28");

Deno.test("a subscription takes no other call's logs, and closes when the server ends it", async () => {
  const server = projectPath("tests/support/noisy_stdio_server.ts");
  const target = stdioTarget([
    Deno.execPath(),
    "run",
    "-A",
    "--no-check",
    "--no-config",
    server,
    "modern",
  ]);
  await using bridge = startBridge(target, context(), { port: 0, report: (it) => it });
  const post = (method, params) => {
    // Clients that share a bridge may use the same id.
    const request = MODERN.request(1, method, params);
    const headers = { ...CONTENT_HEADERS, ...MODERN.headers(request) };
    return fetch(bridge.url, { method: "POST", headers, body: JSON.stringify(request) });
  };
  const methodsIn = async (response) =>
    new SseParser().push(await response.text()).map(({ data }) =>
      JSON.parse(data).method ?? "reply"
    );

  const listening = await post("subscriptions/listen", {
    notifications: { toolsListChanged: true },
  });
  const _meta = { "io.modelcontextprotocol/logLevel": "debug" };
  const call = await post("tools/call", { name: "get_slowly", _meta });
  assert.deepEqual(await methodsIn(call), ["notifications/message", "reply"]);

  await (await post("end-subscription")).text();
  assert.deepEqual(await methodsIn(listening), [
    "notifications/subscriptions/acknowledged",
    "notifications/cancelled",
  ]);
});
