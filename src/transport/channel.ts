/** A two-way stream of messages to one server: its standard streams, or HTTP+SSE. */
export interface Channel {
  /** Sends one message as it is. Throws when the server would not take it. */
  write(text: string): Promise<void>;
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
