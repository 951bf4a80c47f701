/** What a server asked of the client during a call, in either era. */
import { asObject } from "../../common/json.ts";
import { ASK } from "../../protocol/capabilities.ts";
import type { Ask } from "../../protocol/exchange.ts";
import { isRequest } from "../../protocol/jsonrpc.ts";
import type { Transcript } from "./transcript.ts";

/** Every request of the server in a transcript. Postman sees some that it cannot answer. */
export function asksIn({ rounds }: Transcript): Ask[] {
  return rounds.flatMap(({ got, inputs = [] }) => [
    ...got.asks ?? got.messages.filter(isRequest).map((request) => ({ request })),
    ...inputs,
  ]);
}

/** Whether a request is one that a call waits for. Servers ping, and ask for roots, in passing. */
export function needsUser({ request: { method } }: Ask): boolean {
  return method === ASK.elicitation || method === ASK.sampling;
}

/** Whether a form was accepted. */
export function isAccepted({ answer }: Ask): boolean {
  return asObject(answer?.result).action === "accept";
}

/** Whether the server did not get the form or the sample that it asked for. */
export function isDeclined(ask: Ask): boolean {
  return needsUser(ask) &&
    (ask.request.method === ASK.sampling ? !ask.answer?.result : !isAccepted(ask));
}
