import { Failure } from "../common/failure.ts";
import type { Exchange } from "../protocol/exchange.ts";
import type { Authorizer } from "./transport.ts";

/** The protected resource's metadata as the one message, or as noise why it was not looked for. */
export async function findMetadata(
  authorizer: Authorizer | undefined,
  challenge: string,
): Promise<Exchange> {
  if (!authorizer) return { messages: [], noise: ["this command does not use OAuth"] };
  try {
    const metadata = await authorizer.resourceMetadata(challenge);
    return { messages: metadata ? [metadata] : [], noise: [] };
  } catch (error) {
    if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
    return { messages: [], noise: [error.message] };
  }
}
