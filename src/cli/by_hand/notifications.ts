import { asObject, asString, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Terminal } from "../terminal.ts";

/** Shows on stderr the progress and the log messages that come while a request runs. */
export function showNotification(terminal: Terminal, { method, params }: JsonObject): void {
  const { progress, total, message, level, data } = asObject(params);
  if (method === "notifications/progress") {
    const amount = total === undefined ? show(progress) : `${show(progress)}/${show(total)}`;
    terminal.progress(`progress: ${amount} ${asString(message) ?? ""}`.trimEnd());
  } else if (method === "notifications/message") {
    terminal.relay(`server ${asString(level) ?? "log"}: ${asString(data) ?? show(data)}`);
  }
}
