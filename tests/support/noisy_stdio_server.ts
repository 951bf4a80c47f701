/** A stdio server with one slow tool: `noisy_stdio_server.ts <era> [quirk]`. Without a quirk it is right. */
import { createInterface } from "node:readline";
import process from "node:process";

const [era, quirk = ""] = Deno.args;
const IO = "io.modelcontextprotocol/";
const capabilities = { tools: { listChanged: true }, logging: {} };
const serverInfo = { name: "noisy", version: "1" };
const tool = {
  name: "get_slowly",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true },
};
const timers = new Map();
let subscription;

function send(members) {
  process.stdout.write(
    `${JSON.stringify({ jsonrpc: "2.0", ...members })}\n`,
    quirk === "latin-1" ? "latin1" : "utf8",
  );
}
const notify = (method, params) => send({ method: `notifications/${method}`, params });
const typed = era === "modern" && { resultType: "complete", ttlMs: 0, cacheScope: "public" };
const reply = (id, result) => send({ id, result: { ...typed, ...result } });
const refuse = (id, code, message) => send({ id, error: { code, message } });

function call(id, { name, _meta = {} }) {
  if (name !== tool.name) return refuse(id, -32602, `Unknown tool: ${name}`);
  const { progressToken } = _meta;
  const progress = (progress) => progressToken && notify("progress", { progressToken, progress });
  if (era === "legacy" || _meta[`${IO}logLevel`]) {
    notify("message", { level: "info", data: "Begun." });
  }
  progress(1);
  if (quirk === "line-break") {
    process.stdout.write('{"method": "notifications/example",\n"jsonrpc": "2.0"}\n');
  }
  if (quirk === "asks") send({ id: `ping-${id}`, method: "ping" });
  const finish = () => {
    timers.delete(id);
    reply(id, { content: [{ type: "text", text: "Café." }] });
    if (quirk === "late-progress") progress(2);
  };
  timers.set(id, setTimeout(finish, /^(?:dies-in-call|goes-on|)$/.test(quirk) ? 150 : 0));
}

function cancel({ requestId }) {
  if (quirk === "dies" || (quirk === "dies-in-call" && timers.has(requestId))) Deno.exit(1);
  if (quirk !== "goes-on") clearTimeout(timers.get(requestId));
}

if (quirk === "banner") console.log("Ready.");
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (method === "notifications/cancelled") return cancel(params);
  if (id === undefined) return;
  const meta = params._meta ?? {};
  if (era === "modern" && !(meta[`${IO}protocolVersion`] && meta[`${IO}clientCapabilities`])) {
    return refuse(id, -32602, "_meta is incomplete");
  }
  switch (method) {
    case era === "modern" && "server/discover":
      return reply(id, { supportedVersions: ["2026-07-28"], capabilities });
    case era === "legacy" && "initialize":
      return reply(id, { protocolVersion: "2025-11-25", capabilities, serverInfo });
    case era === "legacy" && "ping":
    case era === "legacy" && "logging/setLevel":
      return reply(id, {});
    case "tools/list":
      return reply(id, { tools: [tool] });
    case "tools/call":
      return call(id, params);
    case "subscriptions/listen":
      subscription = id;
      return notify("subscriptions/acknowledged", {
        _meta: { [`${IO}subscriptionId`]: id },
        notifications: params.notifications,
      });
    case "end-subscription":
      notify("cancelled", { requestId: subscription });
      return reply(id, {});
    default:
      return refuse(id, -32601, "Method not found");
  }
});
