import { Failure } from "../common/failure.ts";
import type { Json } from "../common/json.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import type { Transport } from "./transport.ts";
import { within } from "./waiting.ts";

const KEPT_MESSAGES = 1_000;

/** Sends a request, and gives it up as its `hangUp` says, which cancels it in the transport's way. */
export async function sendAndHangUp(transport: Transport, outgoing: Outgoing): Promise<Exchange> {
  const hangUp = outgoing.hangUp!;
  const messages: Json[] = [];
  const heard = Promise.withResolvers<void>();
  const controller = new AbortController();
  const answer = transport.send(outgoing, {
    signal: controller.signal,
    onNotification(notification): void {
      if (messages.length < KEPT_MESSAGES) messages.push(notification);
      heard.resolve();
    },
  });
  const ended = answer.then(() => {}, () => {});
  try {
    if ("afterMs" in hangUp) await within(ended, hangUp.afterMs);
    else {
      await Promise.race([heard.promise, ended]);
      if (messages.length > 0) await transport.send(hangUp.after);
    }
  } finally {
    controller.abort();
  }
  try {
    return await answer;
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== "cancelled") throw error;
    return { messages, noise: [], hungUp: true };
  }
}
