import { Failure } from "../common/failure.ts";
import { isObject, type Json } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import { type Exchange, receive } from "../protocol/exchange.ts";
import { isReply, isRequest } from "../protocol/jsonrpc.ts";
import { NoAnswer, type SendOptions } from "./transport.ts";

/** How long a reply with another id waits for the right one, before it is taken as the answer. */
export const STRAY_REPLY_MS = 1_000;

const KEPT_MESSAGES = 1_000;
const KEPT_NOISE = 20;

/** The failure for an answer past the size limit. */
export function tooLarge(): NoAnswer {
  return new NoAnswer("closed", `The server's answer is larger than ${MESSAGE_LIMIT}.`);
}

/** Builds one exchange from the texts that arrive, within the limits. */
export class Gathering {
  readonly exchange: Exchange = { messages: [], noise: [] };
  private length = 0;

  constructor(private readonly options: SendOptions) {}

  /** Files a text, and returns its value if it is JSON. Throws {@link NoAnswer} past a limit. */
  take(text: string): Json | undefined {
    if ((this.length += text.length) > LIMITS.messageBytes) throw tooLarge();
    const message = this.parse(text);
    const { messages, noise } = this.exchange;
    // The first ones and the latest are kept, so the reply always is.
    if (messages.length > KEPT_MESSAGES) messages.splice(-2, 1);
    if (noise.length > KEPT_NOISE) noise.pop();
    if (isObject(message) && !isReply(message) && !isRequest(message)) {
      this.options.onNotification?.(message);
    }
    return message;
  }

  private parse(text: string): Json | undefined {
    try {
      return receive(this.exchange, text, this.options.parse);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new NoAnswer("closed", `The server's answer cannot be read: ${error.message}.`);
    }
  }
}
