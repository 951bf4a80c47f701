import http from "node:http";
import https from "node:https";
import { CONTENT_HEADERS } from "../protocol/era.ts";
import { isThisMachine, proxyFor } from "./proxy.ts";
import { within } from "./waiting.ts";

const PING = '{"jsonrpc":"2.0","id":"keep-alive","method":"ping"}';
const PATIENCE_MS = 1_000;

/**
 * Whether a server closes a connection within `ms` of an answer, without having said that it will.
 * `fetch` hides its connections, so this sends a ping of its own, with no credentials. False where
 * that cannot be done as safely as the request itself: over TLS to another machine, or a proxy.
 */
export async function closesAfterAnswering(address: string, ms: number): Promise<boolean> {
  const url = new URL(address);
  const isPlain = url.protocol === "http:";
  if (proxyFor(url) || !(isPlain || isThisMachine(url))) return false;
  const { Agent, request } = isPlain ? http : https;
  const agent = new Agent({ keepAlive: true, rejectUnauthorized: false, ca: [] });
  const closed = Promise.withResolvers<true>();
  const kept = new Promise<boolean>((resolve) => {
    request(url, { agent, method: "POST", headers: CONTENT_HEADERS }, (answer) => {
      answer.on("end", () => resolve(answer.headers.connection !== "close")).resume();
    }).on("socket", (socket) => socket.on("close", () => closed.resolve(true)))
      .on("error", () => resolve(false)).end(PING);
  });
  try {
    return await within(kept, PATIENCE_MS) === true && await within(closed.promise, ms) === true;
  } finally {
    agent.destroy();
  }
}
