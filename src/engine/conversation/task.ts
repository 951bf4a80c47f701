import type { Exchange, Outgoing } from "../../protocol/exchange.ts";

/** What a task needs done before it can go on. */
export type Effect = { send: Outgoing } | { waitMs: number } | {
  sendAll: Outgoing[];
  answers: Exchange[];
};

/**
 * Work that talks to a server. It yields each effect and is resumed with the exchange, so that the
 * same code runs under Postman's callbacks and under `await`.
 */
export type Task<T> = Generator<Effect, T, Exchange>;

/** Sends messages so that they overlap, and gives their answers in the same order. */
export function* sendTogether(messages: Outgoing[]): Task<Exchange[]> {
  const answers: Exchange[] = [];
  yield { sendAll: messages, answers };
  return answers;
}
