import type { Exchange } from "../protocol/exchange.ts";
import type { StderrTail } from "./stderr_tail.ts";

/** A two-way stream of messages to one server: its standard streams, or HTTP+SSE. */
export interface Channel {
  /** What a process has written to its standard error. */
  readonly stderr?: StderrTail;
  /** Reads what the server sends, and knows whether that is UTF-8. */
  readonly output?: { malformed: boolean };
  /**
   * Sends one message as it is. Returns the HTTP answer when that refuses the credentials or limits
   * the rate, and throws when the server would not take the message for another reason.
   */
  write(text: string): Promise<Exchange | void>;
  /** Closes the input of a process, and says whether it then ended by itself. */
  closeInput?(): Promise<boolean>;
  /** Ends the connection and all that was started for it. Safe to call twice. */
  close(): Promise<void>;
}

/** Hears what a channel brings. It is never called before the channel has been returned. */
export interface ChannelListener {
  /** One line or event, which may or may not be a message. */
  received(text: string): void;
  /** Nothing more will come. The error is a Failure or a missing permission. */
  ended(error: unknown): void;
}

/** Starts a new channel to a server. */
export type OpenChannel = (listener: ChannelListener) => Channel;
