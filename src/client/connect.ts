import type { Target } from "../target/target.ts";
import { Dialer } from "../transport/dialer.ts";
import type { TransportContext } from "../transport/transport.ts";
import { Client } from "./client.ts";
import { Negotiation } from "./negotiation.ts";

/** Opens a connection in the era that the target asks for or the server speaks. */
export async function connect(target: Target, context: TransportContext): Promise<Client> {
  return new Client(await new Negotiation(new Dialer(target, context)).run());
}
