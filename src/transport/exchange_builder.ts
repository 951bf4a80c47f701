import { Failure } from "../common/failure.ts";
import { isObject, type Json, jsonIn } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import type { Exchange } from "../protocol/exchange.ts";
import { isReply, isRequest } from "../protocol/jsonrpc.ts";
import { NoAnswer, type SendOptions } from "./transport.ts";

/** How long a reply with another id waits for the right one, before it is taken as the answer. */
export const STRAY_REPLY_MS = 1_000;

/** How much is kept of a text that belongs to no request. */
export const LONGEST_QUOTE = 4_096;

const KEPT_MESSAGES = 1_000;
const KEPT_NOISE_LINES = 20;
const MOST_NOISE_LINES = 100_000;

/** The failure for an answer past the size limit. */
export function tooLarge(): NoAnswer {
  return new NoAnswer("closed", `The server's answer is larger than ${MESSAGE_LIMIT}.`);
}

/** Text that is no message: the start of it is kept, and a flood of it is refused. */
export class Noise {
  readonly kept: string[] = [];
  private lines = 0;
  private length = 0;

  /** Takes a line or an event. Throws {@link NoAnswer} past a limit. */
  add(text: string): void {
    if (this.kept.length < KEPT_NOISE_LINES && text.trim() !== "") {
      this.kept.push(text.slice(0, LONGEST_QUOTE));
    }
    this.length += text.length;
    if (++this.lines <= MOST_NOISE_LINES && this.length <= LIMITS.messageBytes) return;
    const limits = `${MESSAGE_LIMIT} or of ${MOST_NOISE_LINES} lines`;
    throw new NoAnswer("closed", `The server's stray output is past ${limits}.`);
  }
}

/** Builds one exchange from the texts that arrive, within the limits. */
export class ExchangeBuilder {
  private readonly noise = new Noise();
  readonly exchange: Exchange = { messages: [], noise: this.noise.kept };
  private length = 0;

  constructor(private readonly options: SendOptions) {}

  /** Files a text, and returns its value if it is JSON. Throws {@link NoAnswer} past a limit. */
  take(text: string): Json | undefined {
    if ((this.length += text.length) > LIMITS.messageBytes) throw tooLarge();
    const message = this.parse(text);
    const { messages } = this.exchange;
    if (message === undefined) this.noise.add(text);
    else messages.push(message);
    if (isReply(message)) this.exchange.replyText = text;
    // The first ones and the latest are kept, so the reply always is.
    if (messages.length > KEPT_MESSAGES) messages.splice(-2, 1);
    if (isObject(message) && !isReply(message) && !isRequest(message)) {
      this.options.onNotification?.(message);
    }
    return message;
  }

  private parse(text: string): Json | undefined {
    try {
      return jsonIn(text, this.options.parse);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new NoAnswer("closed", `The server's answer cannot be read: ${error.message}.`);
    }
  }
}

/** The messages that came when no request was there to own them. The next exchange tells of them. */
export class Outside {
  private messages: Json[] = [];

  /** Keeps a message, unless there is a flood. */
  add(message: Json | undefined): void {
    if (message !== undefined && this.messages.length < KEPT_MESSAGES) this.messages.push(message);
  }

  /** Moves what has come into an exchange. */
  moveTo(exchange: Exchange): Exchange {
    if (this.messages.length > 0) [exchange.outside, this.messages] = [this.messages, []];
    return exchange;
  }
}
