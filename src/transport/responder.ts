import type { JsonObject } from "../common/json.ts";
import { answerTo } from "../engine/answering/answers.ts";
import { needsUser } from "../engine/model/asks.ts";
import type { Ask, Exchange, Outgoing, Respond } from "../protocol/exchange.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import type { Deadline } from "./waiting.ts";

/** Past this many requests in one call, no more are recorded, and no form or sample is given. */
const MOST_ASKS = 100;
const MOST_IDS = 10_000;
const TOO_MANY = {
  error: {
    code: ERROR.internal,
    message: `Declined, since one call has asked ${MOST_ASKS} times.`,
  },
};

/** A request of ours that waits for its reply. */
export interface InFlight {
  outgoing: Outgoing;
  exchange: Exchange;
  deadline: Deadline;
}

/** Finds the response to each request that a server sends on one transport. */
export class Responder {
  private latest: Respond = (request) => answerTo(request, { capabilities: {} });

  private readonly ids = new Set<string>();

  /** Hears of each message that is sent: its sender also answers what comes between calls. */
  note({ respond }: Outgoing): void {
    this.latest = respond ?? this.latest;
  }

  /**
   * The response, unless the era has none, and its record on each call that may have caused it. A
   * `shared` stream does not say which call that is, so only a lone one has its wish followed. Without a
   * `session`, each request may come from a new instance of the server.
   */
  respond(
    request: JsonObject,
    calls: InFlight[],
    shared: boolean,
    session: string | undefined,
  ): { text: string; ask: Ask } | undefined {
    const own = calls.length === 1 ? calls[0]!.outgoing.respond : undefined;
    const started = Date.now();
    const isEndless = needsUser({ request }) && calls.length > 0 &&
      calls.every(({ exchange }) => exchange.asks?.length === MOST_ASKS);
    const wanted = own ? own(request, true) : this.latest(request, false);
    const answer = wanted && isEndless ? TOO_MANY : wanted;
    const ask: Ask = { request, answer, among: shared ? calls.length : undefined };
    const id = JSON.stringify([session, request.id]);
    if (this.ids.has(id)) ask.reusesId = true;
    if (session !== undefined && this.ids.size < MOST_IDS) this.ids.add(id);
    for (const { exchange, deadline } of calls) {
      // A person may have taken their time over a form.
      deadline.extend(Date.now() - started);
      if ((exchange.asks ??= []).length < MOST_ASKS) exchange.asks.push(ask);
    }
    return answer && { text: JSON.stringify({ jsonrpc: "2.0", id: request.id, ...answer }), ask };
  }
}
