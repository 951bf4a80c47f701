import type { Exchange, Outgoing } from "../../protocol/exchange.ts";

/** What a task needs done before it can go on. */
export type Effect = { send: Outgoing } | { waitMs: number };

/**
 * Work that talks to a server. It yields each effect and is resumed with the exchange, so that the
 * same code runs under Postman's callbacks and under `await`.
 */
export type Task<T> = Generator<Effect, T, Exchange>;
